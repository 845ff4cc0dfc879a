// Meshes that join a scene, as objects or regions.
#include "tests/gui/meshes.h"

#include "compute/anatomy/builtin_phantom.h"
#include "tests/support/box_stl.h"

namespace kerma::gui::test {
namespace {

using kerma::test::box_stl;

TEST_F(Meshes, ASurfaceJoinsTheSceneAsARegionThatChangesNoDose) {
    load(water_box());
    const double before = session().live().result.dose->deposited_kev.value;
    open_tab("Mesh");
    pick("Of", "Dose");
    make_surface();
    expect_dialog([](QDialog& dialog) { dialog.reject(); });
    choose({"Mesh", "Use as Matter or Region…"});
    settle();
    EXPECT_TRUE(scene().regions.empty());

    expect_mesh_role({});
    choose({"Mesh", "Use as Matter or Region…"});
    wait_until([this] { return !scene().regions.empty(); }, "the region");
    EXPECT_TRUE(said(Banner::Topic::notice).contains("Isodose as a scoring region"));
    settle();
    open_tab("Dose");
    EXPECT_EQ(session().selection(), ItemRef{"region"});
    EXPECT_EQ(scene().objects, water_box().objects);
    const DoseResult& result = *session().live().result.dose;
    EXPECT_NEAR(result.deposited_kev.value, before, 4 * result.deposited_kev.sigma);
    EXPECT_GT(result.regions.at(0).bins.at(0).deposit.kev.value, 0);
}

TEST_F(Meshes, AFileJoinsTheSceneAsAnObjectOfTheChosenMaterial) {
    load(water_box());
    window().files().open({qt(folder.write("plate.stl", box_stl({-9, -9, -9}, {9, -5, 9})))});
    settle();
    expect_mesh_role("Ti");
    choose({"Mesh", "Use as Matter or Region…"});
    settle();
    EXPECT_TRUE(said(Banner::Topic::notice).contains("plate is now Ti"));
    open_tab("Dose");
    EXPECT_NEAR(matter_at(*session().live().loaded, {0, -7, 0}).density_g_cm3, 4.54, 0.05);
}

TEST_F(Meshes, ALeadShieldCastsItsShadow) {
    Scene open_field = water_box();
    open_field.sources[0].field_mm = {120, 120};
    open_field.grid.size_mm = DVec3{200};
    open_field.grid.center_mm = DVec3{0};
    load(open_field);
    const auto right_over_left = [this] {
        const Volume& dose = *session().measurement().dose->without_air;
        std::array<double, 2> sums{};
        for (std::size_t i = 0; i < dose.values.size(); ++i) {
            const DVec3 at = dose.grid.to_patient(dose.grid.voxel(i));
            if (at.y < -70 && std::abs(at.x) > 10) {
                sums.at(at.x < 0 ? 0 : 1) += dose.values[i];
            }
        }
        return sums[0] / sums[1];
    };
    EXPECT_NEAR(right_over_left(), 1, 0.1);

    // 3 mm of lead over the right half of the field: 17 free paths at 60 keV.
    expect_file_dialog(folder.write("shield.stl", box_stl({-70, -118, -70}, {0, -115, 70})));
    expect_mesh_role("Pb");
    choose({"Scene", "Add", "Mesh from File…"});
    settle();
    EXPECT_LT(right_over_left(), 0.15); // what is left is scatter
    View& axial = view("Axial");
    EXPECT_GT(coloured_pixels(bare_picture(axial)).first.x(),
              axial.projection().to_screen({15, 0, 0}).x);
    save_screenshot("mesh shield");

    const QPoint grip = handle(axial, "Move shield");
    drag(axial, grip, grip + QPoint(qRound(70 / axial.projection().mm_per_unit()), 0));
    settle();
    EXPECT_GT(right_over_left(), 1 / 0.15);
}

TEST_F(Meshes, TheDoseFollowsAShieldAsItIsSimplified) {
    Scene tank = water_box();
    tank.objects.push_back(
        {{"mould"},
         "bone",
         {.kind = ShapeKind::sphere, .center_mm = {0, -50, 0}, .radius_mm = 30}});
    load(tank);
    open_tab("Mesh");
    make_surface();
    expect_mesh_role("Pb");
    choose({"Mesh", "Use as Matter or Region…"});
    settle();
    const auto lead_g = [this] {
        const auto& materials = frame().runner.latest().result.dose->materials;
        return std::ranges::max(materials, {},
                                [](const MaterialDose& one) { return one.deposit.kev.value; })
            .deposit.mass_g;
    };
    EXPECT_NEAR(lead_g(), 11.35 * in_table(0, 4), 0.01 * lead_g());
    const auto before = frame().runner.latest().result.dose;
    type("Triangles", "8");
    settle();
    EXPECT_NE(frame().runner.latest().result.dose, before);
    EXPECT_NEAR(lead_g(), 11.35 * in_table(1, 4), 0.01 * lead_g());
    const Bounds coarse = frame().runner.latest().loaded->scene.meshes.at(0).shape.bounds();
    EXPECT_GT(largest(coarse.size()), 66); // the same volume, with corners
}

} // namespace
} // namespace kerma::gui::test
