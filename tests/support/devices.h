#pragma once

#include "compute/core/device.h"

#include <gtest/gtest.h>

namespace kerma::test {

/// Runs each test on the CPU and on a GPU. With no GPU the second is skipped, unless REQUIRE_GPU
/// is set.
class OnEachDevice : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override;

    Device device() const { return device_; }
    bool on_gpu() const { return device_.is_cuda(); }
    /// A GPU runs many more histories, unless KERMA_SHORT_TESTS gives it the CPU's.
    bool in_full() const;

private:
    Device device_;
};

std::string backend_name(const testing::TestParamInfo<Backend>& info);

} // namespace kerma::test

/// Declares a suite whose TEST_Ps run on each device.
#define KERMA_DEVICE_SUITE(Suite)                                                                  \
    class Suite /* NOLINT(bugprone-macro-parentheses) */ : public kerma::test::OnEachDevice {};    \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(kerma::Backend::cpu, kerma::Backend::cuda),  \
                             kerma::test::backend_name)
