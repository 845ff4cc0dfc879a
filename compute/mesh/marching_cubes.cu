// Marching cubes over a lattice of bits, 32 cubes to a thread. Each edge that changes side has one
// vertex, whose number follows from counting bits; so the mesh is born welded.
#include "compute/mesh/marching_cubes.h"

#include "compute/core/launch.h"
#include "compute/core/scan.h"
#include "compute/mesh/cube_cases.h"
#include "compute/mesh/lattice.h"

namespace kerma::mesh {
namespace {

/// The part of a volume that a lattice covers.
struct Field {
    const float* values;
    float level;
    IVec3 size;
    IVec3 low, high; ///< the first and last voxel that may be inside
    DVec3 origin_mm;
    DMat3 steps_mm;
    bool cropped;
    Bounds crop;

    KERMA_HD IVec3 voxel(const IVec3& sample) const { return sample + low - 1; }
    KERMA_HD DVec3 position(const IVec3& voxel) const {
        return origin_mm + steps_mm * DVec3(voxel);
    }
    KERMA_HD const float& value(const IVec3& voxel) const {
        return values[(std::int64_t{voxel.z} * size.y + voxel.y) * size.x + voxel.x];
    }

    KERMA_HD bool in_crop(const IVec3& voxel) const {
        const DVec3 point = position(voxel);
        return smallest(point - crop.low) >= 0 && smallest(crop.high - point) >= 0;
    }

    /// Where the surface lies between a voxel that is inside and a neighbour that is not.
    KERMA_HD DVec3 crossing(const IVec3& inside, const IVec3& outside) const {
        const DVec3 from = position(inside);
        const DVec3 step = position(outside) - from;
        double share = 0.5; // on the volume's face, or beside a value that is no number
        if (smallest(outside) >= 0 && smallest(size - outside) > 0) {
            const double own = value(inside);
            const double linear =
                value(outside) >= level ? 1 : (own - level) / (own - value(outside));
            share = linear >= 0 ? linear : share;
        }
        for (int axis = 0; axis < 3 && cropped; ++axis) {
            if (step[axis] != 0) {
                const double wall = step[axis] > 0 ? crop.high[axis] : crop.low[axis];
                share = glm::min(share, (wall - from[axis]) / step[axis]);
            }
        }
        // Vertices stay apart, even in a file of single precision.
        return from + step * glm::clamp(share, 0.002, 0.998);
    }
};

struct MarkInside {
    Field field;
    Lattice lattice;

    KERMA_HD void operator()(std::uint32_t word) const {
        const IVec3 start = field.voxel(lattice.start_of(word));
        if (start.y < field.low.y || start.y > field.high.y || start.z < field.low.z ||
            start.z > field.high.z) {
            return;
        }
        const float* const row = &field.value({0, start.y, start.z});
        const int last = glm::min(start.x + 31, field.high.x);
        std::uint32_t bits = 0;
        for (int x = glm::max(start.x, field.low.x); x <= last; ++x) {
            bits |= (row[x] >= field.level ? 1U : 0U) << (x - start.x);
        }
        for (std::uint32_t left = field.cropped ? bits : 0; left != 0;) {
            const std::uint32_t bit = take_bit(left);
            bits ^= field.in_crop(start + IVec3(bit, 0, 0)) ? 0 : 1U << bit;
        }
        lattice.words[word] = bits;
    }
};

struct Cubes {
    Lattice lattice;
    const CubeCase* cases;

    /// The word that holds a corner of the cubes whose first corners are in `word`, x aside.
    KERMA_HD std::uint32_t row_of(std::uint32_t word, std::uint32_t corner) const {
        return word + (corner >> 1 & 1) * lattice.row_words + (corner >> 2) * lattice.layer_words;
    }

    /// Calls `visit(bit, cube)` for each cube of a word that the surface cuts.
    template <class Visit>
    KERMA_HD void for_each_cut(std::uint32_t word, const Visit& visit) const {
        std::array<std::uint32_t, 8> corners{};
        std::uint32_t cut = 0;
        KERMA_UNROLL
        for (std::uint32_t c = 0; c < 8; ++c) {
            corners[c] =
                c % 2 == 0 ? lattice.words[row_of(word, c)] : lattice.ahead(row_of(word, c));
            cut |= corners[c] ^ corners[0];
        }
        while (cut != 0) {
            const std::uint32_t bit = take_bit(cut);
            std::uint32_t inside = 0;
            KERMA_UNROLL
            for (std::uint32_t c = 0; c < 8; ++c) {
                inside |= (corners[c] >> bit & 1) << c;
            }
            visit(bit, cases[inside]);
        }
    }
};

/// Triangles go in the upper half of a count, and vertices in the lower.
struct CountOutput {
    Cubes cubes;
    std::uint64_t* counts;

    KERMA_HD void operator()(std::uint32_t word) const {
        std::uint64_t triangles = 0;
        cubes.for_each_cut(
            word, [&](std::uint32_t, const CubeCase& cube) { triangles += cube.triangles; });
        std::uint32_t vertices = 0;
        for (int axis = 0; axis < 3 && triangles > 0; ++axis) {
            vertices += count_bits(cubes.lattice.crossings(word, axis));
        }
        counts[word] = triangles << 32 | vertices;
    }
};

struct WriteOutput {
    Cubes cubes;
    Field field;
    const std::uint64_t* firsts;
    bool mirrored; ///< the grid's axes are left-handed
    DVec3* vertices;
    Triangle* triangles;

    /// A word's vertices are in the order of axis, then bit.
    KERMA_HD std::uint32_t vertex_on(std::uint32_t word, std::uint32_t bit,
                                     std::uint32_t edge) const {
        const int axis = static_cast<int>(edge & 3);
        bit += edge >> 2 & 1;
        word = cubes.row_of(word, edge >> 2) + bit / 32;
        auto number = static_cast<std::uint32_t>(firsts[word]);
        for (int earlier = 0; earlier < axis; ++earlier) {
            number += count_bits(cubes.lattice.crossings(word, earlier));
        }
        return number + count_bits(cubes.lattice.crossings(word, axis) & below(bit % 32));
    }

    KERMA_HD void operator()(std::uint32_t word) const {
        if (firsts[word] == firsts[word + 1]) {
            return;
        }
        const IVec3 start = field.voxel(cubes.lattice.start_of(word));
        DVec3* vertex = vertices + static_cast<std::uint32_t>(firsts[word]);
        for (int axis = 0; axis < 3; ++axis) {
            for (std::uint32_t left = cubes.lattice.crossings(word, axis); left != 0;) {
                const std::uint32_t bit = take_bit(left);
                const IVec3 own = start + IVec3(bit, 0, 0);
                const IVec3 next = own + IVec3(axis == 0, axis == 1, axis == 2);
                const bool inside = (cubes.lattice.words[word] >> bit & 1) != 0;
                *vertex++ = field.crossing(inside ? own : next, inside ? next : own);
            }
        }
        Triangle* triangle = triangles + (firsts[word] >> 32);
        cubes.for_each_cut(word, [&](std::uint32_t bit, const CubeCase& cube) {
            for (int i = 0; i < 3 * cube.triangles; i += 3) {
                *triangle++ = {vertex_on(word, bit, cube.edges[i]),
                               vertex_on(word, bit, cube.edges[i + (mirrored ? 2 : 1)]),
                               vertex_on(word, bit, cube.edges[i + (mirrored ? 1 : 2)])};
            }
        });
    }
};

Field field_of(const Grid& grid, const float* values, float level,
               const std::optional<Bounds>& crop) {
    const DMat3 steps{grid.axes[0] * grid.spacing_mm.x, grid.axes[1] * grid.spacing_mm.y,
                      grid.axes[2] * grid.spacing_mm.z};
    Field field{values,
                level,
                grid.size,
                IVec3{0},
                grid.size - 1,
                grid.origin_mm,
                steps,
                crop.has_value(),
                crop.value_or(Bounds{})};
    if (crop) {
        const Bounds whole = grid.bounds();
        const DVec3 low = glm::clamp(crop->low, whole.low, whole.high);
        const DVec3 high = glm::clamp(crop->high, whole.low, whole.high);
        Bounds indices;
        for (int corner = 0; corner < 8; ++corner) {
            indices.include(
                grid.to_index(glm::mix(low, high, glm::bvec3(corner & 1, corner & 2, corner & 4))));
        }
        field.low = glm::clamp(IVec3(glm::floor(indices.low)), IVec3{0}, grid.size - 1);
        field.high = glm::clamp(IVec3(glm::ceil(indices.high)), IVec3{0}, grid.size - 1);
    }
    return field;
}

} // namespace

DeviceMesh march_cubes(const Grid& grid, const Buffer<float>& values, float level,
                       const SurfaceOptions& options, const Progress& progress) {
    const Device device = values.device();
    const Field field = field_of(grid, values.data(), level, options.crop);
    const glm::uvec3 samples = field.high - field.low + 3;
    const std::uint32_t row = (samples.x + 31) / 32;
    const std::uint32_t layer = row * samples.y;
    const std::uint32_t count = layer * samples.z;
    Buffer<std::uint32_t> words(device, std::size_t{count} + layer + row + 2);
    const Lattice lattice{words.data(), count, row, layer};
    launch(device, count, MarkInside{field, lattice});
    progress.report(0.3);
    if (options.fill_cavities) {
        fill_cavities(device, lattice);
    }
    if (options.largest_piece) {
        keep_largest_piece(device, lattice);
    }
    progress.report(0.5);

    const Buffer<CubeCase> cases(device, cube_cases());
    const Cubes cubes{lattice, cases.data()};
    Buffer<std::uint64_t> firsts(device, count + std::size_t{1});
    launch(device, count, CountOutput{cubes, firsts.data()});
    const std::uint64_t total = exclusive_scan(firsts);
    const std::size_t vertices = static_cast<std::uint32_t>(total);
    if (std::max<std::size_t>(total >> 32, vertices) > max_triangles) {
        throw InputError("the surface would have more than {} triangles; crop or smooth it, or "
                         "choose a level outside the noise",
                         max_triangles);
    }
    DeviceMesh mesh{{device, vertices}, {device, total >> 32}};
    launch(device, count,
           WriteOutput{cubes, field, firsts.data(), glm::determinant(grid.axes) < 0,
                       mesh.vertices.data(), mesh.triangles.data()});
    synchronize(device);
    return mesh;
}

} // namespace kerma::mesh
