#include "compute/pet/recorder.h"

#include "compute/core/launch.h"
#include "compute/pet/counter.h"

namespace kerma::pet {
namespace {

constexpr std::size_t row_size = 16;
constexpr std::size_t most_sinogram_bins = std::size_t{1} << 28;

KERMA_HD float summed_reach(const Gantry& gantry) {
    return greater(0.8F * gantry.bore, 1);
}

/// STIR's order: segment, view, plane, tangential position. Negative for a pair that has no bin.
KERMA_HD std::int64_t sinogram_bin(const SinogramShape& shape, glm::ivec2 detectors,
                                   glm::ivec2 rings) {
    const int count = shape.detectors;
    const auto tangent_and_view = [&] {
        const int tangent = (detectors.x - detectors.y + count) % count - count / 2;
        return glm::ivec2{tangent, (detectors.x - (tangent >> 1) + count) % count};
    };
    if (tangent_and_view().y >= count / 2) {
        detectors = {detectors.y, detectors.x};
        rings = {rings.y, rings.x};
    }
    if (detectors.x == detectors.y || glm::min(rings.x, rings.y) < 0 ||
        glm::max(rings.x, rings.y) >= shape.rings) {
        return -1;
    }
    const glm::ivec2 bin = tangent_and_view();
    std::int64_t planes_before = 0;
    std::int64_t planes = shape.planes();
    std::int64_t plane = rings.x + rings.y;
    if (shape.kind == SinogramKind::full) {
        const int segment = rings.y - rings.x;
        planes = shape.rings - glm::abs(segment);
        planes_before =
            segment <= 0 ? planes * (planes - 1) / 2 : shape.planes() - planes * (planes + 1) / 2;
        plane = glm::min(rings.x, rings.y);
    }
    return (planes_before * shape.views() + bin.y * planes + plane) * shape.tangents() + bin.x +
           count / 2 - 1;
}

struct Record {
    const Coincidence* coincidences;
    Gantry gantry;
    SinogramShape shape;
    std::uint64_t* counts;
    std::uint32_t* summed;
    std::array<std::uint32_t*, 3> sinograms;

    KERMA_HD void operator()(std::uint64_t i) const {
        const Coincidence& pair = coincidences[i];
        atomic_add(counts[count_row(i) * row_size + static_cast<int>(pair.kind)], 1);
        const Ray line = gantry.to_own(
            EventLine(gantry, pair.first_crystal, pair.second_crystal, pair.time_ps).ray);
        if (line.direction.x == 0 && line.direction.y == 0) {
            return;
        }
        if (pair.kind != CoincidenceKind::delayed) {
            add_to_summed(line);
        }
        const std::int64_t bin = shape.kind == SinogramKind::none ? -1 : bin_of(pair, line);
        if (bin >= 0) {
            atomic_increment(sinograms[pair.kind == CoincidenceKind::delayed ? 2 : 0][bin]);
            if (pair.kind == CoincidenceKind::scatter) {
                atomic_increment(sinograms[1][bin]);
            }
        }
    }

private:
    KERMA_HD void add_to_summed(const Ray& line) const {
        const SinogramPlace place(line);
        const int view = place.view(SummedSinogram::views);
        const float bin = 0.5F * (place.aside_mm / summed_reach(gantry) + 1) * SummedSinogram::bins;
        if (bin >= 0 && bin < SummedSinogram::bins) {
            atomic_increment(summed[view * SummedSinogram::bins + static_cast<int>(bin)]);
        }
    }

    KERMA_HD std::int64_t bin_of(const Coincidence& pair, const Ray& line) const {
        if (gantry.ring && gantry.panel_count == shape.detectors) {
            const glm::ivec2 crystals{pair.first_crystal, pair.second_crystal};
            return sinogram_bin(shape, crystals / shape.rings, crystals % shape.rings);
        }
        solid_detail::Chord chord{line.origin, line.direction};
        chord.keep_tube(shape.radius_mm);
        if (chord.leave <= chord.enter) {
            return -1;
        }
        const Vec3 a = line.origin + line.direction * chord.enter;
        const Vec3 b = line.origin + line.direction * chord.leave;
        const Vec2 rings = (Vec2{a.z, b.z} - gantry.z_middle + gantry.z_half) / shape.ring_mm;
        return sinogram_bin(shape,
                            {Gantry::column_at(Vec2(a), shape.detectors),
                             Gantry::column_at(Vec2(b), shape.detectors)},
                            glm::ivec2(glm::floor(rings)));
    }
};

struct KeepEvent {
    const Coincidence* from;
    ImageEvent* to;

    KERMA_HD void operator()(std::uint64_t i) const {
        to[i] = {from[i].first_crystal, from[i].second_crystal, from[i].lag_ps, from[i].kind};
    }
};

} // namespace

SinogramShape sinogram_shape(const Gantry& gantry, SinogramKind kind) {
    const Vec2 pitch = gantry.grid.crystal_pitch;
    const float radius = greater(gantry.bore + gantry.typical_depth, 4 * pitch.x);
    const int rings = std::max(1, static_cast<int>(std::lround(2 * gantry.z_half / pitch.y)));
    const SinogramShape shape{kind, 2 * static_cast<int>(std::lround(pi * radius / pitch.x)), rings,
                              radius, 2 * gantry.z_half / static_cast<float>(rings)};
    if (kind != SinogramKind::none && (rings > 4096 || shape.bins() > most_sinogram_bins)) {
        throw InputError("output: a sinogram of {} rings of {} detectors has more than {} bins, "
                         "which is the limit; ask for {}",
                         rings, shape.detectors, most_sinogram_bins,
                         kind == SinogramKind::full ? "a \"rebinned\" one" : "a list instead");
    }
    return shape;
}

Recorder::Recorder(Device device, const Gantry& gantry, SinogramKind kind, std::size_t most_events)
    : device_(device), gantry_(gantry), shape_(sinogram_shape(gantry, kind)),
      counts_(device, count_rows * row_size),
      summed_(device, std::size_t{SummedSinogram::views} * SummedSinogram::bins),
      most_events_(most_events) {
    for (Buffer<std::uint32_t>& sinogram : sinograms_) {
        sinogram = {device, shape_.bins()};
    }
}

void Recorder::add(const Buffer<Coincidence>& coincidences) {
    launch(device_, coincidences.size(),
           Record{coincidences.data(),
                  gantry_,
                  shape_,
                  counts_.data(),
                  summed_.data(),
                  {sinograms_[0].data(), sinograms_[1].data(), sinograms_[2].data()}});
    keep_events(coincidences);
}

void Recorder::keep_events(const Buffer<Coincidence>& coincidences) {
    const std::size_t kept = std::min(coincidences.size(), most_events_ - event_count_);
    if (kept == 0) {
        return;
    }
    if (event_count_ + kept > events_.size()) {
        Buffer<ImageEvent> larger(device_, std::min(2 * (event_count_ + kept), most_events_));
        copy_on_device(device_, larger.data(), events_.data(), event_count_ * sizeof(ImageEvent));
        events_ = std::move(larger);
    }
    launch(device_, kept, KeepEvent{coincidences.data(), events_.data() + event_count_});
    event_count_ += kept;
    if (event_count_ == most_events_) {
        full_since_ps_ = coincidences.read(kept - 1).time_ps;
    }
}

void Recorder::persist(Archive& archive) {
    archive(counts_, summed_, event_count_, full_since_ps_);
    for (Buffer<std::uint32_t>& sinogram : sinograms_) {
        archive.in_place(sinogram);
    }
    if (archive.loading()) {
        events_ = {device_, event_count_};
    }
    archive.in_place(device_, events_.data(), event_count_);
}

void Recorder::count_into(PetCounts& counts) const {
    const std::vector<std::uint64_t> rows = counts_.to_host();
    const std::array kinds{&counts.trues, &counts.scatters, &counts.randoms, &counts.delayeds};
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        *kinds[kind] = 0;
        for (std::size_t row = 0; row < count_rows; ++row) {
            *kinds[kind] += rows[row * row_size + kind];
        }
    }
}

SummedSinogram Recorder::summed_sinogram() const {
    return {summed_reach(gantry_), summed_.to_host()};
}

std::vector<std::uint32_t> Recorder::sinogram(SinogramPart part) const {
    return sinograms_.at(static_cast<std::size_t>(part)).to_host();
}

} // namespace kerma::pet
