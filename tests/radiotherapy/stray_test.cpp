// The dose outside the field.
#include "tests/radiotherapy/beams.h"

#include "compute/io/linac/scan_file.h"
#include "compute/linac/machine_head.h"
#include "compute/study/radiotherapy/machines.h"

namespace kerma::test {
namespace {

KERMA_SCENE_SUITE(Strays);

/// A patch of the isocentre's plane, in which the fluence is scored.
std::string patch(const std::string& name, const glm::dvec2& middle, const glm::dvec2& size) {
    return fmt::format("[[region]]\nname = '{}'\nshape = 'box'\nfluence = true\n"
                       "center_mm = [{}, 0, {}]\nsize_mm = [{}, 2, {}]\n",
                       name, middle.x, middle.y, size.x, size.y);
}

Figure kerma_in(const Figures& figures, const std::string& name) {
    return figures.at(fmt::format("regions.{}[0].total.water_kerma_gy_per_history", name));
}

/// Four blocks whose faces point to the target, round a field of 100 mm.
std::string tungsten_jaws() {
    const double angle = std::atan(0.05);
    std::string text;
    for (const auto& [top_mm, is_x] : {std::pair{367.0, true}, {289.0, false}}) {
        for (const double side : {-1, 1}) {
            const double out = side * (75 * std::cos(angle) + (top_mm + 39) * std::sin(angle));
            const double down = (top_mm + 39) * std::cos(angle) - 75 * std::sin(angle) - 1000;
            const double degrees = side * angle / radians_per_degree;
            text += "[[object]]\nmaterial = 'W'\nshape = 'box'\n" +
                    (is_x ? fmt::format("center_mm = [{}, {}, 0]\nsize_mm = [150, 78, 300]\n"
                                        "rotate_deg = [0, 0, {}]\n",
                                        out, down, -degrees)
                          : fmt::format("center_mm = [0, {}, {}]\nsize_mm = [300, 78, 150]\n"
                                        "rotate_deg = [{}, 0, 0]\n",
                                        down, out, degrees));
        }
    }
    return text;
}

/// Writes point.toml, a machine that shines evenly from a point, and returns a cone like it.
std::string point_source(const TemporaryFolder& folder) {
    // The jaws are opaque but for one mean free path.
    std::string machine =
        std::string(ideal_machine) + "\nleakage_percent = 0\njaw_thickness_mm = 65\nfluence = [";
    for (int mm = 0; mm <= 300; mm += 50) {
        machine += fmt::format("[{}, {}],", mm, std::pow(std::hypot(1, mm / 1000.0), -3));
    }
    std::string spectrum = "energy_keV,weight\n";
    for (const SpectrumBin& bin :
         linac::head_of(find_machine(folder.write("point.toml", machine + "]"))).spectrum.bins) {
        spectrum += fmt::format("{},{}\n", bin.center_kev(), bin.weight);
    }
    folder.write("spectrum.csv", spectrum);
    return "[[source]]\ntype = 'cone'\nposition_mm = [0, -1000, 0]\ntarget_mm = [0, 0, 0]\n"
           "spectrum = 'spectrum.csv'\n";
}

constexpr const char* point_linac =
    "[[source]]\ntype = 'linac'\nmachine = 'point.toml'\nfield_mm = [100, 100]\n";

std::string patches() {
    return "run.electrons = 'local'\n"
           "run.splitting = false\nworld.material = 'vacuum'\ngrid.voxel_mm = 500\n" +
           patch("field", {0, 0}, {80, 80}) + patch("x", {150, 0}, {160, 90}) +
           patch("y", {0, 150}, {90, 160}) + patch("corner", {170, 170}, {200, 200}) +
           patch("far_x", {450, 0}, {300, 400}) + patch("far_y", {0, 450}, {400, 300});
}

/// Each patch's kerma over that in the field.
void expect_same_shares(const Figures& model, const Figures& blocks, double tolerance) {
    for (const char* name : {"x", "y", "corner", "far_x", "far_y"}) {
        const Figure ours = ratio(kerma_in(model, name), kerma_in(model, "field"));
        const Figure theirs = ratio(kerma_in(blocks, name), kerma_in(blocks, "field"));
        fmt::print("{}: {:.4f} ± {:.4f} %, and behind blocks {:.4f} ± {:.4f} %\n", name,
                   100 * ours.value, 100 * ours.sigma, 100 * theirs.value, 100 * theirs.sigma);
        EXPECT_TRUE(agree(ours, theirs, tolerance)) << name;
    }
}

TEST_P(Strays, JawsPassAndScatterAsBlocksOfTungstenDo) {
    const std::string cone = point_source(folder) + "field_mm = 580";
    expect_same_shares(run(scene_of(patches() + point_linac), 2e6),
                       run(scene_of(patches() + tungsten_jaws() + cone), 6e6), 0.3);
}

TEST_P(Strays, ClosedLeavesScatterAsASlabOfTungstenDoes) {
    const std::string cone = point_source(folder) + "field_mm = [100, 100]";
    const std::string slab = "[[object]]\nmaterial = 'W'\nshape = 'box'\n"
                             "center_mm = [0, -520, 0]\nsize_mm = [400, 55, 400]\n"; // passes 1 %
    const std::string leaves =
        "leaves = [{ boundaries_mm = [-200, 200], positions_mm = [[190, 190]] }]";
    expect_same_shares(run(scene_of(patches() + point_linac + leaves), 1e6),
                       run(scene_of(patches() + slab + cone), 4e6), 0.35);
}

TEST_P(Strays, TheShieldingLeaksItsShareWhateverTheScenesSize) {
    // Behind both jaws and beyond the primary's cone, the difference is all that the shielding
    // leaks.
    const auto far = [&](double leakage_percent, const std::string& more) {
        folder.write("leaky.toml",
                     fmt::format("{}\nleakage_percent = {}", ideal_machine, leakage_percent));
        const Figures figures =
            run(scene_of(
                    "run.electrons = 'local'\nworld.material = 'vacuum'\ngrid.voxel_mm = 500\n" +
                    patch("field", {0, 0}, {30, 30}) + patch("far", {300, 300}, {200, 200}) + more +
                    "[[source]]\ntype = 'linac'\nmachine = 'leaky.toml'\nfield_mm = [40, 40]"),
                5e5);
        return ratio(kerma_in(figures, "far"), kerma_in(figures, "field"));
    };
    const Figure scatter = far(0, "");
    for (const std::string& more : {std::string(), patch("wall", {0, 3000}, {9, 9})}) {
        const Figure all = far(0.1, more);
        // By the inverse square. Its photons are harder, and give a tenth less kerma for their
        // energy.
        EXPECT_TRUE(agree({all.value - scatter.value, std::hypot(all.sigma, scatter.sigma)},
                          {0.001 / (1 + 2 * 0.3 * 0.3)}, 0.2));
    }
}

/// A measured profile, 100 mm deep, and the axis along which a built-in machine has the same jaws.
struct Tail {
    const char* file;
    const char* machine;
    double field_mm;
    bool scanned_along_y, ours_along_y;
};

/// The mean of both tails, 10 mm to each side of a distance, over the axis.
double measured_tail(const BeamScan& scan, double tail_mm) {
    glm::dvec2 sums{0};
    for (std::size_t i = 0; i < scan.values.size(); ++i) {
        if (std::abs(std::abs(scan.positions_mm[i]) - tail_mm) < 10) {
            sums += glm::dvec2{scan.values[i] / 100, 1};
        }
    }
    return sums.x / sums.y;
}

std::string tank_with_tails(const Tail& tail, double tail_mm, double ssd_mm) {
    const auto turned = [&](double x, double y, double z) {
        return fmt::format("[{}, {}, {}]", tail.ours_along_y ? z : x, y, tail.ours_along_y ? x : z);
    };
    const double wide_mm = std::max(tail.field_mm / 2, 20.0);
    return fmt::format(R"(grid.voxel_mm = 20
        region = [
            {{ name = "axis", shape = "box", center_mm = [0, 100, 0], size_mm = [{3}, 40, {3}] }},
            {{ name = "left", shape = "box", center_mm = {0}, size_mm = {2} }},
            {{ name = "right", shape = "box", center_mm = {1}, size_mm = {2} }},
        ])",
                       turned(tail_mm, 100, 0), turned(-tail_mm, 100, 0), turned(20, 40, wide_mm),
                       0.4 * tail.field_mm) +
           tank_under(
               fmt::format("machine = '{0}'\nfield_mm = [{1}, {1}]\nisocenter_mm = [0, {2}, 0]",
                           tail.machine, tail.field_mm, 1000 - ssd_mm));
}

TEST_P(Strays, MeetTheTailsOfMeasuredProfiles) {
    KERMA_NEED_DATA("radiotherapy/beams");
    for (const Tail& tail : {Tail{"varian_6mv", "6MV", 20, false, false},
                             {"elekta_6mv", "6MV", 50, false, true},
                             {"elekta_6mv", "6MV", 50, true, false},
                             {"elekta_6mv", "6MV", 100, false, true},
                             {"elekta_6mv", "6MV", 100, true, false},
                             {"varian_10mv", "10MV", 100, false, true},
                             {"varian_10mv", "10MV", 100, true, false}}) {
        const auto scans =
            read_scans(data_path(fmt::format("radiotherapy/beams/{}.csv", tail.file)));
        const BeamScan& scan = *std::ranges::find_if(scans, [&](const BeamScan& one) {
            const TankPoint& first = one.points[0];
            return one.kind == BeamScan::Kind::profile && first.field_mm.x == tail.field_mm &&
                   first.at_mm.z == 100 && first.at_mm[tail.scanned_along_y ? 0 : 1] == 0;
        });
        const double tail_mm = std::floor(scan.positions_mm.back() / 10) * 10 - 10;
        const Figures figures =
            run(scene_of(tank_with_tails(tail, tail_mm, scan.points[0].ssd_mm)), 2e6);
        const auto dose = [&](const char* name) {
            return figures.at(fmt::format("regions.{}[0].dose_gy_per_history", name));
        };
        const Figure tails{(dose("left").value + dose("right").value) / 2,
                           std::hypot(dose("left").sigma, dose("right").sigma) / 2};
        const Figure ours = ratio(tails, dose("axis"));
        const double measured = measured_tail(scan, tail_mm);
        const std::string name = fmt::format("{}, {} mm out", scan.title, tail_mm);
        fmt::print("{}, {}: {:.3f} ± {:.3f} of the measured {:.2f} %\n", tail.file, name,
                   ours.value / measured, ours.sigma / measured, 100 * measured);
        // Diodes over-respond to soft scatter. No scan of the first machine was fitted.
        EXPECT_TRUE(agree(ours, {measured}, tail.field_mm == 20 ? 0.3 : 0.15)) << name;
    }
}

} // namespace
} // namespace kerma::test
