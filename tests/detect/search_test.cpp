// Detection on painted images, whose truth is known.
#include "compute/detect/components.h"
#include "compute/detect/overlap.h"
#include "tests/problems/pictures.h"
#include "tests/support/devices.h"
#include "tests/support/matchers.h"

#include <numeric>

namespace kerma::test {
namespace {

using detect::Contrast;
using detect::Match;
using detect::Method;
using detect::Range;
using detect::Settings;
using testing::IsEmpty;

class Search : public OnEachDevice {
protected:
    std::vector<Match> find(const Image& image, const Image& pattern,
                            const Settings& settings = {}) const {
        return detect::find_matches(device(), image, pattern, settings).matches;
    }

    const Image brackets = painted_template({96, 96}, bracket);
    const Image discs = painted_template({25, 25}, disc(8));
};
INSTANTIATE_TEST_SUITE_P(, Search, testing::Values(Backend::cpu, Backend::cuda), backend_name);

testing::AssertionResult are_at(const std::vector<Match>& matches,
                                const std::vector<Placement>& objects, double rms_px = 0.2,
                                double rms_deg = 0.2, double period_deg = 360) {
    const Accuracy got = accuracy_of(matches, objects, period_deg);
    const bool good = got.found == std::ssize(objects) && got.extras == 0 && got.rms_px <= rms_px &&
                      got.rms_deg <= rms_deg;
    return testing::AssertionResult(good)
           << got.found << " of " << objects.size() << ", " << got.extras << " extras, "
           << got.rms_px << " px, " << got.rms_deg << " degrees";
}

Image mapped(Image image, float gain, float offset) {
    for (float& value : image.values) {
        value = gain * value + offset;
    }
    return image;
}

void fill(Image& image, const PixelBox& box, const std::function<float(int, int)>& value_at) {
    for (int y = box.corner.y; y < box.corner.y + box.size.y; ++y) {
        for (int x = box.corner.x; x < box.corner.x + box.size.x; ++x) {
            image.at(x, y) = value_at(x, y);
        }
    }
}

const std::vector<Placement> four{
    {{70.3, 72.6}, 20}, {{200.5, 70.1}, 175}, {{75.8, 190.4}, 190}, {{205.2, 195.9}, 340}};

TEST_P(Search, W1) {
    static const DetectionCase w1 = detection_w1();
    ASSERT_EQ(std::accumulate(w1.image.values.begin(), w1.image.values.end(), 0.0), 710'912'041);
    ASSERT_EQ(std::accumulate(w1.pattern.values.begin(), w1.pattern.values.end(), 0.0), 1'433'708);
    const std::vector<Match> matches = find(w1.image, w1.pattern);
    EXPECT_TRUE(are_at(matches, w1.objects));
    EXPECT_TRUE(std::ranges::is_sorted(matches, std::greater{}, &Match::score));
    EXPECT_TRUE(std::ranges::none_of(matches, &Match::ambiguous));
}

TEST_P(Search, RefusesWhatCannotBeSearched) {
    const Image image = painted({120, 100}, disc(8), {{{50, 50}}});
    for (const Method method : {Method::ncc, Method::rings}) {
        EXPECT_THAT([&] { find(image, mapped(discs, 0, 65535), {method}); }, refuses_with("flat"));
        EXPECT_THAT([&] { find(discs, image, {method}); }, refuses_with("larger", "120 x 100"));
    }
    Image inside = discs;
    apply_mask(inside, mapped(painted_template({25, 25}, disc(5)), -1, 170));
    EXPECT_THAT([&] { find(image, inside); }, refuses_with("flat", "mask"));
    EXPECT_THAT([&] { find(image, crop(discs, {{4, 12}, {2, 9}})); }, refuses_with("too small"));
    EXPECT_THAT([&] { find(image, mapped(discs, NAN, 0)); }, refuses_with("finite"));
    EXPECT_THAT([&] { find(image, discs, {.threshold = NAN}); }, refuses_with("threshold"));
    EXPECT_THAT([&] { find(image, discs, {.scales = {2, 1}}); }, refuses_with("scale"));
}

TEST_P(Search, FlatAndSaturatedWindowsScoreNothing) {
    Image image = mapped(painted({150, 130}, disc(8), {{{20, 20}}}), 1, 65365);
    fill(image, {{100, 0}, {50, 130}}, [](int x, int y) { // rounding's own noise
        return std::nextafter(65535.0F, (x * 7 + y * y) % 3 == 0 ? 0 : 1e9F);
    });
    for (const Method method : {Method::ncc, Method::rings}) {
        const detect::Detection found = detect::find_matches(
            device(), image, discs, {.method = method, .threshold = 0.5, .keep_stages = true});
        EXPECT_TRUE(are_at(found.matches, {{{20, 20}}}));
        const Image& scores = found.stages.back().image;
        const Image far = crop(scores, {scores.size / 2, scores.size / 2});
        EXPECT_THAT(far.values, testing::Each(0.0F));
        EXPECT_THAT(find(mapped(image, 0, 0), discs, {method}), IsEmpty());
    }
}

TEST_P(Search, OneCountIn16BitsIsStillContrast) {
    const Image faint = mapped(painted({120, 100}, disc(3), {{{50, 50}}}), 1.0F / 68, 65530);
    EXPECT_TRUE(are_at(find(faint, crop(faint, {{30, 30}, {41, 41}})), {{{50, 50}}}));
}

TEST_P(Search, AllNumbersStayFiniteAndScoresInRange) {
    Image image = painted({160, 140}, disc(8), {{{40, 40}}, {{120, 100}}}, 30);
    image.at(100, 30) = NAN;
    image.at(30, 100) = INFINITY;
    image.at(80, 70) = 3e38F;
    Image masked = discs;
    for (std::size_t i = 0; i < discs.values.size(); ++i) {
        masked.mask.push_back(i % 3 == 0 ? 1 : 0);
    }
    for (const Image& pattern : {discs, masked, painted_template({31, 9}, bar(99, 3))}) {
        const detect::Detection found = detect::find_matches(device(), image, pattern,
                                                             {.threshold = 0.1,
                                                              .angles_deg = Range{0, 360},
                                                              .contrast = Contrast::either,
                                                              .keep_stages = true});
        ASSERT_GT(found.matches.size(), 2U);
        for (const Match& match : found.matches) {
            EXPECT_TRUE(std::isfinite(match.position.x + match.position.y + *match.angle_deg));
            EXPECT_TRUE(match.score >= 0.1 && match.score <= 1) << match.score;
        }
        EXPECT_TRUE(std::ranges::all_of(found.stages.at(0).image.values,
                                        [](float score) { return score >= 0 && score <= 1; }));
    }
}

TEST_P(Search, ScoresDependNeitherOnPlaceNorBrightnessNorDevice) {
    const Image tile = painted({128, 128}, bracket, {{{63.3, 64.6}, 33}}, 12);
    const double alone = detect::find_matches(Device{}, tile, brackets, {}).matches.at(0).score;
    Image image = mapped(Image::blank({6000, 256}), 0, 65170);
    for (const int left : {0, 5864}) {
        fill(image, {{left, 64}, {128, 128}},
             [&](int x, int y) { return tile.at(x - left, y - 64) + 65000; });
    }
    const std::vector<Match> matches = find(image, brackets);
    ASSERT_EQ(matches.size(), 2U);
    EXPECT_NEAR(matches[0].score, alone, 2e-4);
    EXPECT_NEAR(matches[1].score, alone, 2e-4);
    EXPECT_NEAR(find(mapped(tile, 1e-10F, 0), brackets).at(0).score, alone, 2e-4);
}

TEST_P(Search, AnySizeAndTheBorderWillDo) {
    const std::vector<Placement> corners{{{47.5, 47.5}}, {{262.5, 178.5}}, {{44, 190}, 180}};
    EXPECT_TRUE(are_at(find(painted({311, 227}, bracket, corners), brackets), corners));
    for (const Image& whole : {brackets, discs, crop(brackets, {{5, 9}, {83, 61}})}) {
        const std::vector<Match> matches = find(whole, whole);
        EXPECT_TRUE(are_at(matches, {{whole.center()}}, 0.02, 0.05));
        EXPECT_GT(matches.at(0).score, 0.9999);
    }
}

TEST_P(Search, TurnedRectanglesAreFoundAndCalledAmbiguous) {
    const std::vector<Placement> objects{{{60, 50}, 45}, {{150.5, 60}, 90}, {{100, 140.5}, 163}};
    const std::vector<Match> matches =
        find(painted({220, 200}, bar(50, 20), objects, 5), painted_template({64, 34}, bar(50, 20)),
             {.threshold = 0.8});
    EXPECT_TRUE(are_at(matches, objects, 0.2, 0.2, 180));
    EXPECT_TRUE(std::ranges::all_of(matches, &Match::ambiguous));
}

TEST_P(Search, AngleRangesRunCounterClockwise) {
    const Image image = painted({280, 270}, bracket, four, 5);
    const auto within = [&](double from, double to) {
        return find(image, brackets, {.threshold = 0.9, .angles_deg = Range{from, to}});
    };
    EXPECT_TRUE(are_at(within(-30, 30), {four[0], four[3]}));
    EXPECT_TRUE(are_at(within(330, 30), {four[0], four[3]}));
    EXPECT_TRUE(are_at(within(170, -165), {four[1], four[2]}));
    EXPECT_TRUE(are_at(within(30, 330), {four[1], four[2]}));
    EXPECT_TRUE(are_at(within(20, 20), {four[0]}));
    EXPECT_TRUE(are_at(within(-180, 180), four));
    EXPECT_THAT(within(60, 120), IsEmpty());
}

TEST_P(Search, PartlyCoveredObjectsAreFound) {
    Image image = painted({280, 270}, bracket, four, 5);
    fill(image, {{20, 0}, {32, 270}}, [](int, int) { return 160; }); // a fifth of two objects
    EXPECT_TRUE(are_at(find(image, brackets), four, 0.5, 1));
}

TEST_P(Search, SmallTemplatesAreRefinedToo) {
    std::vector<Placement> objects(12);
    for (int k = 0; k < 12; ++k) {
        objects[k] = {{20 + 30.37 * k, 20 + 0.41 * k}, 31.3 * k};
    }
    const Outline small = [](double u, double v) { return bracket(6 * u, 6 * v) / 6; };
    EXPECT_TRUE(are_at(find(painted({380, 48}, small, objects, 2),
                            painted_template({17, 17}, small), {.threshold = 0.85}),
                       objects, 0.1, 1));
}

TEST_P(Search, DiscsHaveNoAngleAndBarsNoPlaceAlongThem) {
    const std::vector<Placement> objects{{{30.25, 40.5}}, {{90.7, 33.1}}};
    const Image image = painted({130, 80}, disc(8), objects, 8);
    const std::vector<Match> round = find(image, discs);
    EXPECT_TRUE(are_at(round, objects, 0.1));
    EXPECT_FALSE(round.at(0).angle_deg);
    const std::vector<Match> turned = find(image, discs, {.angles_deg = Range{0, 360}});
    EXPECT_TRUE(are_at(turned, objects, 0.1, 180));
    EXPECT_TRUE(turned.at(0).ambiguous);

    const std::vector<Match> along =
        find(painted({200, 160}, bar(999, 6), {{{100, 80}, 30}}),
             painted_template({40, 20}, bar(999, 6)), {.threshold = 0.98});
    ASSERT_GT(along.size(), 2U);
    for (const Match& match : along) {
        EXPECT_NEAR(glm::dot(match.position - DVec2{100, 80}, DVec2{0.5, std::sqrt(0.75)}), 0, 0.3);
        EXPECT_NEAR(std::remainder(*match.angle_deg - 30, 180), 0, 2);
    }
}

TEST_P(Search, SquaresAreNotRound) {
    const std::vector<Placement> objects{{{40, 40}, 25}};
    EXPECT_TRUE(are_at(
        find(painted({80, 80}, bar(16, 16), objects), painted_template({31, 31}, bar(16, 16))),
        objects, 0.1, 0.5, 90));
}

TEST_P(Search, AMaskKeepsTheBackgroundOutOfTheScore) {
    Image cluttered = brackets;
    fill(cluttered, {{0, 0}, {50, 36}}, [](int x, int) { return x % 24 < 12 ? 0 : 400; });
    const Image image = painted({280, 270}, bracket, four, 5);
    EXPECT_THAT(find(image, cluttered), IsEmpty());
    const Outline margin = [](double u, double v) { return bracket(u, v) - 6; };
    apply_mask(cluttered, mapped(painted_template({96, 96}, margin), -1, 170));
    EXPECT_TRUE(are_at(find(image, cluttered, {.threshold = 0.9}), four));
}

TEST_P(Search, ThinShapesSurviveThePyramid) {
    const Outline wire = [](double u, double v) { return std::abs(bracket(u, v)) - 0.3; };
    Image image = painted({280, 270}, wire, four, 4);
    fill(image, {{0, 0}, image.size}, [&image](int x, int y) {
        return image.at(x, y) + 8 * std::sin(x / 11.0) * std::cos(y / 13.0);
    });
    EXPECT_TRUE(are_at(find(image, painted_template({96, 96}, wire)), four));
}

TEST_P(Search, AnyCropIsFoundWithDefaultSettings) {
    const Image image = painted({280, 270}, bracket, four, 20);
    for (const PixelBox box : {PixelBox{{31, 47}, {77, 50}}, PixelBox{{125, 121}, {23, 19}},
                               PixelBox{{0, 0}, {280, 60}}, PixelBox{{161, 150}, {119, 120}},
                               PixelBox{{101, 121}, {70, 33}}, PixelBox{{60, 70}, {9, 9}}}) {
        const Image pattern = crop(image, box);
        EXPECT_TRUE(are_at(find(image, pattern, {.max_count = 1}),
                           {{DVec2(box.corner) + pattern.center()}}, 0.05, 0.1))
            << box.size.x << " x " << box.size.y;
    }
}

/// Each report of progress is one launch over all angles, or one step of all candidates.
TEST_P(Search, WorkDoesNotJumpWithAnglesOrInstances) {
    const auto launches = [this](const std::vector<Placement>& objects, double last_angle) {
        int count = 0;
        const detect::Detection found = detect::find_matches(
            device(), painted({700, 700}, bracket, objects, 5), brackets,
            {.angles_deg = Range{0, last_angle}}, {{}, [&count](double) { ++count; }});
        EXPECT_TRUE(are_at(found.matches, objects));
        return count;
    };
    std::vector<Placement> many(36);
    for (int k = 0; k < 36; ++k) {
        many[k] = {DVec2(70 + 110 * IVec2{k % 6, k / 6}), 10.0 * k + 3};
    }
    EXPECT_EQ(launches(many, 360), launches({many[0]}, 10));
}

TEST_P(Search, ScalesAreSearchedAndRefined) {
    const std::vector<Placement> objects{{{80, 80}, 50, 0.8}, {{210.5, 100}, 200, 1.23}};
    const std::vector<Match> matches =
        find(painted({300, 200}, bracket, objects, 5), brackets, {.scales = {0.7, 1.4}});
    ASSERT_TRUE(are_at(matches, objects));
    for (const Match& match : matches) {
        EXPECT_NEAR(match.scale, match.position.x < 150 ? 0.8 : 1.23, 0.005);
    }
}

TEST_P(Search, ContrastMayBeReversed) {
    const std::vector<Placement> objects{{{30, 30}}, {{90, 35}}};
    Image image = painted({120, 60}, disc(8), objects, 5);
    fill(image, {{60, 0}, {60, 60}}, [&image](int x, int y) { return 340 - image.at(x, y); });
    for (const Method method : {Method::ncc, Method::rings}) {
        EXPECT_TRUE(are_at(find(image, discs, {method}), {objects[0]}));
        const auto reversed =
            find(image, discs, {.method = method, .contrast = Contrast::reversed});
        ASSERT_TRUE(are_at(reversed, {objects[1]}));
        EXPECT_TRUE(reversed[0].reversed);
        EXPECT_TRUE(
            are_at(find(image, discs, {.method = method, .contrast = Contrast::either}), objects));
    }
}

TEST_P(Search, CountAndOverlapLimitTheMatches) {
    const Image image = painted({120, 60}, disc(8), {{{30, 30}}, {{50, 30}}, {{95, 30}}});
    EXPECT_EQ(find(image, discs).size(), 3U);
    EXPECT_EQ(find(image, discs, {.max_overlap = 0.1}).size(), 2U); // the boxes share a fifth
    EXPECT_TRUE(are_at(find(image, discs, {.max_count = 1}), {{{95, 30}}}));
    // A square and its copy turned by 45 degrees share a regular octagon.
    EXPECT_NEAR(detect::overlap({}, {.angle_deg = 45}, {10, 10}), 2 * (std::sqrt(2) - 1), 1e-9);
}

TEST_P(Search, AMarkersOwnCentreIsFoundFromALopsidedBox) {
    const std::vector<Placement> objects{{{30.3, 30.8}}, {{90.6, 35.1}}};
    const Image image = painted({120, 60}, disc(4), objects, 8);
    const Image pattern = crop(image, {{22, 20}, {22, 19}});
    for (const Method method : {Method::ncc, Method::rings}) {
        EXPECT_TRUE(are_at(find(image, pattern, {.method = method, .on_marker = true}), objects));
        EXPECT_TRUE(are_at(find(image, pattern, {method}), {{{32.5, 29}}, {{92.8, 33.3}}}));
    }
}

TEST_P(Search, RingsKeepEachStage) {
    const std::vector<Placement> objects{{{30.3, 30.8}}, {{90.6, 35.1}}};
    const detect::Detection found =
        detect::find_matches(device(), painted({120, 60}, disc(8), objects, 20), discs,
                             {.method = Method::rings, .keep_stages = true});
    EXPECT_TRUE(are_at(found.matches, objects));
    ASSERT_EQ(found.stages.size(), 6U);
    for (const auto& [name, image] : found.stages) { // each singles out the first disc
        const IVec2 at = IVec2{30, 31} * image.size.x / 120;
        const auto [least, most] = std::ranges::minmax(image.values);
        const float share = (image.at(at.x, at.y) - least) / (most - least);
        EXPECT_TRUE(name == "Shrunk" ? share < 0.3 : share > 0.3) << name << ": " << share;
    }
}

TEST_P(Search, ComponentsAreJoinedRoundBendsAndDroppedWhenLong) {
    const std::string_view drawn = "#.#.#..#"
                                   "#.#.#.#."
                                   "#####..."
                                   "........"
                                   ".######.";
    std::vector<float> binary;
    for (const char pixel : drawn) {
        binary.push_back(pixel == '#' ? 1 : 0);
    }
    std::map<std::uint32_t, int> sizes;
    for (const std::uint32_t label :
         detect::label_components({device(), binary}, {8, 5}, 6).to_host()) {
        ++sizes[label];
    }
    using testing::_;
    using testing::Pair;
    EXPECT_THAT(sizes, testing::ElementsAre(Pair(0, 27), Pair(_, 1), Pair(_, 1), Pair(_, 11)));
}

TEST_P(Search, CanBeCancelled) {
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(detect::find_matches(device(), brackets, discs, {}, {stop.get_token()}),
                 Cancelled);
}

} // namespace
} // namespace kerma::test
