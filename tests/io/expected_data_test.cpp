// Holds the readers to the figures that come with the outside CT data, in expected.json.
#include "tests/io/real_data.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace kerma::test {
namespace {

using Json = nlohmann::json;

Json expectations() {
    return Json::parse(file_text(data_path("ct/expected.json")));
}

void expect_values(const Volume& volume, const Json& expected) {
    const auto [least, most] = std::ranges::minmax(volume.values);
    const double min = expected.value("min_without_padding", expected["min"].get<double>());
    const double max = expected["max"];
    if (!expected.contains("size")) { // resampled: interpolation may narrow the range
        EXPECT_GE(least, min);
        EXPECT_LE(most, max);
        EXPECT_GT(most - least, 0.9 * (max - min));
        return;
    }
    const IVec3& size = volume.grid.size;
    EXPECT_EQ(Json({size.x, size.y, size.z}), expected["size"]);
    EXPECT_NEAR(least, min, 1e-5 * max);
    EXPECT_NEAR(most, max, 1e-5 * max);
    if (expected.contains("mean")) {
        const double mean = expected["mean"];
        const double sum = std::accumulate(volume.values.begin(), volume.values.end(), 0.0);
        EXPECT_NEAR(sum / static_cast<double>(volume.values.size()), mean, 1e-6 * std::abs(mean));
    }
}

TEST(ExpectedData, EveryVolumeMeetsItsEntry) {
    KERMA_NEED_DATA("ct/expected.json");
    const Json all = expectations();
    int volumes = 0;
    testing::internal::CaptureStderr();
    for (const auto& [name, expected] : all.items()) {
        if (!expected.contains("max")) {
            continue;
        }
        SCOPED_TRACE(name);
        ++volumes;
        const Volume volume = read_ct_data(name);
        EXPECT_EQ(volume.grid.axes, DMat3{1});
        expect_values(volume, expected);
        for (const Json& probe : expected.value("probes", Json::array())) {
            const Json& at = probe["at_mm"];
            const DVec3 point{at[0].get<double>(), at[1].get<double>(), at[2].get<double>()};
            EXPECT_NEAR(volume.value_at(point).value_or(1e9), probe["value"].get<double>(),
                        probe["tolerance"].get<double>())
                << at;
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_GE(volumes, 37);
}

} // namespace
} // namespace kerma::test
