// A run that cannot fit is refused before the work, with its size and the key to change.
#include "compute/core/memory_limit.h"
#include "compute/study/result_plan.h"
#include "tests/app/folder_state.h"
#include "tests/support/matchers.h"

#include <regex>

namespace kerma::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MemoryLimits : public CliFiles {
protected:
    void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        GTEST_SKIP() << "a sanitizer maps terabytes";
#endif
        bring("tests/faults/runs/overwrite");
        bring("tests/scale/stored", "stored");
    }

    Ended run_within(const std::string& limits, const std::string& arguments) const {
        return shell(fmt::format("prlimit {} kerma-cli run {} -o out --device cpu "
                                 "--threads 1",
                                 limits, arguments));
    }
};

TEST_F(MemoryLimits, ARefusalGivesTheFigureAndTheAdviceThatFits) {
    const std::string tank = file_text(folder / "tank.toml");
    folder.write("panel.toml", tank + "[[detector]]\ncenter_mm = [0, 99, 0]\npixel_mm = 0.1\n"
                                      "pixels = [4096, 4096]\n");
    folder.write("spectra.toml", tank + "[[region]]\nshape = 'sphere'\nradius_mm = 9\nbins = 999\n"
                                        "spectrum_bins = 999\n");
    for (const auto& [limit, arguments, bound, advice] :
         {std::tuple{"--as=3000000000", "tank.toml --set grid.voxel_mm=0.1953125",
                     "(ulimit -v) is 3 GB", "grid.voxel_mm"},
          {"--as=3000000000", "stored/eigenvalue.toml --set neutron.per_batch=1e8",
           "needs about 8.", "Lower neutron.per_batch"},
          {"--data=900000000", "panel.toml", "(ulimit -d) is 900 MB", "fewer pixels"},
          {"--as=500000000", "spectra.toml", "is 500 MB", "spectrum_bins"},
          {"--as=500000000", "pet.toml --set grid.voxel_mm=0.2 --set grid.size_mm=[60,60,60]",
           "27000000 voxels", "grid.voxel_mm"}}) {
        const Ended ended = run_within(std::string("--cpu=1 ") + limit, arguments);
        EXPECT_EQ(ended.status, 2) << arguments;
        EXPECT_THAT(ended.err, AllOf(HasSubstr(bound), HasSubstr(advice)));
    }
}

TEST_F(MemoryLimits, TheFigureIsWhatTheRunTakes) {
    for (const std::string electrons : {"local", "follow"}) {
        const std::string fine =
            "tank.toml --set grid.voxel_mm=0.625 --set run.electrons=" + electrons;
        const std::string refusal = run_within("--as=200000000", fine).err;
        std::smatch figure;
        ASSERT_TRUE(std::regex_search(refusal, figure, std::regex("needs about ([0-9]+) MB")))
            << refusal;
        const Ended ended =
            run_within(fmt::format("--as={:.0f}", 1.15e6 * std::stod(figure[1])), fine);
        EXPECT_EQ(ended.status, 0) << ended.err;
    }
}

TEST(ControlGroups, TheLeastLimitAboveTheProcessCounts) {
    const TemporaryFolder root;
    root.write("slurm/job7/memory.max", "4294967296\n");
    root.write("slurm/job7/step0/memory.max", "max\n");
    root.write("memory/memory.limit_in_bytes", "9223372036854771712\n");
    root.write("memory/docker/a/memory.limit_in_bytes", "536870912\n");
    EXPECT_EQ(control_group_limit("0::/slurm/job7/step0\n", root.path()), 0x1p32);
    EXPECT_EQ(control_group_limit("5:cpu:/slurm/job7\n4:memory:/docker/a\n0::/\n", root.path()),
              0x1p29);
    EXPECT_EQ(control_group_limit("0::/user.slice\n", root.path()), std::nullopt);
}

TEST_F(CliFiles, ASizeJustPastItsLimitReadsAsLarger) {
    std::filesystem::resize_file(folder.write("a.in", ""), (1 << 20) + 1);
    EXPECT_THAT(cli("import-gpet a.in -o b.toml").err,
                HasSubstr("has 1048577 bytes; the limit for such a file is 1 MiB, or 1048576"));
    EXPECT_THAT(cli("run example:head -o out --histories 1000000000001").err,
                HasSubstr("is 1000000000001; it must be"));
    EXPECT_EQ(size_text(3.0004e9, 3e9), "3.0004 GB");
    EXPECT_EQ(size_text(4.2e12), "4200 GB");
    EXPECT_THAT([this] { require_room(folder.path(), 1e18, "the results", "Free some room"); },
                refuses_with("would take about 1050000000 GB"));
}

} // namespace
} // namespace kerma::test
