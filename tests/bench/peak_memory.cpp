#include "tests/bench/benchmarks.h"

#include "compute/core/cuda_check.h"

#include <malloc.h>

#include <fstream>

namespace kerma::test {

double peak_bytes(Device device) {
    if (device.is_cuda()) {
        cudaMemPool_t pool = nullptr;
        std::uint64_t peak = 0;
        std::uint64_t zero = 0;
        synchronize(device);
        check(cudaDeviceGetDefaultMemPool(&pool, device.ordinal));
        check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
        check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
        return static_cast<double>(peak);
    }
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kib = 0;
    status >> kib;
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
    return 1024 * kib;
}

} // namespace kerma::test
