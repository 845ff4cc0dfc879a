#include "compute/study/kept_result.h"

#include "compute/io/files.h"
#include "compute/io/scene/scene_file.h"
#include "compute/model/neutron_result.h"
#include "compute/pet/result.h"
#include "compute/study/sealed_file.h"
#include "compute/study/structures/edited_structures.h"

namespace kerma {
namespace {

/// Raise it when anything below, or a plain struct that it stores, changes; and go on reading the
/// formats before it, which tests/study/stored/ holds.
constexpr SealedFormat kept_format{"Kerma result    ", "result", 3};

/// Saves or loads the parts of a snapshot. Those that are shared are stored once.
class SnapshotArchive {
public:
    explicit SnapshotArchive(Archive& archive) : archive_(archive) {}

    template <class... Values>
    void operator()(Values&... values) {
        (pass(values), ...);
    }

private:
    template <class... Values>
    void since_format_2(Values&... values) {
        if (archive_.format() >= 2) {
            (*this)(values...);
        }
    }

    template <class T>
    void pass(T& plain) {
        archive_(plain);
    }

    template <class T>
        requires(!std::is_trivially_copyable_v<T>)
    void pass(std::vector<T>& list) {
        std::vector<char> places(list.size()); // so that a count cannot exceed the file's size
        archive_(places);
        list.resize(places.size());
        for (T& element : list) {
            pass(element);
        }
    }

    template <class T>
    void pass(std::shared_ptr<const T>& shared) {
        bool present = shared != nullptr;
        archive_(present);
        if (present && archive_.loading()) {
            shared = std::make_shared<T>();
        }
        if (present) {
            pass(const_cast<T&>(*shared)); // saving leaves it as it is
        }
    }

    void pass(Quantity& q) {
        (*this)(q.key, q.title, q.unit, q.grid, q.mean, q.sigma, q.mean_without_air, q.peak,
                q.uncertainty_percent);
    }

    void pass(MaterialDose& d) { (*this)(d.name, d.deposit); }
    void pass(StructureDose& d) { (*this)(d.name, d.deposit, d.mean_gy_per_history); }
    void pass(Fluence& f) {
        (*this)(f.per_mm2, f.energy_kev_per_mm2, f.air_kerma_gy, f.water_kerma_gy,
                f.spectrum_per_mm2);
        since_format_2(f.ambient_sv);
    }
    void pass(RegionBin& bin) {
        bool fluence = bin.fluence.has_value();
        (*this)(bin.from_mm, bin.to_mm, bin.volume_mm3, bin.deposit, fluence);
        if (fluence) {
            SplitFluence& split = bin.fluence ? *bin.fluence : bin.fluence.emplace();
            (*this)(split.total, split.primary, split.scatter);
        }
    }
    void pass(RegionDose& d) { (*this)(d.name, d.spectrum_step_kev, d.bins); }
    void pass(DetectorReading& d) {
        (*this)(d.name, d.primary_kev, d.scatter_kev, d.recorded_primary_kev,
                d.recorded_scatter_kev, d.grid, d.primary_image, d.scatter_image, d.traced,
                d.scatter_variance_kev2, d.exposure_histories, d.noise_seed);
        since_format_2(d.projections);
    }
    void pass(TracedView& v) { (*this)(v.primary, v.variance); }
    void pass(Projections& p) {
        (*this)(p.isocenter_mm, p.views, p.traced, p.flat, p.binning, p.scatter);
    }
    void pass(SourceOutput& s) {
        (*this)(s.name, s.mean_kev, s.hvl_mm_al, s.air_kerma_mgy, s.kap_gy_cm2, s.mas,
                s.ctdi_vol_mgy, s.dlp_mgy_cm, s.water_diameter_mm, s.ssde_mgy);
    }
    void pass(TissueDose& d) { (*this)(d.name, d.weight, d.coverage, d.gy); }
    void pass(PatientDose& d) {
        (*this)(d.effective_sv, d.tissues, d.glandular_gy, d.peak_skin_gy, d.peak_skin_mm);
    }
    void pass(DoseResult& d) {
        (*this)(d.photons, d.deposited_kev, d.materials, d.structures, d.regions, d.detectors);
        since_format_2(d.sources, d.patient);
    }

    void pass(PetResult& p) {
        ReconstructionSettings& used = p.image.settings;
        (*this)(p.counts, p.spectrum, p.sinogram.reach_mm, p.sinogram.counts, p.recent_lines,
                p.image.events, p.image.scanned_s, used.iterations, used.subsets, used.filter_mm);
    }

    void pass(NeutronScores& s) {
        (*this)(s.track_cm, s.thermal_track_cm, s.heating_ev, s.boron_heating_ev, s.absorption,
                s.fission, s.n_gamma, s.reactions, s.spectrum_track_cm);
    }
    /// Up to format 2 a dose was the neutrons' heating.
    void pass(NeutronDose& dose, const NeutronScores& scores) {
        if (archive_.format() >= 3) {
            (*this)(dose);
        } else {
            dose = kerma_dose(scores.heating_ev * 1e-3, scores.boron_heating_ev * 1e-3);
        }
    }
    static NeutronDose kerma_dose(const Figure& kev, const Figure& boron) {
        return {.total = kev, .boron = boron, .recoil = {kev.value - boron.value, kev.sigma}};
    }
    void pass(NeutronMaterial& m) {
        (*this)(m.name, m.scores, m.mass_g);
        pass(m.dose, m.scores);
    }
    void pass(NeutronBin& b) {
        (*this)(b.from_mm, b.to_mm, b.volume_mm3, b.mass_g, b.scores);
        pass(b.dose, b.scores);
        if (archive_.format() >= 3) {
            (*this)(b.ambient_sv);
        }
    }
    void pass(CellPower& c) {
        (*this)(c.lattice, c.within, c.depth, c.column, c.row, c.center_mm, c.fission,
                c.mean_fission);
    }
    void pass(NeutronRegion& r) { (*this)(r.name, r.spectrum_edges_ev, r.bins); }
    void pass(NeutronStructure& s) {
        if (archive_.format() >= 3) {
            (*this)(s.name, s.mass_g, s.dose);
            return;
        }
        Deposit kerma, boron;
        (*this)(s.name, kerma, boron);
        s.mass_g = kerma.mass_g;
        s.dose = kerma_dose(kerma.kev, boron.kev);
    }
    void pass(NeutronResult& n) {
        (*this)(n.groups, n.k, n.batches, n.inactive, n.settling, n.fission_sites_mm, n.strength,
                n.spectrum_edges_ev, n.reaction_names, n.leakage, n.leakage_spectrum, n.total,
                n.materials, n.regions, n.structures, n.lost, n.first_lost_mm, n.tracks);
        if (archive_.format() >= 3) {
            (*this)(n.inactive_needed, n.dominance_ratio, n.cells, n.photons, n.photon_energy_ev,
                    n.lack_photons);
        }
    }

    Archive& archive_;
};

void pass_kept(Archive& archive, KeptResult& kept) {
    Snapshot& all = kept.snapshot;
    SnapshotArchive{archive}(kept.identity, kept.study_inputs, kept.status, kept.covered_histories,
                             kept.ended, all.volumes, all.dose, all.tracks, all.pet, all.neutron);
}

} // namespace

bool KeptResult::is_of(const LoadedScene& loaded, const Checksum& inputs) const {
    RunIdentity present(loaded);
    present.version = identity.version;
    return inputs == study_inputs && !present.difference(identity);
}

std::optional<Scene> KeptResult::scene_of_run(const Scene& scene, const LoadedScene& loaded) const {
    const Scene own = parse_scene(identity.scene, "its scene", "/");
    const std::vector<StructureEdit>& edits = own.structures.edits;
    if (edits == scene.structures.edits ||
        scene_difference(deciding_edits_only(loaded.scene), deciding_edits_only(own))) {
        return std::nullopt;
    }
    Scene earlier = scene;
    earlier.structures.edits = edits;
    return earlier;
}

Snapshot KeptResult::completed_by(const Snapshot& fresh) const {
    Snapshot whole = snapshot;
    if (whole.pet && fresh.pet) {
        PetResult pet = *whole.pet;
        const ReconstructionSettings used = pet.image.settings;
        pet.scanner = fresh.pet->scanner;
        pet.digitizer = fresh.pet->digitizer;
        pet.grid = fresh.pet->grid;
        pet.image.settings = fresh.pet->image.settings;
        pet.image.settings.iterations = used.iterations;
        pet.image.settings.subsets = used.subsets;
        pet.image.settings.filter_mm = used.filter_mm;
        if (const auto image = find_quantity(whole.volumes, quantity_key::activity)) {
            pet.image.activity = std::make_shared<const Volume>(image->to_host(image->mean));
        }
        whole.pet = std::make_shared<const PetResult>(std::move(pet));
    }
    if (whole.neutron && fresh.neutron) {
        NeutronResult neutron = *whole.neutron;
        neutron.volumes = whole.volumes;
        neutron.curves = fresh.neutron->curves;
        neutron.map = fresh.neutron->map;
        whole.neutron = std::make_shared<const NeutronResult>(std::move(neutron));
    }
    return whole;
}

void write_kept_result(const KeptResult& result, const std::filesystem::path& file) {
    Archive archive;
    KeptResult copy = result;
    pass_kept(archive, copy);
    write_sealed(file, kept_format, archive.take_bytes());
}

KeptResult read_kept_result(const std::filesystem::path& file, Device device) {
    return naming(file, [&] {
        auto [format, body] = read_sealed(file, kept_format);
        Archive archive(std::move(body), device, format);
        KeptResult kept;
        pass_kept(archive, kept);
        if (kept.snapshot.dose) { // it is not yet shared
            const_cast<DoseResult&>(*kept.snapshot.dose).volumes = kept.snapshot.volumes;
        }
        synchronize(device);
        return kept;
    });
}

} // namespace kerma
