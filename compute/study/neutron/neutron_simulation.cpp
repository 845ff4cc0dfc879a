#include "compute/study/neutron/neutron_simulation.h"

#include "compute/core/stages.h"
#include "compute/io/files.h"
#include "compute/neutron/neutron_run.h"
#include "compute/study/matter_advice.h"
#include "compute/study/neutron/neutron_output.h"
#include "compute/study/neutron/problem_maker.h"

namespace kerma {
namespace {

/// Their names, sizes and cross sections. Their bytes as a whole hold padding.
void add_tables(Checksum& inputs, const neutron::Constituent& constituent) {
    const neutron::NuclideData& nuclide = *constituent.nuclide;
    inputs.add(fmt::format("{} {}", nuclide.name, nuclide.bytes.size()));
    const auto points = nuclide.table.points;
    for (const auto& at : std::span(nuclide.pool()(points), points.count)) {
        inputs.add(std::array{at.total, at.elastic, at.absorption, at.nu_fission, at.heating});
    }
    if (const auto& thermal = constituent.thermal) {
        inputs.add(fmt::format("{} {}", thermal->name, thermal->bytes.size()));
        const auto barns = thermal->table.inelastic.y;
        inputs.add(std::span(thermal->pool()(barns), barns.count));
    }
}

class NeutronSimulation final : public Simulation {
public:
    NeutronSimulation(Device device, Team team) : device_(device), team_(std::move(team)) {}

    bool start(LoadedScene& loaded, const Progress& progress) override {
        run_.reset();
        uncertainty_percent_.reset();
        neutron::Problem problem = maker_.make(loaded, part_of(progress, 0, 0.5));
        if (!problem.eigenvalue() && problem.scene.sources.empty()) {
            return false;
        }
        run_ = neutron::make_run(device_, std::move(problem), cache_, team_,
                                 part_of(progress, 0.5, 1));
        cache_ = run_->cache();
        if (run_->problem().has_kerma()) {
            review_matter(run_->problem().scene, run_->matter(), cache_.masses, loaded.warnings);
        }
        return true;
    }

    void advance_for(double seconds) override { run_->advance_for(seconds); }
    void stop() override { run_->stop(); }
    std::uint64_t covered_histories() const override { return run_->covered_histories(); }
    SharedWork& shared_work() override { return run_->shared_work(); }
    void persist(Archive& archive) override { run_->persist(archive); }

    void add_inputs(Checksum& inputs) const override {
        for (const Spectrum& spectrum : run_->problem().spectra) {
            inputs.add(spectrum.bins);
        }
        for (const neutron::Substance& substance : run_->problem().substances) {
            for (const neutron::Constituent& constituent : substance.constituents) {
                add_tables(inputs, constituent);
            }
        }
    }

    RunStatus status() const override {
        RunStatus status = run_->status();
        status.uncertainty_percent = uncertainty_percent_;
        return status;
    }

    Snapshot snapshot(const Progress& /*progress*/) override {
        auto result = std::make_shared<const NeutronResult>(run_->result());
        const Quantity* kerma = result->volume(quantity_key::dose);
        uncertainty_percent_ =
            (kerma != nullptr ? *kerma : *result->volumes.front()).uncertainty_percent;
        return {.volumes = result->volumes, .neutron = result};
    }

    void describe(const Snapshot& snapshot, StudyReport& report) const override {
        describe_neutrons(*snapshot.neutron, report);
    }

    void write_files(const Snapshot& snapshot, const std::filesystem::path& folder) const override {
        for (const auto& [name, table] : neutron_tables(*snapshot.neutron)) {
            write_text(folder / (name + ".csv"), table);
        }
    }

private:
    Device device_;
    Team team_;
    ProblemMaker maker_;
    neutron::Cache cache_;
    std::unique_ptr<neutron::NeutronRun> run_;
    std::optional<double> uncertainty_percent_; ///< of the last snapshot
};

} // namespace

std::unique_ptr<Simulation> make_neutron_simulation(Device device, const Team& team) {
    return std::make_unique<NeutronSimulation>(device, team);
}

} // namespace kerma
