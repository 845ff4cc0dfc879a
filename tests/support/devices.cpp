#include "tests/support/devices.h"

#include <cstdlib>

namespace kerma::test {

void OnEachDevice::SetUp() {
    if (GetParam() == Backend::cpu) {
        return;
    }
    device_ = survey_gpus().first_usable().value_or(Device{});
    if (!on_gpu()) {
        ASSERT_EQ(std::getenv("REQUIRE_GPU"), nullptr) << survey_gpus().why_none();
        GTEST_SKIP() << survey_gpus().why_none();
    }
}

bool OnEachDevice::in_full() const {
    return on_gpu() && std::getenv("KERMA_SHORT_TESTS") == nullptr;
}

std::string backend_name(const testing::TestParamInfo<Backend>& info) {
    return info.param == Backend::cpu ? "cpu" : "cuda";
}

} // namespace kerma::test
