// Runs, and what they have found. kerma/_run.py and kerma/_result.py are their face.
#include "app/python/long_call.h"
#include "app/python/values.h"

#include "compute/commands/run.h"
#include "compute/io/image/image_file.h"
#include "compute/study/dose/detector_files.h"
#include "compute/study/neutron/neutron_output.h"
#include "compute/study/quantity_files.h"
#include "compute/study/result_preview.h"
#include "compute/study/study_runner.h"

namespace kerma::python {
namespace {

using commands::RunReport;
using Volumes = std::vector<std::pair<std::string, std::shared_ptr<PyVolume>>>;

Volumes volumes_of(const RunReport& ended) {
    Volumes volumes;
    for (const auto& quantity : ended.result.volumes) {
        volumes.emplace_back(quantity->key,
                             PyVolume::of(quantity, dicom_identity_of(*ended.loaded)));
    }
    return volumes;
}

/// Under the stems of their files. A single radiograph is an Image, and a stack a Volume.
Anything images_of(const RunReport& ended) {
    nb::dict images;
    for (std::size_t i = 0; ended.result.dose && i < ended.result.dose->detectors.size(); ++i) {
        const DetectorReading& detector = ended.result.dose->detectors[i];
        for_each_volume_of(detector, [&](std::string_view kind, const Volume& volume) {
            images[fmt::format("{}-{}", kind, detector.name).c_str()] =
                detector.projections ? nb::cast(PyVolume::of(std::string(kind), volume))
                                     : nb::cast(PyImage(image_of(volume)));
        });
    }
    return Anything(images);
}

void bind_results(nb::module_& module) {
    nb::class_<RunStatus>(module, "Status", "How far a run has come.")
        .def_ro("histories", &RunStatus::histories)
        .def_ro("seconds", &RunStatus::seconds, "Of transport alone.")
        .def_ro("fraction", &RunStatus::fraction, "Of the way to the nearest of the run's limits.")
        .def_ro("uncertainty_percent", &RunStatus::uncertainty_percent,
                "Known where it is a limit, or once a result has been taken.")
        .def_ro("complete", &RunStatus::complete)
        .def("__repr__", [](const RunStatus& status) {
            return fmt::format("<{:.0f} %: {} histories in {:.3g} s>", 100 * status.fraction,
                               status.histories, status.seconds);
        });
    nb::class_<RunReport>(module, "_Ended")
        .def("report", [](const RunReport& ended) { return publish(ended.report); })
        .def("volumes", volumes_of)
        .def("images", images_of)
        .def("tables",
             [](const RunReport& ended) {
                 return ended.result.neutron ? neutron_tables(*ended.result.neutron)
                                             : std::map<std::string, std::string>{};
             })
        .def("write_preview", [](const RunReport& ended, const FileName& file) {
            if (!ended.result.empty()) {
                write_result_preview(ended.result, *ended.loaded, file_of(file));
            }
            return !ended.result.empty();
        });
}

/// As `kerma-cli run`: an interrupted run saves its checkpoint and its files before it raises.
RunReport run_whole(const Scene& scene, const std::string& device, const FileName& folder,
                    const FileName& scene_file, bool volumes, bool resume, bool overwrite,
                    const Anything& on_status) {
    const std::vector<Device> devices = devices_of(device);
    Interruption interruption;
    RunOptions options{.folder = file_of(folder),
                       .scene_file = file_of(scene_file),
                       .foreign_files = foreign_files(overwrite),
                       .writes_volumes = volumes,
                       .checkpoint_seconds = default_checkpoint_seconds,
                       .resume = resume};
    options.keep_going = [&](const RunStatus& status) {
        interruption.call([&] { on_status(RunStatus(status)); });
        return !interruption.happened();
    };
    options.say = [&](const std::string& sentence) {
        interruption.call([&] { warn({sentence}); });
    };
    RunReport ended = long_call(
        [&](const Progress& progress) {
            options.loading = progress;
            return commands::run(scene, devices, options);
        },
        interruption);
    if (ended.failure) {
        std::rethrow_exception(ended.failure);
    }
    return ended;
}

} // namespace

void bind_runs(nb::module_& module) {
    bind_results(module);
    module.def("_run_whole", run_whole, "scene"_a, "device"_a, "folder"_a.none(),
               "scene_file"_a.none(), "volumes"_a, "resume"_a, "overwrite"_a, "on_status"_a);
    module.def("_count_devices", [](const std::string& words) { return devices_of(words).size(); });
    nb::class_<StudyRunner>(module, "_Runner")
        .def("__init__",
             [](StudyRunner* self, const std::string& device) {
                 new (self) StudyRunner(device_of(device));
             })
        .def("start",
             [](StudyRunner& runner, const Scene& scene) {
                 return long_call([&](const Progress& progress) {
                     runner.start(scene, progress);
                     return runner.status();
                 });
             })
        .def(
            "advance_for",
            [](StudyRunner& runner, double seconds) {
                runner.advance_for(seconds);
                return runner.status();
            },
            nb::call_guard<nb::gil_scoped_release>())
        .def("status", &StudyRunner::status)
        .def("result", [](StudyRunner& runner, bool finish) {
            return long_call([&](const Progress& progress) {
                return commands::save_and_report(finish ? runner.finish(progress)
                                                        : runner.outcome(progress));
            });
        });
}

} // namespace kerma::python
