// What a scene may say of cuts.
#include "compute/io/scene/scene_file.h"
#include "compute/study/run_identity.h"
#include "tests/support/matchers.h"

namespace kerma::test {
namespace {

/// The start of each table that has a shape, and what a message calls it.
const std::vector<std::pair<std::string, std::string>> shaped_tables{
    {"[world]\n", "world"},
    {"[[object]]\nname = 'a'\nmaterial = 'water'\n", "object 'a'"},
    {"[[region]]\nname = 'a'\n", "region 'a'"},
    {"[[source]]\nname = 'a'\ntype = 'volume'\nenergy_kev = 60\n", "source 'a'"},
    {"[[lattice]]\nname = 'a'\ntype = 'square'\npitch_mm = 30\ncount = [2, 2]\n"
     "[[lattice.part]]\nmaterial = 'water'\n",
     "lattice 'a': part 1"}};

Scene ball_in(const std::string& table, const std::string& keys) {
    return parse_scene(table + "shape = 'sphere'\nradius_mm = 10\n" + keys, "my.toml", "/");
}

TEST(CutKeys, AreSavedAndTellRunsApartWhereverThereIsAShape) {
    for (const auto& [table, title] : shaped_tables) {
        SCOPED_TRACE(title);
        const Scene whole = ball_in(table, "");
        const Scene cut = ball_in(
            table, "cut = [{ normal = [1, 0, 0] }, { normal = [0, 2, 1], offset_mm = -3 }]");
        EXPECT_EQ(parse_scene(scene_text(cut, "/"), "saved", "/"), cut);
        EXPECT_TRUE(scene_difference(whole, cut));
        EXPECT_THAT(scene_text(whole, "/"), testing::Not(testing::HasSubstr("cut")));
    }
}

TEST(CutKeys, FaultsAreRefusedWhereverThereIsAShape) {
    for (const auto& [table, title] : shaped_tables) {
        const auto reading = [&table](const std::string& cuts) {
            return [&table, cuts] { ball_in(table, "cut = [" + cuts + "]"); };
        };
        const std::string half = "{ normal = [1, 0, 0] }, ";
        EXPECT_THAT(reading(half + "{ normal = [0, 0, 0] }"),
                    refuses_with(title, "cut 2: normal is [0, 0, 0]"));
        EXPECT_THAT(reading(half + "{ normal = [-1, 0, 0] }"),
                    refuses_with(title, "leave nothing"));
        EXPECT_THAT(reading(fmt::format("{0}{0}{0}{0}", half)),
                    refuses_with(title, "the limit is 3"));
        EXPECT_THAT(reading("{ offset_mm = 1 }"), refuses_with("needs normal"));
    }
}

TEST(CutKeys, AMeshTakesNoneAndAMirrorNeedsItsCut) {
    const std::string half = "cut = [{ normal = [1, 0, 0] }]\n";
    EXPECT_THAT(
        [&] { parse_scene("[[region]]\nshape = 'mesh'\nfile = 'a.stl'\n" + half, "my.toml", "/"); },
        refuses_with("cut does not apply"));
    EXPECT_THAT([&] { ball_in("[world]\n", half + "reflect = 'cut2'"); },
                refuses_with("'cut2'", "cut1, cuts"));
}

} // namespace
} // namespace kerma::test
