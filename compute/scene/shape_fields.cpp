#include "compute/core/text.h"
#include "compute/scene/field_builder.h"

#include <algorithm>

namespace kerma {
namespace {

bool is_gltf(const std::filesystem::path& file) {
    const std::string extension = to_lower(file.extension().string());
    return extension == ".gltf" || extension == ".glb";
}

} // namespace

const std::vector<std::string>& shape_words() {
    static const std::vector<std::string> words{"box",     "sphere",  "cylinder",
                                                "hexagon", "quadric", "mesh"};
    return words;
}

Fields fields(CutPlane& cut) {
    Fields out;
    FieldBuilder add(out, cut);
    add.value(&CutPlane::normal,
              {"normal", "Normal", "", "Along the shape's own axes. It points to what is removed."})
        .within(position_limits)
        .required();
    add.value(&CutPlane::offset_mm,
              {"offset_mm", "Offset", "mm", "From the centre to the plane, along the normal."})
        .within(position_limits);
    return out;
}

void add_shape_measures(Fields& out, Shape& shape, const ShapeUse& use) {
    using enum ShapeKind;
    const ShapeKind kind = shape.kind;
    const bool other_file = use.file_help != nullptr;
    FieldBuilder(out, shape, other_file || (use.applies && kind == mesh))
        .value(&Shape::file, {"file", "File", "",
                              other_file ? use.file_help
                                         : "A closed mesh: STL, OBJ, PLY, OFF, glTF, 3MF or VTK."})
        .required();
    FieldBuilder add(out, shape, use.applies);
    add.choice(&Shape::file_axes,
               {"file_axes", "File's axes", "",
                "standard: +y is up and +z the front, as glTF defines. lps: its x, y and z are "
                "the patient's."},
               {"standard", "lps"})
        .when(kind == mesh && is_gltf(shape.file))
        .cleared_if_unused();
    add.value(&Shape::scale, {"scale", "Scale", "", "Multiplies the file's coordinates."})
        .within({1e-6, 1e6})
        .when(kind == mesh);
    add.value(&Shape::center_mm, {"center_mm", "Centre", "mm", use.center_help})
        .within(position_limits)
        .when(kind != mesh);
    add.value(&Shape::rotate_deg, {"rotate_deg", "Rotation", "°",
                                   "About the fixed x, y and z, in that order, through the centre "
                                   "or a mesh file's origin."})
        .within({-360, 360});
    add.value(&Shape::translate_mm,
              {"translate_mm", "Shift", "mm", "Moves the mesh once it is scaled and turned."})
        .within(position_limits)
        .when(kind == mesh);
    add.value(&Shape::size_mm, {"size_mm", "Size", "mm", "Along the shape's own axes."})
        .within(length_limits)
        .when(kind == box || kind == quadric)
        .required();
    add.value(&Shape::radius_mm, {"radius_mm", "Radius", "mm", "Of a sphere or cylinder."})
        .within(length_limits)
        .when(kind == sphere || kind == cylinder)
        .required();
    add.value(&Shape::apothem_mm,
              {"apothem_mm", "Apothem", "mm", "From the axis to a flat; flats lie at ±y."})
        .within(length_limits)
        .when(kind == hexagon)
        .required();
    add.value(&Shape::length_mm, {"length_mm", "Length", "mm", "Along the shape's own z."})
        .within(length_limits)
        .when(kind == cylinder || kind == hexagon)
        .required();
    add.value(&Shape::coefficients,
              {"coefficients", "Coefficients", "",
               "Of x², y², z², xy, xz, yz, x, y, z and 1, in mm from the centre. The solid is "
               "where their sum is negative."})
        .counts({10})
        .when(kind == quadric)
        .required();
    add.list(&Shape::cuts,
             {"cut", "Cuts", "", "Planes, each of which removes what lies on its normal's side."})
        .when(kind != mesh)
        .cleared_if_unused();
}

void add_mesh_placement(Fields& out, Shape& shape) {
    Fields all;
    add_shape_measures(all, shape);
    std::ranges::copy_if(all, std::back_inserter(out), [](const Field& field) {
        return field.applies && !field.key.starts_with("file");
    });
}

void add_shape_fields(Fields& out, Shape& shape, const ShapeUse& use) {
    FieldBuilder(out, shape, use.applies)
        .choice(&Shape::kind, {"shape", "Shape", "", "The kind of solid."}, shape_words())
        .required();
    add_shape_measures(out, shape, use);
}

} // namespace kerma
