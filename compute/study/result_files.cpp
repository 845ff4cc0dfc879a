#include "compute/study/result_files.h"

#include "compute/geometry/solid.h"
#include "compute/io/files.h"
#include "compute/io/preview.h"
#include "compute/io/scene_file.h"
#include "compute/io/volume_file.h"
#include "compute/study/result_json.h"

#include <nlohmann/json.hpp>

#include <ranges>

namespace kerma {
namespace {

namespace fs = std::filesystem;

/// Escapes what a file's name cannot hold, as a URL does, so that two names never meet.
std::string in_file_name(std::string_view name) {
    std::string safe;
    for (const char letter : name) {
        const bool plain = static_cast<unsigned char>(letter) >= ' ' &&
                           std::string_view("%/\\:*?\"<>|").find(letter) == std::string_view::npos;
        safe += plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
    }
    return safe;
}

void write_radiographs(const DetectorReading& detector, const fs::path& folder) {
    const auto write = [&](std::string_view kind, const std::vector<float>& pixels) {
        write_volume({detector.grid, pixels, "keV/history"},
                     folder / fmt::format("{}-{}.nrrd", kind, in_file_name(detector.name)));
    };
    std::vector<float> total = detector.primary_image.to_host();
    const std::vector<float> scatter = detector.scatter_image.to_host();
    write("primary", total);
    write("scatter", scatter);
    std::ranges::transform(total, scatter, total.begin(), std::plus{});
    write("radiograph", total);
}

/// The scene as a CT would show it.
std::function<float(const DVec3&)> anatomy(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    const auto hu_of = [&scene](const std::string& name) {
        const Material material = find_material(name, scene.materials);
        return apparent_hu(material, material.density_g_cm3);
    };
    std::vector<std::pair<Solid, float>> objects;
    for (const Object& object : std::views::reverse(scene.objects)) {
        if (object.enabled) {
            objects.emplace_back(make_solid(object.shape), hu_of(object.material));
        }
    }
    return [&loaded, objects, world = make_solid(scene.world.shape),
            world_hu = hu_of(scene.world.material)](const DVec3& point) {
        for (const auto& [solid, hu] : objects) {
            if (contains(solid, point)) {
                return hu;
            }
        }
        const float outside = contains(world, point) ? world_hu : -1000;
        return loaded.phantom ? loaded.phantom->image->value_at(point).value_or(outside) : outside;
    };
}

} // namespace

void write_result_files(const DoseOutcome& outcome, const fs::path& folder,
                        const fs::path& scene_file) {
    const DoseResult& result = outcome.result;
    const auto volume = [&result](const Buffer<float>& values) {
        return Volume{result.grid, values.to_host(), result.unit()};
    };
    write_volume(volume(result.dose), folder / "dose.nrrd");
    write_volume(volume(result.sigma), folder / "uncertainty.nrrd");
    for (const DetectorReading& detector : result.detectors) {
        write_radiographs(detector, folder);
    }
    write_preview(volume(result.dose_without_air), anatomy(*outcome.loaded),
                  folder / "preview.png");

    std::error_code either_is_missing;
    const bool taken = fs::equivalent(scene_file, folder / "scene.toml", either_is_missing);
    write_scene(outcome.loaded->scene, folder / (taken ? "scene-as-run.toml" : "scene.toml"));
    write_text(folder / "result.json", json_text(result_json(outcome)));
}

} // namespace kerma
