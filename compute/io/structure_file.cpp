#include "compute/io/structure_file.h"

#include "compute/core/stages.h"
#include "compute/io/dicom_file.h"
#include "compute/io/files.h"
#include "compute/io/structure_formats.h"
#include "compute/io/user_table.h"
#include "compute/io/volume_file.h"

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
    for (const auto& [line, label, name, third] :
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

} // namespace

bool is_rtstruct(const fs::path& file) {
    try {
        return looks_like_dicom(file) &&
               read_dicom_header(file, Tag::manufacturer).data.text(Tag::modality) == "RTSTRUCT";
    } catch (const InputError&) {
        return false; // whoever reads it will say why
    }
}

StructureSet read_structures(const fs::path& file, const fs::path& names, Warnings& warnings,
                             const Progress& progress) {
    if (is_rtstruct(file)) {
        Warnings own;
        if (!names.empty()) {
            own.push_back("an RTSTRUCT has its own names, so " + names.filename().string() +
                          " is not used");
        }
        StructureSet set = naming(file, [&] { return read_rtstruct(file, own, progress); });
        add_warnings(warnings, file, own);
        return set;
    }
    const auto label_names = names.empty() ? std::map<int, std::string>{} : read_label_names(names);
    const Volume labels = read_volume(file, warnings, {}, part_of(progress, 0, 0.5));
    return naming(file, [&] {
        return structures_from_labels(labels, label_names, part_of(progress, 0.5, 1));
    });
}

} // namespace kerma
