#include "tests/support/devices.h"

#include <cstdlib>

namespace kerma::test {

void OnEachDevice::SetUp() {
    if (GetParam() == Backend::cpu) {
        return;
    }
    device_ = choose_device(DeviceRequest::automatic);
    if (!on_gpu()) {
        ASSERT_EQ(std::getenv("REQUIRE_GPU"), nullptr) << survey_gpus().why_none();
        GTEST_SKIP() << survey_gpus().why_none();
    }
}

std::string backend_name(const testing::TestParamInfo<Backend>& info) {
    return info.param == Backend::cpu ? "cpu" : "cuda";
}

} // namespace kerma::test
