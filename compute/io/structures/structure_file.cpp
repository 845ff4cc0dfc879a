#include "compute/io/structures/structure_file.h"

#include "compute/core/stages.h"
#include "compute/io/asset.h"
#include "compute/io/dicom/dicom_file.h"
#include "compute/io/files.h"
#include "compute/io/structures/structure_formats.h"
#include "compute/io/table/user_table.h"
#include "compute/io/volume/volume_formats.h"

#include <bit>
#include <cmath>

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// Whether each leading byte has the continuation bytes that it announces.
bool is_utf8(std::string_view text) {
    int awaited = 0;
    for (const unsigned char byte : text) {
        const int ones = std::countl_one(byte);
        if ((ones == 1) != (awaited > 0) || ones > 4) {
            return false;
        }
        awaited = ones == 1 ? awaited - 1 : std::max(ones - 1, 0);
    }
    return awaited == 0;
}

std::map<int, std::string> read_label_names(const fs::path& file) {
    std::map<int, std::string> names;
    for (const auto& [line, label, name, third, material] :
         read_user_table(file, {{"label", "index", "value", "number", "id"}},
                         {{"name", "structure", "organ"}, false})
             .rows) {
        if (label.number != std::round(label.number) || std::abs(label.number) > 1e9) {
            throw InputError("{}: line {}: the label is {}, where a whole number is needed",
                             file.string(), line, label.text);
        }
        if (!is_utf8(name.text)) {
            throw InputError(
                "{}: line {}: the name is not UTF-8 text; save the file as CSV in UTF-8",
                file.string(), line);
        }
        if (!names.emplace(static_cast<int>(label.number), name.text).second) {
            throw InputError("{}: line {}: label {} has a name already; give each label once",
                             file.string(), line, label.text);
        }
    }
    return names;
}

StructureSet read_label_volume(const fs::path& file, const std::map<int, std::string>& names,
                               Warnings& warnings, const Progress& progress) {
    OutlinedLabels labels =
        outline_labels(read_slices(file, {}, as_labels, warnings, part_of(progress, 0, 0.5)),
                       part_of(progress, 0.5, 0.85));
    return structures_from(segments_of(std::move(labels.slabs), names), labels.axes,
                           part_of(progress, 0.85, 1));
}

} // namespace

bool is_rtstruct(const fs::path& file) {
    return dicom_modality(file) == "RTSTRUCT";
}

bool names_structures(const fs::path& file) {
    if (const auto asset = asset_at(file)) {
        return std::holds_alternative<VoxelStructures>(asset->content);
    }
    return is_rtstruct(file) || dicom_modality(file) == "SEG" || is_slicer_segmentation(file);
}

StructureSet read_structures(const fs::path& file, const fs::path& names, Warnings& warnings,
                             const Progress& progress, const std::optional<Grid>& image) {
    if (const auto asset = asset_at(file);
        asset && !std::holds_alternative<Asset::VolumeMaker>(asset->content)) {
        return asset_as<VoxelStructures>(file)->set;
    }
    if (std::error_code unreadable; !fs::is_directory(file, unreadable)) {
        require_file(file);
    }
    const std::string modality = dicom_modality(file);
    const bool has_own_names = modality == "RTSTRUCT" || modality == "SEG";
    Warnings own;
    std::map<int, std::string> label_names;
    if (!names.empty() && has_own_names) {
        own.push_back(
            fmt::format("has its own names, so {} is not used", names.filename().string()));
    } else if (!names.empty()) {
        label_names = read_label_names(names);
    }
    StructureSet set = naming(file, [&] {
        if (has_own_names) {
            return modality == "SEG" ? read_dicom_segmentation(file, own, progress)
                                     : read_rtstruct(file, image, own, progress);
        }
        return (is_slicer_segmentation(file) ? read_slicer_segmentation
                                             : read_label_volume)(file, label_names, own, progress);
    });
    add_warnings(warnings, file, own);
    return set;
}

} // namespace kerma
