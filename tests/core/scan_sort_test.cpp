#include "compute/core/scan.h"
#include "compute/core/sort.h"
#include "tests/support/devices.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace kerma {
namespace {

template <class T>
std::vector<T> random_values(std::size_t count, T highest) {
    std::mt19937_64 engine(count);
    std::vector<T> values(count);
    std::ranges::generate(values,
                          [&] { return std::uniform_int_distribution<T>(0, highest)(engine); });
    return values;
}

KERMA_DEVICE_SUITE(ScanAndSort);

TEST_P(ScanAndSort, ScanGivesTheSumsBeforeEachValue) {
    for (const std::size_t count : {0, 1, 70'001}) {
        std::vector<std::uint64_t> values = random_values(count, std::uint64_t{1} << 40);
        Buffer<std::uint64_t> buffer(device(), values);
        EXPECT_EQ(exclusive_scan(buffer), std::reduce(values.begin(), values.end()));
        std::exclusive_scan(values.begin(), values.end(), values.begin(), std::uint64_t{0});
        EXPECT_EQ(buffer.to_host(), values);
    }
}

TEST_P(ScanAndSort, SelectionListsTheFlagsThatAreSet) {
    const Buffer<std::uint8_t> flags(device(), std::vector<std::uint8_t>{0, 1, 0, 0, 7, 1});
    EXPECT_EQ(select_indices(flags).to_host(), (std::vector<std::uint32_t>{1, 4, 5}));
    EXPECT_EQ(select_indices(Buffer<std::uint8_t>(device(), 9)).size(), 0);
    EXPECT_EQ(select_indices(Buffer<std::uint8_t>(device(), 0)).size(), 0);
}

TEST_P(ScanAndSort, SortedKeysRise) {
    for (const std::size_t count : {0, 1, 20'001}) {
        std::vector<std::uint64_t> keys = random_values(count, ~std::uint64_t{0});
        Buffer<std::uint64_t> buffer(device(), keys);
        sort_keys(buffer);
        std::ranges::sort(keys);
        EXPECT_EQ(buffer.to_host(), keys);
    }
}

TEST_P(ScanAndSort, EqualKeysKeepTheirOrder) {
    const std::vector<std::uint32_t> keys = random_values(20'001, 1023U);
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
    Buffer<std::uint32_t> buffer(device(), keys);
    EXPECT_EQ(sort_with_order(buffer, 10).to_host(), order);
    EXPECT_TRUE(std::ranges::is_sorted(buffer.to_host()));
}

} // namespace
} // namespace kerma
