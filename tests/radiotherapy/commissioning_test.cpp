#include "tests/radiotherapy/beams.h"

#include "compute/io/linac/machine_file.h"
#include "compute/io/linac/scan_file.h"
#include "compute/linac/commissioning.h"
#include "compute/study/radiotherapy/machines.h"

namespace kerma::test {
namespace {

using Kind = BeamScan::Kind;

/// The least gamma index of a reading against a curve, for 2 % and 1 mm.
double gamma_against(const std::vector<ProfilePoint>& curve, double scale, double position_mm,
                     double percent) {
    double least = HUGE_VAL;
    for (std::size_t i = 1; i < curve.size(); ++i) {
        for (int step = 0; step < 10; ++step) {
            least = std::min(
                least,
                std::hypot(
                    std::lerp(curve[i - 1].position_mm.x, curve[i].position_mm.x, step / 10.0) -
                        position_mm,
                    (scale * std::lerp(curve[i - 1].dose, curve[i].dose, step / 10.0) - percent) /
                        2));
        }
    }
    return least;
}

class Commissioning : public SceneRuns {
protected:
    /// The full transport of a field, against its scans. Voxels are as wide as the detector.
    void expect_by_transport(const BeamScan& scan) const {
        const double field_mm = scan.points[0].field_mm.x;
        const bool is_depth = scan.kind == Kind::depth;
        const double wide_mm = std::max(field_mm / 4, 5.0);
        Scene scene = scene_of(tank_under(
            fmt::format("machine = 'fitted.toml'\nmu = 100\nfield_mm = [{0}, {0}]", field_mm)));
        const double depth_mm = scan.points[0].at_mm.z;
        scene.grid = is_depth ? GridSettings{{wide_mm / 1.5, 4, wide_mm / 1.5},
                                             DVec3{0, 200, 0},
                                             DVec3{wide_mm / 1.5, 400, wide_mm / 1.5}}
                              : GridSettings{{scan.points[0].blur_mm > 1 ? 4.0 : 1.0, 8, wide_mm},
                                             DVec3{0, depth_mm, 0},
                                             DVec3{596, 8, wide_mm}};
        const Volume dose = dose_of(outcome_of(scene, is_depth ? 6e6 : 2e6 + 3e4 * field_mm));
        const auto curve =
            is_depth
                ? line_profile(dose.grid, dose.values, {}, {0, 0, 0}, {0, 400, 0})
                : line_profile(dose.grid, dose.values, {}, {-298, depth_mm, 0}, {298, depth_mm, 0});
        const auto ours = [&](std::size_t i) {
            const DVec3 at{scan.points[i].at_mm.x, scan.points[i].at_mm.z, 0};
            return line_profile(dose.grid, dose.values, {}, at, at + DVec3{0, 0, 0.1}).at(0).dose;
        };
        const std::size_t first =
            is_depth ? std::ranges::max_element(scan.values) - scan.values.begin() : 0;
        glm::dvec2 sums{0};
        for (std::size_t i = first; i < scan.values.size(); ++i) {
            sums += is_depth || scan.values[i] > 90 ? glm::dvec2{scan.values[i], ours(i)}
                                                    : glm::dvec2{0};
        }
        double worst = 0;
        for (std::size_t i = first; i < scan.values.size(); ++i) {
            worst = std::max(worst, is_depth ? std::abs(ours(i) * sums.x / sums.y - scan.values[i])
                                             : gamma_against(curve, sums.x / sums.y,
                                                             scan.positions_mm[i], scan.values[i]));
        }
        fmt::print("by transport, {}: {:.2f}\n", scan.title, worst);
        EXPECT_LT(worst, !is_depth && field_mm > 250 ? 1.5 : 1) << scan.title; // see below
    }
};
INSTANTIATE_TEST_SUITE_P(, Commissioning, testing::Values(Backend::cpu, Backend::cuda),
                         backend_name);

TEST_P(Commissioning, HalfOfTheFieldsPredictTheOthers) {
    KERMA_NEED_DATA("radiotherapy/beams");
    std::array<std::vector<BeamScan>, 2> halves;
    for (const BeamScan& scan : read_scans(data_path("radiotherapy/beams/varian_6mv.csv"))) {
        constexpr std::array fitted{10.0, 30.0, 60.0, 100.0, 120.0, 250.0, 400.0};
        halves.at(std::ranges::count(fitted, scan.points[0].field_mm.x) > 0 ? 0 : 1)
            .push_back(scan);
    }
    const BeamScan factors =
        read_scans(data_path("radiotherapy/beams/output_factors.csv"), "tg71_6mv").at(0);
    BeamScan& every_other = halves[0].emplace_back(BeamScan{factors.kind, factors.title});
    for (std::size_t i = 0; i < factors.values.size(); i += 2) {
        every_other.points.push_back(factors.points[i]);
        every_other.positions_mm.push_back(factors.positions_mm[i]);
        every_other.values.push_back(factors.values[i]);
    }
    halves[1].push_back(factors);
    // Not from the 6 MV machine, which has seen TG-71.
    LinacMachine start = find_machine("10MV");
    start.energy_kev = 6000;
    const LinacMachine machine = linac::commission(start, halves[0], in_full() ? 3 : 0.5).machine;
    for (const linac::FittedScan& scan :
         linac::predict(machine, halves[1], in_full() ? 3 : 0.5).scans) {
        const Kind kind = scan.measured.kind;
        fmt::print("{}: {:.2f}\n", scan.measured.title, scan.worst_percent);
        // The aim of 2 % is missed in the one field that is wider than all fitted profiles.
        const double profile_percent = scan.measured.points[0].field_mm.x > 250 ? 3 : 2;
        EXPECT_LT(scan.worst_percent, kind == Kind::depth     ? 1
                                      : kind == Kind::profile ? profile_percent
                                                              : 1.5 * 0.866 / 1.194)
            << scan.measured.title;
    }
    folder.write("fitted.toml", machine_text(machine));
    EXPECT_EQ(find_machine(folder / "fitted.toml"), machine);
    for (const BeamScan& scan : halves[1]) {
        const double depth_mm = scan.points[0].at_mm.z;
        if (in_full() && (scan.kind == Kind::depth ||
                          (scan.kind == Kind::profile && (depth_mm == 50 || depth_mm == 200)))) {
            expect_by_transport(scan);
        }
    }
}

TEST(Scans, TellWhichJawsAreOnTop) {
    KERMA_NEED_DATA("radiotherapy/beams");
    // In an Elekta the leaves, along X, take the place of the upper jaws.
    for (const auto& [file, name, x_on_top] :
         {std::tuple{"elekta_6fff", "6FFF", true}, {"varian_10fff", "10FFF", false}}) {
        const auto scans =
            read_scans(data_path("radiotherapy/beams") / (std::string(file) + ".csv"));
        const LinacMachine machine = linac::commission(find_machine(name), scans, 0.1).machine;
        EXPECT_EQ(machine.jaws_mm[0] < machine.jaws_mm[1], x_on_top) << file;
    }
}

TEST(Scans, TellTheirMachine) {
    KERMA_NEED_DATA("radiotherapy/beams");
    const std::vector<std::string>& names = builtin_machine_names();
    std::vector<LinacMachine> machines(names.size());
    std::ranges::transform(names, machines.begin(),
                           [](const std::string& name) { return find_machine(name); });
    for (const auto& [file, name] : {std::pair{"varian_6mv_diode", "6MV"},
                                     {"varian_10fff", "10FFF"},
                                     {"varian_6mev", "6MeV"},
                                     {"varian_20mev", "20MeV"}}) {
        const auto scans =
            read_scans(data_path("radiotherapy/beams") / (std::string(file) + ".csv"));
        EXPECT_EQ(names.at(linac::nearest_machine(machines, scans)), name);
    }
}

TEST(Scans, AreReadAsTheyAreSaved) {
    const TemporaryFolder folder;
    const auto read = [&](const std::string& text) {
        return read_scans(folder.write("scans.csv", text));
    };
    const std::string header =
        "scan,field_x_mm,field_y_mm,ssd_mm,depth_mm,detector,position_mm,percent\n";
    const BeamScan clean =
        read(header + "y,100,50,900,15,diode,-2.5,99.5\ny,100,50,900,15,diode,30,8\n").at(0);
    EXPECT_EQ(clean.points[1].at_mm, DVec3(0, 30, 15));
    const BeamScan saved =
        read("\xEF\xBB\xBFWater tank, March\r\n\r\nPosition (cm);Dose (%);Scan;Field X (cm);Field "
             "Y (cm);SSD (cm);Depth (cm);Detector\r\n"
             "3;8;Inplane;10;5;90;1,5;Diode\r\n;;;\r\n-0,25;99,5;INPLANE;10;5;90;1,5;Diode\r\n")
            .at(0);
    EXPECT_EQ(std::tie(saved.title, saved.positions_mm, saved.values),
              std::tie(clean.title, clean.positions_mm, clean.values));
    EXPECT_THAT([&] { read(header + "depth,100,100,1000,,,15,100\ndepth,,,1000,,,20,98\n"); },
                refuses_with("line 3", "no field size"));
    EXPECT_THAT([&] { read("scan,ssd_mm,position_mm,percent\ndepth,1000,15,100\n"); },
                refuses_with("line 2", "no field size"));
    EXPECT_THAT([&] { read(header + "depth,100,100,100,,,15,100\n"); },
                refuses_with("line 2", "SSD", "'100'"));
    EXPECT_THAT([&] { read("beam,field,ssd,depth,value\na,40,900,100,1\nb,40,900,100,1\n"); },
                refuses_with("a, b", "--beam"));
}

} // namespace
} // namespace kerma::test
