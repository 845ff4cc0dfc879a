#include "compute/study/structures/edited_structures.h"

#include "compute/analysis/auto_contours.h"
#include "compute/analysis/mask_drawing.h"
#include "compute/analysis/mask_islands.h"
#include "compute/analysis/mask_morphology.h"
#include "compute/core/error.h"
#include "compute/core/stages.h"
#include "compute/core/text.h"

#include <mutex>

namespace kerma {
namespace {

/// A structure stays as its file has it until a step changes its shape.
struct Draft {
    std::string name;
    Colour colour{};
    const Structure* original = nullptr;
    std::shared_ptr<const SoftMask> mask;
};

class Drafts {
public:
    explicit Drafts(const UneditedStructures& start) : ct_(start.ct.get()) {
        if (start.set) {
            for (const Structure& structure : start.set->structures) {
                all_.push_back({structure.name, structure.colour, &structure});
            }
        }
    }

    void take(const StructureEdit& edit, const Progress& progress) {
        switch (edit.kind) {
        case EditKind::remove:
            all_.erase(all_.begin() + (&needed(edit.name) - all_.data()));
            break;
        case EditKind::rename:
            if (const Draft* taken = find(edit.to);
                taken != nullptr && taken != &needed(edit.name)) {
                throw InputError("there is a structure '{}' already", edit.to);
            }
            needed(edit.name).name = edit.to;
            break;
        case EditKind::colour: {
            const auto rgb = std::stoul(edit.to.substr(1), nullptr, 16);
            needed(edit.name).colour = {static_cast<std::uint8_t>(rgb >> 16),
                                        static_cast<std::uint8_t>(rgb >> 8),
                                        static_cast<std::uint8_t>(rgb)};
            break;
        }
        default:
            if (ct_ == nullptr) {
                throw InputError(
                    "structures are drawn on a phantom's voxels, and the scene has none");
            }
            if (find(edit.name) == nullptr) {
                all_.push_back({edit.name, structure_colour(all_.size() + 1)});
            }
            needed(edit.name).mask = std::make_shared<const SoftMask>(shaped(edit, progress));
        }
    }

    StructureSet set() const {
        StructureSet out;
        for (const auto& [name, colour, original, mask] : all_) {
            Structure& structure =
                out.structures.emplace_back(mask ? mask->structure(name, colour) : *original);
            structure.name = name;
            structure.colour = colour;
            if (original != nullptr) {
                structure.density_g_cm3 = original->density_g_cm3;
                structure.relative_electron_density = original->relative_electron_density;
            }
        }
        return out;
    }

private:
    /// Letter case matters only where it tells two apart.
    Draft* find(const std::string& name) {
        auto found = std::ranges::find(all_, name, &Draft::name);
        if (found == all_.end()) {
            found = std::ranges::find_if(
                all_, [&name](const Draft& draft) { return same_word(draft.name, name); });
        }
        return found == all_.end() ? nullptr : &*found;
    }

    Draft& needed(const std::string& name) {
        Draft* draft = find(name);
        if (draft == nullptr) {
            throw InputError("there is no structure '{}' by then", name);
        }
        return *draft;
    }

    SoftMask mask_named(const std::string& name, const Progress& progress) {
        const Draft& draft = needed(name);
        return draft.mask                  ? *draft.mask
               : draft.original != nullptr ? SoftMask(*draft.original, ct_->grid, progress)
                                           : SoftMask(ct_->grid);
    }

    SoftMask whole_body(const Progress& progress) {
        for (const char* name : {"body", "external"}) {
            if (find(name) != nullptr) {
                return mask_named(name, progress);
            }
        }
        return find_body(*ct_, progress);
    }

    SoftMask shaped(const StructureEdit& edit, const Progress& progress) {
        using enum EditKind;
        switch (edit.kind) {
        case create:
            return SoftMask(ct_->grid);
        case EditKind::body:
            return find_body(*ct_, progress);
        case lungs:
            return find_lungs(*ct_, whole_body(part_of(progress, 0, 0.7)),
                              part_of(progress, 0.7, 1));
        case bones:
            return find_bones(*ct_, whole_body(part_of(progress, 0, 0.7)),
                              part_of(progress, 0.7, 1));
        case threshold: {
            SoftMask mask = thresholded(*ct_, edit.hu.at(0), edit.hu.at(1), progress);
            if (!edit.other.empty()) {
                combine(mask, mask_named(edit.other, part_of(progress, 1, 1)),
                        Combination::intersect, part_of(progress, 1, 1));
            }
            return mask;
        }
        default:
            break;
        }
        SoftMask mask = mask_named(edit.name, part_of(progress, 0, 0));
        const bool takes_away = edit.kind == erase || edit.kind == cut_out || edit.kind == subtract;
        const Combination how = takes_away               ? Combination::subtract
                                : edit.kind == intersect ? Combination::intersect
                                                         : Combination::unite;
        switch (edit.kind) {
        case paint:
        case erase:
            combine(mask,
                    brush_stroke(ct_->grid, points_of(edit.points_mm), edit.radius_mm, edit.normal,
                                 progress),
                    how, progress);
            break;
        case polygon:
        case cut_out:
            combine(mask, filled_polygon(ct_->grid, points_of(edit.points_mm), progress), how,
                    progress);
            break;
        case fill_between:
            fill_between_slices(mask, progress);
            break;
        case largest_island:
        case small_islands:
            keep_islands(mask, edit.cm3, edit.kind == largest_island ? 1 : 0, progress);
            break;
        case margin:
            add_margin(mask, edit.mm, progress);
            break;
        case EditKind::smooth:
            kerma::smooth(mask, edit.mm, progress);
            break;
        default:
            combine(mask, mask_named(edit.other, progress), how, progress);
        }
        return mask;
    }

    const Volume* ct_;
    std::vector<Draft> all_;
};

struct EditStage {
    StructureEdit edit;
    Drafts after;
};

struct EditHistory {
    UneditedStructures start;
    std::vector<std::shared_ptr<const EditStage>> stages;
    StructureSet set;

    std::size_t shared_with(std::span<const StructureEdit> edits) const {
        return std::ranges::mismatch(
                   edits, stages, {}, {},
                   [](const auto& stage) -> const StructureEdit& { return stage->edit; })
                   .in1 -
               edits.begin();
    }
};

/// The window and its run both ask for the same steps, on their own threads.
class LiveHistories {
public:
    std::shared_ptr<const EditHistory> nearest(const UneditedStructures& start,
                                               std::span<const StructureEdit> edits) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(all_, [](const auto& known) { return known.expired(); });
        std::shared_ptr<const EditHistory> best;
        for (const auto& known : all_) {
            if (const auto own = known.lock();
                own && own->start == start &&
                (!best || own->shared_with(edits) >= best->shared_with(edits))) {
                best = own;
            }
        }
        return best;
    }

    void add(const std::shared_ptr<const EditHistory>& history) {
        const std::scoped_lock lock(mutex_);
        all_.push_back(history);
    }

private:
    std::mutex mutex_;
    std::vector<std::weak_ptr<const EditHistory>> all_;
};

/// Visits each key that names a structure for a run or a mesh.
template <class AnyScene, class Visit>
void for_each_structure_name(AnyScene& scene, const Visit& visit) {
    visit(scene.structures.keep_only);
    for (auto& change : scene.structures.overrides) {
        visit(change.name);
    }
    for (auto& source : scene.sources) {
        visit(source.structure);
    }
    for (auto& mesh : scene.meshes) {
        visit(mesh.recipe.structure);
    }
}

} // namespace

std::shared_ptr<const StructureSet> edited_structures(const UneditedStructures& start,
                                                      std::span<const StructureEdit> edits,
                                                      const Progress& progress) {
    if (edits.empty()) {
        return start.set;
    }
    static LiveHistories histories;
    const auto history = std::make_shared<EditHistory>(start);
    if (const auto known = histories.nearest(start, edits)) {
        const std::size_t shared = known->shared_with(edits);
        if (shared == edits.size() && shared == known->stages.size()) {
            return {known, &known->set};
        }
        history->stages.assign(known->stages.begin(),
                               known->stages.begin() + static_cast<std::ptrdiff_t>(shared));
    }
    Drafts drafts = history->stages.empty() ? Drafts(start) : history->stages.back()->after;
    const double step = 1 / static_cast<double>(edits.size() - history->stages.size());
    for (double done = 0; const StructureEdit& edit : edits.subspan(history->stages.size())) {
        try {
            drafts.take(edit, part_of(progress, done, done + step));
        } catch (const InputError& error) {
            throw InputError("structures.edit, step {}: {}", history->stages.size() + 1,
                             error.what());
        }
        done += step;
        history->stages.push_back(std::make_shared<const EditStage>(edit, drafts));
    }
    history->set = drafts.set();
    history->set.frame_of_reference = start.set ? start.set->frame_of_reference : "";
    histories.add(history);
    return {history, &history->set};
}

std::size_t edits_that_matter(const Scene& scene) {
    const std::vector<StructureEdit>& edits = scene.structures.edits;
    std::size_t count = 0;
    for_each_structure_name(scene, [&](const std::string& name) {
        for (std::size_t i = count; i < edits.size() && !name.empty(); ++i) {
            if (edits[i].kind != EditKind::colour &&
                (same_word(edits[i].name, name) || same_word(edits[i].to, name))) {
                count = i + 1;
            }
        }
    });
    return count;
}

Scene deciding_edits_only(Scene scene) {
    scene.structures.edits.resize(edits_that_matter(scene));
    return scene;
}

void rename_structure(Scene& scene, const std::string& from, const std::string& to) {
    scene.structures.edits.push_back({.name = from, .kind = EditKind::rename, .to = to});
    for_each_structure_name(scene,
                            [&](std::string& name) { name = same_word(name, from) ? to : name; });
}

} // namespace kerma
