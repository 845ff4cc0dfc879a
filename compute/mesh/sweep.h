// Runs a round's kernels. Most have work for few vertices, whose fans have left a CPU's cache.
#pragma once

#include "compute/core/avx2.h"
#include "compute/core/launch.h"

#include <array>

namespace kerma::mesh {

/// `screen(v)` does what is quick, and says whether `body(v)` must follow. Before that a CPU calls
/// `fetch(v)`, to ask for the memory, and later `fetch_more(v)` if there is one.
template <class Body>
concept ScreenedBody = requires(const Body& body) { body.screen(0U); };

template <class Body>
struct ScreenAndRun {
    Body body;

    KERMA_HD void operator()(std::uint32_t v) const {
        if (body.screen(v)) {
            body(v);
        }
    }
};

/// Lists the vertices that pass the screen, which takes no branch and shows what comes next.
template <class Body>
KERMA_ALSO_FOR_AVX2 [[gnu::flatten]] void sweep_range(std::uint32_t begin, std::uint32_t end,
                                                      const Body& shared) {
    const Body body = shared; // NOLINT(performance-unnecessary-copy-initialization): unaliased
    if constexpr (ScreenedBody<Body>) {
        constexpr std::uint32_t ahead = 12;
        std::array<std::uint32_t, 1024> listed;
        while (begin < end) {
            std::uint32_t count = 0;
            for (; begin < end && count < listed.size(); ++begin) {
                listed[count] = begin;
                count += static_cast<std::uint32_t>(body.screen(begin));
            }
            for (std::uint32_t i = 0; i < count + ahead; ++i) {
                if (i < count) {
                    body.fetch(listed[i]);
                }
                if constexpr (requires { body.fetch_more(0U); }) {
                    if (i - ahead / 2 < count) {
                        body.fetch_more(listed[i - ahead / 2]);
                    }
                }
                if (i >= ahead) {
                    body(listed[i - ahead]);
                }
            }
        }
    } else {
        for (std::uint32_t v = begin; v < end; ++v) {
            body(v);
        }
    }
}

/// As `launch`.
template <class Body>
void sweep(Device device, std::uint32_t count, const Body& body) {
    if (!device.is_cuda()) {
        parallel_ranges(count, [&body](std::size_t begin, std::size_t end) {
            sweep_range(static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), body);
        });
    } else if constexpr (ScreenedBody<Body>) {
        launch_on_gpu(device, count, ScreenAndRun<Body>{body});
    } else {
        launch_on_gpu(device, count, body);
    }
}

} // namespace kerma::mesh
