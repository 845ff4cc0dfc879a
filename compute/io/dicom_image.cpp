#include "compute/io/dicom_image.h"

#include "compute/core/stages.h"
#include "compute/io/files.h"
#include "compute/io/slice_stack.h"
#include "compute/io/volume_formats.h"
#include "compute/io/voxel_stream.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

struct Frame {
    std::size_t image = 0;
    std::size_t index = 0; ///< within its file
    glm::ivec2 size{0};
    DVec3 column_step_mm{0};
    DVec3 row_step_mm{0};
    DVec3 origin_mm{0};
    Rescale rescale;

    DVec3 normal() const { return glm::normalize(glm::cross(column_step_mm, row_step_mm)); }
    bool stacks_with(const Frame& other) const {
        const double slack = 1e-3 * glm::length(column_step_mm);
        return size == other.size && glm::distance(column_step_mm, other.column_step_mm) < slack &&
               glm::distance(row_step_mm, other.row_step_mm) < slack;
    }
};

/// Where a frame's attributes of one kind are: in its own functional group, in the shared one, or,
/// in a classic image, at the top.
const DicomData& attributes(const DicomData& data, std::size_t frame, Tag group) {
    const DicomData* found = &data;
    for (const auto& [groups, index] : {std::pair{Tag::shared_functional_groups, std::size_t{0}},
                                        std::pair{Tag::per_frame_functional_groups, frame}}) {
        const std::vector<DicomData>& items = data.items(groups);
        if (index < items.size() && !items[index].items(group).empty()) {
            found = &items[index].items(group).front();
        }
    }
    return *found;
}

std::vector<double> required(const DicomData& data, Tag tag, std::size_t count,
                             std::string_view name) {
    std::vector<double> numbers = data.numbers(tag);
    if (numbers.size() < count) {
        throw InputError("its {} ({}) has {} numbers, where {} are needed. Export it again", name,
                         tag_key(tag), numbers.size(), count);
    }
    return numbers;
}

Frame frame_of(const DicomData& data, std::size_t index) {
    const auto position = required(attributes(data, index, Tag::plane_position_sequence),
                                   Tag::image_position, 3, "image position");
    const auto cosines = required(attributes(data, index, Tag::plane_orientation_sequence),
                                  Tag::image_orientation, 6, "image orientation");
    const auto spacing = required(attributes(data, index, Tag::pixel_measures_sequence),
                                  Tag::pixel_spacing, 2, "pixel spacing"); // between rows first
    const DicomData& scale = attributes(data, index, Tag::pixel_value_transformation_sequence);
    const Frame frame{0,
                      index,
                      {data.word(Tag::columns).value_or(0), data.word(Tag::rows).value_or(0)},
                      glm::normalize(DVec3(cosines[0], cosines[1], cosines[2])) * spacing[1],
                      glm::normalize(DVec3(cosines[3], cosines[4], cosines[5])) * spacing[0],
                      {position[0], position[1], position[2]},
                      {scale.number(Tag::rescale_slope).value_or(1),
                       scale.number(Tag::rescale_intercept).value_or(0)}};
    if (!std::isfinite(glm::length(frame.normal()))) {
        throw InputError("its image orientation and pixel spacing span no plane. Export it again");
    }
    return frame;
}

/// An RTDOSE places its frames by a list: of distances from the first where that starts at 0, and
/// otherwise of z coordinates (PS3.3 C.8.8.3.2). Either way the first frame is at the image
/// position.
void place_dose_frames(const DicomData& data, std::vector<Frame>& frames) {
    const double scaling = required(data, Tag::dose_grid_scaling, 1, "dose grid scaling").front();
    const std::vector<double> offsets =
        frames.size() == 1
            ? std::vector{0.0}
            : required(data, Tag::grid_frame_offset_vector, frames.size(), "frame offset vector");
    for (Frame& frame : frames) {
        const bool reversed = offsets.front() != 0 && frame.normal().z < 0;
        frame.origin_mm +=
            frame.normal() * ((offsets[frame.index] - offsets.front()) * (reversed ? -1 : 1));
        frame.rescale = {scaling, 0};
    }
}

NumberType type_of(const DicomData& data) {
    const int bits = data.word(Tag::bits_allocated).value_or(0);
    if (bits != 8 && bits != 16 && bits != 32) {
        throw InputError("has {} bits a pixel; export it with 8, 16 or 32", bits);
    }
    const bool has_sign = data.word(Tag::pixel_representation) == 1;
    return {has_sign ? NumberKind::signed_integer : NumberKind::unsigned_integer, bits / 8};
}

std::vector<Frame> frames_of(const DicomHeader& header) {
    const DicomData& data = header.data;
    const IVec3 size =
        checked_size({data.word(Tag::columns).value_or(0), data.word(Tag::rows).value_or(0),
                      data.number(Tag::number_of_frames).value_or(1)});
    if (Grid{size}.voxel_count() * type_of(data).bytes > header.most_pixel_bytes) {
        throw InputError(
            "is cut off or damaged: it holds fewer than the {} x {} x {} pixels that its header "
            "claims. Copy or export it again",
            size.x, size.y, size.z);
    }
    const bool is_dose = data.text(Tag::modality) == "RTDOSE";
    const std::size_t placed = is_dose ? data.numbers(Tag::grid_frame_offset_vector).size()
                                       : data.items(Tag::per_frame_functional_groups).size();
    if (size.z > 1 && std::cmp_greater(size.z, placed)) {
        throw InputError("has {} frames, but positions for {}. Export it again", size.z, placed);
    }
    std::vector<Frame> frames;
    frames.reserve(size.z);
    for (int index = 0; index < size.z; ++index) {
        frames.push_back(frame_of(data, index));
    }
    if (is_dose) {
        place_dose_frames(data, frames);
    }
    return frames;
}

/// Calls `work` for an image; in a series, its errors name the file.
template <class Work>
auto for_image(std::span<const DicomImage> images, std::size_t i, const Work& work) {
    return images.size() == 1 ? work() : naming(images[i].file.filename(), work);
}

/// The largest set of frames that stack, in order along their normal.
std::vector<Frame> stacked_frames(std::span<const DicomImage> images, Warnings& warnings) {
    std::vector<std::vector<Frame>> stacks;
    std::size_t count = 0;
    for (std::size_t i = 0; i < images.size(); ++i) {
        for (Frame& frame : for_image(images, i, [&] { return frames_of(images[i].header); })) {
            frame.image = i;
            const auto stack = std::ranges::find_if(
                stacks, [&](const auto& frames) { return frames.front().stacks_with(frame); });
            (stack == stacks.end() ? stacks.emplace_back() : *stack).push_back(frame);
            ++count;
        }
    }
    std::vector<Frame> frames = *std::ranges::max_element(stacks, {}, &std::vector<Frame>::size);
    if (frames.size() < count) {
        warnings.push_back(fmt::format("{} of {} images differ from the rest in size, spacing or "
                                       "orientation, and were left out",
                                       count - frames.size(), count));
    }
    const DVec3 normal = frames.front().normal();
    std::ranges::stable_sort(
        frames, {}, [&normal](const Frame& frame) { return glm::dot(frame.origin_mm, normal); });
    return frames;
}

/// Padding marks pixels outside the scanned circle. They become air, unless they read as air.
void replace_padding(const DicomData& data, const Rescale& rescale, std::span<float> hu) {
    const std::optional<std::uint16_t> padding = data.word(Tag::pixel_padding_value);
    if (!padding) {
        return;
    }
    const std::array stored{*padding, data.word(Tag::pixel_padding_range_limit).value_or(*padding)};
    std::array<float, 2> range{};
    convert_numbers(reinterpret_cast<const char*>(stored.data()), {type_of(data).kind, 2}, rescale,
                    range);
    std::ranges::sort(range);
    if (range[0] < -1024 || range[1] > -1000) {
        std::ranges::replace_if(
            hu, [range](float value) { return value >= range[0] && value <= range[1]; }, -1000.0F);
    }
}

/// Decodes a file into the slices of the stack that come from it.
void decode(const DicomImage& image, std::span<const Frame> frames,
            std::span<const std::size_t> slices, SliceStack& stack) {
    const std::vector<char> pixels = read_dicom_pixels(image.file);
    const NumberType type = type_of(image.header.data);
    const std::size_t count = stack.values.size() / frames.size();
    const auto frame_count =
        static_cast<std::size_t>(image.header.data.number(Tag::number_of_frames).value_or(1));
    if (pixels.size() != frame_count * count * type.bytes) {
        throw InputError(
            "its pixels decode to {} bytes, where its header claims {}. Export it again",
            pixels.size(), frame_count * count * type.bytes);
    }
    for (const std::size_t k : slices) {
        const std::span<float> values = std::span(stack.values).subspan(k * count, count);
        convert_numbers(&pixels[frames[k].index * count * type.bytes], type, frames[k].rescale,
                        values);
        if (stack.unit == "HU") {
            replace_padding(image.header.data, frames[k].rescale, values);
        }
    }
}

void decode_all(std::span<const DicomImage> images, std::span<const Frame> frames,
                SliceStack& stack, const Progress& progress) {
    std::vector<std::vector<std::size_t>> slices(images.size());
    for (std::size_t k = 0; k < frames.size(); ++k) {
        slices[frames[k].image].push_back(k);
    }
    stack.values.resize(Grid{checked_size({stack.size, frames.size()})}.voxel_count());
    parallel_with_progress(images.size(), progress, [&](std::size_t i) {
        if (!slices[i].empty()) {
            for_image(images, i, [&] { decode(images[i], frames, slices[i], stack); });
        }
    });
}

std::string unit_of(const DicomData& data) {
    const std::string modality = data.text(Tag::modality);
    if (modality == "RTDOSE") {
        const std::string comment = data.text(Tag::dose_comment);
        if (comment.starts_with(unit_prefix)) {
            return comment.substr(unit_prefix.size());
        }
        return data.text(Tag::dose_units) == "GY" ? "Gy" : "relative";
    }
    static const std::map<std::string, std::string> pet_units{{"BQML", "Bq/ml"}, {"GML", "g/ml"}};
    if (const auto unit = pet_units.find(data.text(Tag::pet_units)); unit != pet_units.end()) {
        return unit->second;
    }
    if (modality != "CT") {
        return "";
    }
    // A spectral CT may hold other quantities (PS3.3 C.8.2.1 and C.11.1.1.2).
    std::string kind =
        attributes(data, 0, Tag::pixel_value_transformation_sequence).text(Tag::rescale_type);
    constexpr std::array others{"MGML", "Z_EFF", "ED", "EDW", "PCT", "OD"};
    return std::ranges::count(others, kind) > 0 ? kind : "HU";
}

std::optional<GreyWindow> window_of(const DicomData& data) try {
    const DicomData& window = attributes(data, 0, Tag::frame_voi_lut_sequence);
    const std::optional<double> width = window.number(Tag::window_width);
    const std::optional<double> level = window.number(Tag::window_center);
    return width > 0.0 && level ? std::optional{GreyWindow{*width, *level}} : std::nullopt;
} catch (const InputError&) {
    return std::nullopt; // a hint for the display is no reason to refuse the image
}

} // namespace

bool is_placed_image(const DicomData& data) {
    return data.word(Tag::rows) && data.word(Tag::samples_per_pixel).value_or(1) == 1 &&
           data.text(Tag::photometric_interpretation) != "PALETTE COLOR" &&
           !attributes(data, 0, Tag::plane_position_sequence).text(Tag::image_position).empty();
}

Volume volume_from_images(std::span<const DicomImage> images, Warnings& warnings,
                          const Progress& progress) {
    const std::vector<Frame> frames = stacked_frames(images, warnings);
    const Frame& first = frames.front();
    const DicomData& data = images[frames[frames.size() / 2].image].header.data;
    SliceStack stack{first.size, first.column_step_mm, first.row_step_mm};
    for (const Frame& frame : frames) {
        stack.origins_mm.push_back(frame.origin_mm);
    }
    const auto thickness =
        attributes(data, 0, Tag::pixel_measures_sequence).number(Tag::slice_thickness);
    stack.thickness_mm = thickness > 0.0 ? *thickness : 1;
    stack.unit = unit_of(data);
    decode_all(images, frames, stack, part_of(progress, 0, 0.8));

    Volume volume = volume_from_slices(std::move(stack), warnings, part_of(progress, 0.8, 1));
    volume.window = window_of(data);
    for (const Tag tag : identity_tags) {
        volume.dicom_identity[tag_key(tag)] = data.text(tag);
    }
    return volume;
}

} // namespace kerma
