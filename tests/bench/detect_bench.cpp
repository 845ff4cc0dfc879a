// The all-angle search of W1, beside one angle of OpenCV's where that is linked.
#include "tests/bench/benchmarks.h"

#include "compute/core/stopwatch.h"
#include "compute/core/threads.h"
#include "tests/problems/pictures.h"

#ifdef WITH_OPENCV
#include <opencv2/imgproc.hpp>
#endif

#include <algorithm>
#include <ctime>

namespace kerma::test {
namespace {

/// The median of 11. Processor time leaves out other programs, and suits one thread.
double milliseconds(bool processor_time, const std::function<void()>& work) {
    std::array<double, 11> times{};
    for (double& time : times) {
        const Stopwatch watch;
        const std::clock_t start = std::clock();
        work();
        time = processor_time ? static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC
                              : watch.seconds();
    }
    std::ranges::sort(times);
    return 1000 * times[times.size() / 2];
}

void bench_kerma(const DetectionCase& w1, Device device) {
    detect::Detection found;
    const double ms = milliseconds(!device.is_cuda() && thread_count() == 1, [&] {
        found = detect::find_matches(device, w1.image, w1.pattern, {});
    });
    const Accuracy accuracy = accuracy_of(found.matches, w1.objects);
    fmt::print("Kerma, all angles, on {}: {:.2f} ms; {} of 16, {} extras, {:.3f} px and {:.3f} "
               "degrees rms\n",
               describe(device), ms, accuracy.found, accuracy.extras, accuracy.rms_px,
               accuracy.rms_deg);
}

#ifdef WITH_OPENCV
void bench_opencv(const DetectionCase& w1) {
    const auto in_8_bits = [](const Image& image) {
        cv::Mat bytes;
        cv::Mat(image.values).reshape(1, image.size.y).convertTo(bytes, CV_8U);
        return bytes;
    };
    const cv::Mat image = in_8_bits(w1.image);
    const cv::Mat pattern = in_8_bits(w1.pattern);
    cv::Mat scores;
    cv::setNumThreads(1);
    fmt::print("OpenCV {} matchTemplate, one angle, on one thread: {:.2f} ms\n", CV_VERSION,
               milliseconds(
                   true, [&] { cv::matchTemplate(image, pattern, scores, cv::TM_CCOEFF_NORMED); }));
}
#endif

} // namespace

void bench_detect(const Setting& setting) {
    const DetectionCase w1 = detection_w1();
    for (const Device device : setting.devices()) {
        bench_kerma(w1, device);
    }
    const ThreadLimit one_core(1);
    bench_kerma(w1, Device{});
#ifdef WITH_OPENCV
    bench_opencv(w1);
#endif
}

} // namespace kerma::test
