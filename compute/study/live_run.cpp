#include "compute/study/live_run.h"

#include "compute/core/stopwatch.h"
#include "compute/study/kept_result.h"
#include "compute/study/report.h"
#include "compute/study/reused_simulation.h"
#include "compute/study/time_limit.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace kerma {
namespace {

/// In seconds. A CPU shares its cores with the drawing, so it shows fewer pictures.
struct Pace {
    double first_picture;
    double slice; ///< between looks for a new scene
    double between_pictures;
};
constexpr Pace gpu_pace{0.002, 0.003, 0.03};
constexpr Pace cpu_pace{0.05, 0.015, 0.4};
constexpr double between_reports_s = 0.25;
constexpr double between_fractions_s = 0.1; ///< of a set-up
constexpr double drag_s = 0.5;              ///< scenes that follow each other so closely are a drag
constexpr double patience_s = 1;            ///< for a first picture that is no longer wanted

bool same_files(const Scene& a, const Scene& b) {
    return a.phantom == b.phantom && a.structures.file == b.structures.file;
}

} // namespace

class LiveRun::Worker {
public:
    Worker(Device device, std::function<void()> on_update)
        : on_update_(std::move(on_update)), wanted_device_(device),
          thread_([this](const std::stop_token& quit) { work(quit); }) {}

    ~Worker() { cancel(/*abandon=*/true); }

    std::uint64_t submit(Scene scene, std::filesystem::path kept) {
        const std::scoped_lock lock(mutex_);
        if (!same_files(scene, newest_)) {
            load_stop_.request_stop();
        }
        newest_ = std::move(scene);
        kept_ = std::move(kept);
        waiting_ = true;
        cancelled_ = false;
        wake_.notify_one();
        return ++revision_;
    }

    void set_device(Device device) {
        const std::scoped_lock lock(mutex_);
        wanted_device_ = device;
    }

    void set_paused(bool paused) {
        const std::scoped_lock lock(mutex_);
        paused_ = paused;
        wake_.notify_one();
    }

    void want_figures(bool wanted) { figures_wanted_ = wanted; }

    void cancel(bool abandon) {
        const std::scoped_lock lock(mutex_);
        if (abandon) {
            abandoned_.request_stop();
        }
        load_stop_.request_stop();
        cancelled_ = true;
        wake_.notify_one();
    }

    LiveUpdate latest() {
        const std::scoped_lock lock(mutex_);
        told_ = false;
        wake_.notify_one();
        return published_;
    }

private:
    /// What the other threads had asked for when the worker last looked.
    struct Orders {
        std::optional<Scene> scene;
        std::filesystem::path kept;
        Device device;
        std::stop_token load_stop;
        bool paused = false;
        bool cancelled = false;
        bool forget = false; ///< the results so far
    };

    void work(const std::stop_token& quit) {
        for (Orders orders = next_orders(quit); !quit.stop_requested();
             orders = next_orders(quit)) {
            try {
                if (orders.scene) {
                    start(*orders.scene, orders);
                } else if (running_) {
                    carry_on(orders);
                }
            } catch (const Cancelled&) {
                end(LiveState::idle);
            } catch (const std::exception& error) {
                fail(Failure(error));
            }
        }
        simulation_ =
            ReusedSimulation(/*edits=*/true); // its memory is freed in this thread's stream
    }

    Orders next_orders(const std::stop_token& quit) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, quit, [this] {
            return waiting_ ||
                   (running_ && (cancelled_ || !paused_ || shown_.state != LiveState::paused));
        });
        Orders orders{.device = wanted_device_, .paused = paused_, .cancelled = cancelled_};
        if (std::exchange(waiting_, false)) {
            if (abandoned_.stop_requested()) {
                orders.forget = true;
                abandoned_ = {};
            }
            load_stop_ = {};
            if (cancelled_) {
                load_stop_.request_stop();
            }
            picturing_ = {.stop = abandoned_.get_token()};
            orders.scene = newest_;
            orders.kept = kept_;
            orders.load_stop = load_stop_.get_token();
            shown_.revision = revision_;
        }
        return orders;
    }

    void start(const Scene& scene, const Orders& orders) {
        running_ = false;
        shown_.failure = {};
        if (orders.forget) {
            shown_ = {.revision = shown_.revision};
        }
        since_report_ = {};
        std::mutex reporting; // readers report from the pool's threads
        // Quick edits, as in a drag, go from one picture to the next without a word.
        bool is_news = !shown_.loaded;
        const Progress progress{orders.load_stop, [&](double fraction) {
                                    const std::scoped_lock lock(reporting);
                                    if (std::exchange(is_news, false) ||
                                        since_report_.seconds() > between_fractions_s) {
                                        shown_.load_fraction = fraction;
                                        since_report_ = {};
                                        publish(LiveState::loading);
                                    }
                                }};
        progress.report(0);
        std::shared_ptr<LoadedScene> loaded = simulation_.prepare(scene, orders.device, progress);
        const std::optional<KeptResult> kept =
            orders.kept.empty() ? std::nullopt : read_kept(orders, loaded, progress);
        if (!start_within_time_limit(*simulation_, *loaded, progress)) {
            shown_ = {
                .revision = shown_.revision, .result_revision = shown_.revision, .loaded = loaded};
            publish(LiveState::idle);
            return;
        }
        running_ = true;
        const Stopwatch waited;
        do {
            if (orders.load_stop.stop_requested() ||
                (waited.seconds() > patience_s && is_overtaken())) { // a batch can be very long
                throw Cancelled{};
            }
            simulation_->advance_for(pace().first_picture);
        } while (simulation_->covered_histories() == 0 && !simulation_->status().complete);
        if (simulation_->status().complete) {
            simulation_->stop();
        }
        take_picture();
        shown_.study_inputs = {};
        simulation_->add_inputs(shown_.study_inputs);
        const bool ended = kept && show_kept(*kept, *loaded);
        shown_.loaded = loaded;
        shown_.result_revision = shown_.revision;
        if (ended) {
            end(LiveState::finished);
        } else {
            report(simulation_->status().complete, orders.paused);
        }
        if (simulation_.device().is_cuda() && std::exchange(since_start_, {}).seconds() < drag_s) {
            leave_gpu_to_drawing();
        }
    }

    /// A GPU takes turns between kernels and OpenGL, so in a drag each view would wait for a
    /// launch. This rests until the picture has been taken and drawn, or the next scene has come.
    void leave_gpu_to_drawing() {
        using namespace std::chrono_literals;
        std::unique_lock lock(mutex_);
        wake_.wait_for(lock, 200ms, [this] { return waiting_ || cancelled_ || !told_; });
        wake_.wait_for(lock, 40ms, [this] { return waiting_ || cancelled_; });
    }

    /// Loads the scene again if the kept run had other structures.
    std::optional<KeptResult> read_kept(const Orders& orders, std::shared_ptr<LoadedScene>& loaded,
                                        const Progress& progress) try {
        KeptResult kept = read_kept_result(orders.kept, simulation_.device());
        if (const std::optional<Scene> earlier = kept.scene_of_run(orders.scene.value(), *loaded)) {
            loaded = simulation_.prepare(*earlier, orders.device, progress);
        }
        return kept;
    } catch (const InputError& error) {
        loaded->warnings.push_back(fmt::format("The result is computed again: {}.", error.what()));
        return std::nullopt;
    }

    /// Returns whether there is nothing more to compute.
    bool show_kept(const KeptResult& kept, const LoadedScene& loaded) {
        if (!kept.is_of(loaded, shown_.study_inputs)) {
            return false;
        }
        if (kept.ended || kept.covered_histories > shown_.covered_histories) {
            shown_.result = kept.completed_by(shown_.result);
            shown_.covered_histories = kept.covered_histories;
            shown_.status = kept.status;
            shown_.is_kept = true;
        }
        return kept.ended;
    }

    const Pace& pace() const { return simulation_.device().is_cuda() ? gpu_pace : cpu_pace; }

    bool is_overtaken() {
        const std::scoped_lock lock(mutex_);
        return waiting_;
    }

    void carry_on(const Orders& orders) {
        picturing_.report(0);
        const LiveState before = shown_.state;
        if (!orders.cancelled && !orders.paused) {
            simulation_->advance_for(pace().slice);
        }
        const bool over = orders.cancelled || simulation_->status().complete;
        if (over) {
            simulation_->stop();
        }
        const bool further = simulation_->covered_histories() > shown_.covered_histories;
        const bool picture =
            (over && (further || !shown_.is_kept)) ||
            (further && (orders.paused || since_picture_.seconds() > pace().between_pictures));
        if (picture) {
            take_picture();
        }
        if (picture || over || orders.paused || before != LiveState::running ||
            since_report_.seconds() > between_reports_s) {
            report(over, orders.paused);
        }
    }

    void take_picture() {
        shown_.result = simulation_->snapshot(picturing_);
        shown_.covered_histories = simulation_->covered_histories();
        shown_.is_kept = false;
        shown_.figures = nullptr;
        if (figures_wanted_) {
            StudyReport report{{{"histories", shown_.covered_histories}}};
            simulation_->describe(shown_.result, report);
            shown_.figures = std::make_shared<const Figures>(figures_in(report.fields));
        }
        since_picture_ = {};
    }

    void report(bool over, bool paused) {
        if (!over || !shown_.is_kept) {
            shown_.status = simulation_->status();
        }
        since_report_ = {};
        if (over) {
            end(LiveState::finished);
        } else {
            publish(paused ? LiveState::paused : LiveState::running);
        }
    }

    void end(LiveState state) {
        running_ = false;
        publish(state);
    }

    void fail(Failure failure) {
        if (failure.of_gpu) {
            simulation_.drop(); // its buffers may be half made, and their room is wanted
        }
        shown_.failure = std::move(failure);
        end(LiveState::failed);
    }

    void publish(LiveState state) {
        shown_.state = state;
        LiveUpdate replaced = shown_; // the old picture is freed outside the lock
        std::unique_lock lock(mutex_);
        std::swap(published_, replaced);
        if (!std::exchange(told_, true)) {
            lock.unlock();
            on_update_();
        }
    }

    const std::function<void()> on_update_;

    std::atomic<bool> figures_wanted_ = false;

    // Shared between the threads, under the mutex.
    std::mutex mutex_;
    std::condition_variable_any wake_;
    Scene newest_;
    std::filesystem::path kept_;
    Device wanted_device_;
    std::uint64_t revision_ = 0;
    std::stop_source load_stop_, abandoned_;
    bool waiting_ = false, paused_ = false, cancelled_ = false, told_ = false;
    LiveUpdate published_;

    // The worker's own.
    ReusedSimulation simulation_{/*edits=*/true};
    bool running_ = false;
    Progress picturing_; ///< cancelled if the run is abandoned
    LiveUpdate shown_;
    Stopwatch since_picture_, since_report_;
    Stopwatch since_start_;

    std::jthread thread_; // last, so that it is joined first
};

LiveRun::LiveRun(Device device, std::function<void()> on_update)
    : worker_(std::make_unique<Worker>(device, std::move(on_update))) {}

LiveRun::~LiveRun() = default;

std::uint64_t LiveRun::submit(Scene scene, std::filesystem::path kept) {
    return worker_->submit(std::move(scene), std::move(kept));
}
void LiveRun::set_device(Device device) {
    worker_->set_device(device);
}
void LiveRun::set_paused(bool paused) {
    worker_->set_paused(paused);
}
void LiveRun::want_figures(bool wanted) {
    worker_->want_figures(wanted);
}
void LiveRun::cancel() {
    worker_->cancel(/*abandon=*/false);
}
void LiveRun::abandon() {
    worker_->cancel(/*abandon=*/true);
}
LiveUpdate LiveRun::latest() {
    return worker_->latest();
}

} // namespace kerma
