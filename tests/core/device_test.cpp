#include "compute/core/buffer.h"
#include "compute/core/failure.h"
#include "tests/support/devices.h"
#include "tests/support/matchers.h"

namespace kerma {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Devices, ExplainsWhyNoGpuCanBeUsed) {
    EXPECT_THAT(GpuSurvey{}.why_none(), HasSubstr("no NVIDIA driver"));
    EXPECT_THAT((GpuSurvey{12040, "insufficient"}.why_none()),
                AllOf(HasSubstr("driver is too old"), HasSubstr("12.4"), HasSubstr("580")));
    const GpuSurvey pascal{13000, "", {{{Backend::cuda, 0}, "GTX 1080", 61}}};
    EXPECT_FALSE(pascal.first_usable());
    EXPECT_THAT(pascal.why_none(),
                AllOf(HasSubstr("GTX 1080 is too old"), HasSubstr("6.1"), HasSubstr("Turing")));
}

TEST(Devices, TakesTheFirstCardFromTuringOn) {
    const GpuSurvey mixed{
        13000, "", {{{Backend::cuda, 0}, "V100", 70}, {{Backend::cuda, 1}, "T4", 75}}};
    EXPECT_EQ(mixed.first_usable(), (Device{Backend::cuda, 1}));
}

KERMA_DEVICE_SUITE(Buffers);

TEST_P(Buffers, HoldWhatWasWrittenAndStartAsZeros) {
    const std::vector<int> values{3, 1, 4, 1, 5};
    Buffer<int> buffer(device(), values);
    EXPECT_EQ(buffer.to_host(), values);
    EXPECT_EQ(buffer.read(2), 4);
    EXPECT_EQ(buffer.part(1, 3).to_host(), (std::vector{1, 4, 1}));
    buffer.zero();
    EXPECT_EQ(buffer.to_host(), std::vector<int>(5));
    EXPECT_EQ(Buffer<int>(device(), 5).to_host(), std::vector<int>(5));
}

TEST_P(Buffers, TooLargeSaysWhichMemoryIsShortAndDoesNoHarm) {
    Failure failure;
    try {
        const Buffer<char> petabyte(device(), std::size_t{1} << 50);
    } catch (const std::exception& error) {
        failure = Failure(error);
    }
    EXPECT_THAT(failure.cause, HasSubstr(on_gpu() ? "the GPU's free memory" : "not enough memory"));
    EXPECT_EQ(failure.of_gpu, on_gpu());
    EXPECT_EQ(Buffer<int>(device(), 1).read(0), 0);
}

} // namespace
} // namespace kerma
