#include "compute/scene/field_builder.h"
#include "compute/scene/pet/fields.h"

#include <algorithm>

namespace kerma {

Fields fields(RunSettings& run) {
    Fields out;
    FieldBuilder add(out, run);
    add.choice(&RunSettings::study, {"study", "Study", "", "What to compute."},
               {"dose", "pet", "neutron"});
    add.value(&RunSettings::histories,
              {"histories", "Histories", "", "Stop after so many source particles or decays."})
        .within({1, 1e12, true});
    add.value(&RunSettings::seconds, {"seconds", "Time", "s", "Stop after so long."})
        .within({1e-3, 1e7});
    add.value(&RunSettings::uncertainty_percent,
              {"uncertainty_percent", "Uncertainty", "%",
               "Stop at this mean relative error in the voxels above half the peak dose."})
        .within({1e-3, 100});
    add.value(&RunSettings::seed, {"seed", "Seed", "", "The same seed gives the same result."})
        .within({0, 0x1p63, true});
    add.choice(&RunSettings::estimator,
               {"estimator", "Estimator", "",
                "Voxels score at collisions, or along tracks: slower per photon, but less noisy. "
                "auto takes whichever reaches an uncertainty sooner."},
               {"collision", "track", "auto"});
    add.choice(&RunSettings::electrons,
               {"electrons", "Electrons", "",
                "follow gives absorbed dose, and local gives kerma. auto follows them wherever "
                "their range matters to a voxel, a bin or an object."},
               {"auto", "follow", "local"});
    FieldBuilder of_dose(out, run, run.study == Study::dose);
    of_dose
        .choice(&RunSettings::dose_to,
                {"dose_to", "Dose to", "", "The medium, or a speck of water in its place."},
                {"medium", "water"})
        .cleared_if_unused();
    FieldBuilder(out, run, run.study != Study::pet)
        .value(&RunSettings::splitting, {"splitting", "Splitting", "",
                                         "Photons or neutrons are split in thick shields. It "
                                         "changes no mean, only the noise."});
    return out;
}

/// Unlike other shapes, the world's may be left to Kerma, and cannot be a mesh.
static Choice world_shape_choice(World& world) {
    std::vector<std::string> words{"auto"};
    std::copy_n(shape_words().begin(), static_cast<int>(ShapeKind::mesh), back_inserter(words));
    return {
        .words = std::move(words),
        .get = [&world] { return world.has_shape ? static_cast<int>(world.shape.kind) + 1 : 0; },
        .set =
            [&world](int index) {
                world.has_shape = index > 0;
                world.shape.kind = static_cast<ShapeKind>(index > 0 ? index - 1 : 0);
            }};
}

Fields fields(World& world) {
    Fields out;
    FieldBuilder add(out, world);
    add.value(&World::material, {"material", "Material", "", "What surrounds everything."})
        .names_a(TextRole::material);
    add.custom_choice(&World::has_shape,
                      {"shape", "Shape", "",
                       "The kind of solid; auto is a box round everything. Outside it is vacuum."},
                      world_shape_choice(world));
    add_shape_measures(out, world.shape, {.applies = world.has_shape});
    add.value(&World::reflect, {"reflect", "Reflect", "",
                                "The faces that are mirrors: -x, +x, -y, +y, -z, +z, side, cut1 to "
                                "cut3, cuts or all."})
        .when(world.has_shape)
        .cleared_if_unused();
    add.value(&World::magnetic_field_t, {"magnetic_field_t", "Magnetic field", "T",
                                         "Uniform. It bends electrons and positrons."})
        .within({-20, 20});
    return out;
}

Fields fields(PhantomSettings& phantom) {
    Fields out;
    FieldBuilder add(out, phantom);
    add.value(&PhantomSettings::ct,
              {"ct", "CT", "", "A DICOM folder, or a NIfTI, NRRD or MetaImage file, in HU."})
        .one_of("phantom");
    add.value(&PhantomSettings::builtin,
              {"builtin", "Built-in", "", "thorax, head, adult or breast."})
        .names_a(TextRole::builtin_phantom)
        .one_of("phantom");
    add.value(&PhantomSettings::labels, {"labels", "Labels", "", "A volume of whole numbers."})
        .one_of("phantom");
    add.value(
           &PhantomSettings::icrp110,
           {"icrp110", "ICRP 110", "", "AM.dat or AF.dat, beside its tables of organs and media."})
        .one_of("phantom");
    add.value(&PhantomSettings::calibration,
              {"calibration", "Calibration", "",
               "schneider2000, or a CSV table of HU, density and, if you like, material."})
        .or_words({schneider_calibration})
        .when(!phantom.ct.empty())
        .cleared_if_unused();
    add.value(&PhantomSettings::clipped_material,
              {"clipped_material", "Clipped metal", "",
               "The material of the voxels at the top of the CT's scale."})
        .names_a(TextRole::material)
        .when(!phantom.ct.empty())
        .cleared_if_unused();
    add.value(&PhantomSettings::series,
              {"series", "Series", "", "The UID of the CT, where its folder holds several."})
        .when(!phantom.ct.empty())
        .cleared_if_unused();
    add.value(&PhantomSettings::materials,
              {"materials", "Materials", "", "The material of each label."})
        .names_a(TextRole::material)
        .when(!phantom.labels.empty())
        .cleared_if_unused()
        .required();
    add.value(&PhantomSettings::densities,
              {"densities", "Densities", "", "A volume in g/cm³, in place of the materials' own."})
        .when(!phantom.labels.empty())
        .cleared_if_unused();
    add.value(&PhantomSettings::as_water,
              {"as_water", "All water", "",
               "Each voxel is water with as many electrons, as most planning systems take it."})
        .when(!phantom.empty())
        .cleared_if_unused();
    return out;
}

Fields fields(StructureOverride& change) {
    Fields out;
    FieldBuilder add(out, change);
    add.value(&StructureOverride::name, {"name", "Structure", "", "The structure to fill."})
        .names_a(TextRole::structure)
        .required();
    add.value(&StructureOverride::material,
              {"material", "Material", "", "Replaces the phantom's tissues."})
        .names_a(TextRole::material);
    add.value(&StructureOverride::density_g_cm3,
              {"density_g_cm3", "Density", "g/cm³", "By default the material's own."})
        .within(density_limits);
    add.value(&StructureOverride::enabled,
              {"enabled", "On", "", "Switched off, the structure keeps the phantom's matter."});
    return out;
}

// FieldBuilder finds it by its argument, so it cannot be private to a namespace.
static Fields fields(StructureFile& structures) {
    Fields out;
    FieldBuilder add(out, structures);
    add.value(&StructureFile::file, {"file", "File", "", "Of further structures."}).required();
    add.value(&StructureFile::names, {"names", "Names", "", "A CSV table of its labels' names."});
    return out;
}

Fields fields(StructureSettings& structures) {
    Fields out;
    FieldBuilder add(out, structures);
    add.value(&StructureSettings::file,
              {"file", "File", "", "An RTSTRUCT, a DICOM SEG, a .seg.nrrd or a label volume."});
    add.value(&StructureSettings::names,
              {"names", "Names", "", "A CSV table of each label's number and name."});
    add.list(&StructureSettings::overrides,
             {"override", "Overrides", "", "Structures that get another material or density."});
    add.list(&StructureSettings::also,
             {"also", "More files", "", "Their structures come after the first file's."});
    add.value(&StructureSettings::keep_only,
              {"keep_only", "Keep only", "", "Outside this structure, the phantom becomes air."})
        .names_a(TextRole::structure);
    add.list(&StructureSettings::edits,
             {"edit", "Steps", "", "They make and change structures, in order."});
    return out;
}

Fields fields(GridSettings& grid) {
    Fields out;
    FieldBuilder add(out, grid);
    add.value(&GridSettings::voxel_mm, {"voxel_mm", "Voxel", "mm", "One size, or one per axis."})
        .within(length_limits)
        .counts({0, 1, 3});
    add.value(&GridSettings::center_mm,
              {"center_mm", "Centre", "mm", "By default that of the phantom or the objects."})
        .within(position_limits);
    add.value(&GridSettings::size_mm,
              {"size_mm", "Size", "mm", "By default that of the phantom or the objects."})
        .within(length_limits);
    return out;
}

Fields fields(Object& object) {
    Fields out;
    add_item_fields(out, object);
    FieldBuilder(out, object)
        .value(&Object::material, {"material", "Material", "", "What it is made of."})
        .names_a(TextRole::material)
        .required();
    add_shape_fields(out, object.shape);
    FieldBuilder(out, object)
        .choice(&Object::filter,
                {"filter", "Is a filter", "",
                 "A beam's air kerma holds behind it. auto is so in the third of the way that is "
                 "nearest the source, unless it lets under 1 % through."},
                {"auto", "true", "false"});
    return out;
}

Fields fields(Region& region) {
    Fields out;
    add_item_fields(out, region);
    add_shape_fields(out, region.shape);
    FieldBuilder add(out, region);
    add.value(&Region::bins,
              {"bins", "Bins", "", "Equal steps along its own z; for a sphere, along the radius."})
        .within({1, 10000, true});
    add.value(
        &Region::fluence,
        {"fluence", "Fluence", "",
         "Also score fluence, air kerma, kerma to water and H*(10), as primary and scatter."});
    add.value(&Region::spectrum_bins,
              {"spectrum_bins", "Spectrum bins", "",
               "Also score the fluence spectrum, in so many steps up to the highest energy."})
        .within({0, 2000, true});
    return out;
}

static Fields fields(PlanIdentity& plan) {
    Fields out;
    FieldBuilder add(out, plan);
    add.value(&PlanIdentity::label, {"label", "Label", "", "The plan's own."});
    add.value(&PlanIdentity::uid, {"uid", "UID", "", "Of the RTPLAN."});
    add.value(&PlanIdentity::study_uid, {"study_uid", "Study", "", "For a CT that names none."});
    add.value(&PlanIdentity::frame_of_reference_uid,
              {"frame_of_reference_uid", "Frame of reference", "", "For a CT that names none."});
    return out;
}

Fields fields(Scene& scene) {
    const Study study = scene.run.study;
    Fields out;
    FieldBuilder add(out, scene);
    add.group(&Scene::run, {"run", "Run", "", "What to compute, and when to stop."});
    add.group(&Scene::world, {"world", "World", "", "What surrounds the phantom and objects."});
    add.group(&Scene::phantom, {"phantom", "Phantom", "", "The patient, in voxels."});
    add.group(&Scene::structures, {"structures", "Structures", "", "Organs to report on."});
    add.group(&Scene::grid, {"grid", "Dose grid", "", "Where dose is scored."});
    add.list(&Scene::materials, {"material", "Materials", "", "Materials of your own."}, study);
    add.list(&Scene::objects,
             {"object", "Objects", "", "Each lies over the phantom and the objects before it."});
    add.list(&Scene::sources, {"source", "Sources", "", "Where particles start."}, study);
    add.list(&Scene::regions, {"region", "Regions", "", "Shapes to score in, with no matter."});
    add.list(&Scene::detectors, {"detector", "Detectors", "", "Flat panels that count energy."});
    add_pet_tables(out, scene.pet, study);
    add.group(&Scene::neutron, {"neutron", "Neutrons", "", "The kind of run, and its data."})
        .when(study == Study::neutron);
    add.list(&Scene::lattices,
             {"lattice", "Lattices", "", "Repeated solids, which lie over the objects."});
    add.list(&Scene::meshes, {"mesh", "Meshes", "", "Surfaces to look at, simplify or irradiate."});
    add.group(&Scene::plan, {"plan", "Plan", "", "The one that an RTDOSE refers to."});
    add_kept_tables(out, scene.kept);
    return out;
}

} // namespace kerma
