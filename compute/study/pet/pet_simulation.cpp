#include "compute/study/pet/pet_simulation.h"

#include "compute/core/stopwatch.h"
#include "compute/io/pet/phase_space_file.h"
#include "compute/io/pet/stir_file.h"
#include "compute/pet/imager.h"
#include "compute/pet/nema.h"
#include "compute/pet/true_activity.h"
#include "compute/pet/working_grid.h"
#include "compute/scene/checks.h"
#include "compute/study/activity_map.h"
#include "compute/study/file_stamp.h"
#include "compute/study/memory_need.h"
#include "compute/study/pet/bore_check.h"
#include "compute/study/pet/list_output.h"
#include "compute/study/pet/pet_report.h"
#include "compute/study/report.h"
#include "compute/study/run_identity.h"

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// Without what only the image depends on.
pet::Problem scan_part(pet::Problem problem) {
    ReconstructionSettings& image = problem.scene.pet.reconstruction;
    image = {.enabled = image.enabled, .max_events = image.max_events};
    problem.scene.grid = {};
    return problem;
}

/// Without what the true activity does not depend on.
pet::Problem activity_part(pet::Problem problem) {
    problem.scene.run = {};
    problem.scene.pet = {.scanner = problem.scene.pet.scanner};
    return problem;
}

class PetSimulation final : public Simulation {
public:
    PetSimulation(Device device, Team team) : apparatus_(device), team_(std::move(team)) {}

    bool start(LoadedScene& loaded, const Progress& progress) override {
        // A scan that is still whole is kept when only the image's settings change.
        std::unique_ptr<pet::Examination> last = std::move(scan_);
        const bool whole = last && (!stopped_ || last->status().complete);
        pet::Problem problem{enabled_part(loaded.scene), loaded.phantom};
        if (problem.scene.sources.empty()) {
            return false;
        }
        read_source_files(problem, loaded.warnings, progress);
        check_pet_settings(problem.scene); // maps have only now given their activity
        grid_ = problem.image_grid();
        check_bore(problem, loaded);
        if (!problem.scene.regions.empty() || !problem.scene.detectors.empty()) {
            loaded.warnings.emplace_back("Regions and detectors have no effect in a PET study.");
        }
        if (!whole || problem == problem_ || scan_part(problem) != scan_part(problem_)) {
            last.reset();
            apparatus_.update(problem, progress);
            check_memory(problem);
            last = std::make_unique<pet::Examination>(apparatus_, problem, pet::ListSinks{}, team_);
            stopped_ = false;
        }
        if (activity_part(problem) != activity_part(problem_)) {
            truth_.reset();
        }
        problem_ = std::move(problem);
        cancelling_ = progress;
        scan_ = std::move(last);
        image_ = {};
        activity_.reset();
        next_image_s_ = apparatus_.device().is_cuda() ? 0.02 : 0.5;
        return true;
    }

    void stream_into(const fs::path& folder, Start start) override {
        lists_ = std::make_unique<ListOutput>(apparatus_, problem_, folder, start);
        scan_.reset(); // there may not be room for the sinograms of both
        scan_ = std::make_unique<pet::Examination>(apparatus_, problem_, lists_->sinks(), team_);
    }

    void advance_for(double seconds) override { scan_->advance_for(seconds); }

    void stop() override {
        scan_->stop();
        stopped_ = true;
        if (const NemaTest test = problem_.scene.pet.output.nema;
            lists_ && test != NemaTest::none && scan_->status().complete) {
            measure_nema(test);
        }
    }

    SharedWork& shared_work() override { return scan_->tracking(); }

    void persist(Archive& archive) override {
        archive(*scan_);
        if (lists_) {
            archive(*lists_);
        }
    }

    void add_inputs(Checksum& inputs) const override {
        for (const auto& [name, map] : problem_.maps) {
            add_grid(inputs, map->grid);
            inputs.add(map->values);
        }
        if (problem_.phase_space) {
            inputs.add(*problem_.phase_space);
        }
    }

    RunStatus status() const override { return scan_->status(); }
    std::uint64_t covered_histories() const override { return scan_->status().histories; }

    Snapshot snapshot(const Progress& progress) override {
        PetResult result = scan_->result();
        result.grid = grid_;
        Quantities volumes;
        if (problem_.scene.pet.reconstruction.enabled) {
            follow_image(progress);
            result.image = image_;
            volumes = {activity_, truth_};
            std::erase(volumes, nullptr);
        }
        return {.volumes = std::move(volumes),
                .pet = std::make_shared<const PetResult>(std::move(result))};
    }

    void describe(const Snapshot& snapshot, StudyReport& report) const override {
        describe_pet(*snapshot.pet, report);
        if (nema_) {
            describe_nema({*nema_}, report);
        } else if (nema_cancelled_) {
            report.warnings.emplace_back("The NEMA test was interrupted, and is left out.");
        }
    }

    void write_files(const Snapshot& /*snapshot*/, const fs::path& folder) const override {
        if (lists_) {
            lists_->finish();
        }
        const pet::Recorder& recorder = scan_->beds().front().recorder();
        using enum pet::SinogramPart;
        for (const auto& [part, name] : {std::pair{prompts, "prompts.hs"},
                                         {scatters, "scatters.hs"},
                                         {delayeds, "delayeds.hs"}}) {
            if (recorder.shape().kind != SinogramKind::none) {
                write_stir_sinogram(recorder.shape(), recorder.sinogram(part), folder / name);
            }
        }
    }

private:
    void check_memory(const pet::Problem& problem) {
        const PetSettings& pet = problem.scene.pet;
        const SinogramShape sinogram =
            pet::sinogram_shape(apparatus_.gantry(), pet.output.sinogram);
        const std::size_t voxels = pet.reconstruction.enabled ? grid_.voxel_count() : 0;
        const double working = static_cast<double>(pet::WorkingGrid(problem).grid.voxel_count()) /
                               static_cast<double>(grid_.voxel_count());
        held_bytes_ = require_pet_memory(voxels, std::max(working, 1.0), sinogram.bins(),
                                         apparatus_.device(), held_bytes_);
    }

    void measure_nema(NemaTest test) {
        try {
            nema_ = pet::measure_nema(apparatus_.device(), problem_.scene, test, 1, cancelling_);
        } catch (const Cancelled&) { // the scan is whole, and worth its files
            nema_cancelled_ = true;
        }
    }

    void read_source_files(pet::Problem& problem, Warnings& warnings, const Progress& progress) {
        for (Source& source : problem.scene.sources) {
            const fs::path& file = source.shape.file;
            if (source.type == SourceType::map) {
                problem.maps[source.name] =
                    read_activity_map(source, problem.phantom.get(), warnings, progress);
                complete_activity(source, *problem.maps[source.name]);
            } else if (source.type == SourceType::phase_space) {
                const std::pair wanted{FileStamp(file), source.tracer};
                if (!phase_space_ || wanted != phase_space_read_) {
                    phase_space_ = std::make_shared<const pet::PhaseSpace>(
                        read_phase_space(file, source.tracer));
                    phase_space_read_ = wanted;
                }
                problem.phase_space = phase_space_;
            }
        }
    }

    /// All 0 for an image that had no events.
    std::shared_ptr<const Quantity> activity_of(const PetImage& image) const {
        const auto named = [](const Volume& volume) {
            return std::make_shared<const Quantity>(
                Quantity::of(quantity_key::activity, "Image", volume));
        };
        return image.activity ? named(*image.activity)
                              : named({grid_, std::vector<float>(grid_.voxel_count()), "kBq/mL"});
    }

    /// During a scan images take a quarter of the time at most, and each has a tenth more events.
    void follow_image(const Progress& progress) {
        const double now_s = scan_->status().seconds;
        const std::size_t events = scan_->events();
        if (!stopped_ && (now_s < next_image_s_ || events <= image_.events + image_.events / 10)) {
            return;
        }
        if (!truth_ && !problem_.phase_space) {
            truth_ = std::make_shared<const Quantity>(
                Quantity::of(quantity_key::true_activity, "True activity",
                             pet::true_activity(problem_, apparatus_.patient().matter(), grid_)));
        }
        const Stopwatch watch;
        image_ = imager_.reconstruct(apparatus_, problem_, *scan_, progress);
        activity_ = image_.activity || stopped_ ? activity_of(image_) : nullptr;
        next_image_s_ = now_s + 3 * watch.seconds();
    }

    pet::Apparatus apparatus_;
    Team team_;
    pet::Problem problem_;
    std::shared_ptr<const pet::PhaseSpace> phase_space_;
    std::pair<FileStamp, Tracer> phase_space_read_;
    std::unique_ptr<ListOutput> lists_;
    std::unique_ptr<pet::Examination> scan_;
    bool stopped_ = false;
    double held_bytes_ = 0; ///< by the scan and the image, as estimated
    Grid grid_;
    pet::Imager imager_;
    PetImage image_;
    double next_image_s_ = 0;
    std::shared_ptr<const Quantity> activity_; ///< of `image_`
    std::shared_ptr<const Quantity> truth_;    ///< null for a phase space
    std::optional<NemaResult> nema_;
    Progress cancelling_; ///< for the NEMA test of a run that writes files
    bool nema_cancelled_ = false;
};

} // namespace

std::unique_ptr<Simulation> make_pet_simulation(Device device, const Team& team) {
    return std::make_unique<PetSimulation>(device, team);
}

} // namespace kerma
