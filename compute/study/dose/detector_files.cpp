#include "compute/study/dose/detector_files.h"

#include "compute/analysis/radiograph.h"
#include "compute/core/threads.h"
#include "compute/io/files.h"
#include "compute/io/image/image_file.h"
#include "compute/io/volume/rtk_geometry.h"
#include "compute/io/volume/volume_file.h"
#include "compute/study/result_plan.h"

#include <algorithm>

namespace kerma {
namespace {

void visit_radiographs(const DetectorReading& detector, const DetectorVisit& visit) {
    const auto give = [&](std::string_view kind, const std::vector<float>& pixels) {
        visit(kind, {detector.grid, pixels, "keV/history"});
    };
    std::vector<float> total = detector.primary_image.to_host();
    const std::vector<float> scatter = detector.scatter_image.to_host();
    give("primary", total);
    give("scatter", scatter);
    std::ranges::transform(total, scatter, total.begin(), std::plus{});
    give("radiograph", total);

    const Radiograph developed = develop(detector);
    if (detector.traced.size() > 0) {
        visit("traced", on_panel(developed.primary, detector.grid));
    }
    visit("image", on_panel(developed.total, detector.grid));
}

void visit_projections(const DetectorReading& detector, const DetectorVisit& visit) {
    const Projections& all = *detector.projections;
    const std::size_t pixels = detector.grid.voxel_count();
    const DVec3 spacing{DVec2(detector.grid.spacing_mm), 1};
    Volume stack{Grid::centered(detector.grid.size, spacing, DVec3{0}), all.flat->primary,
                 "keV/photon"};
    visit("flat", stack);

    stack.grid.size.z = static_cast<int>(all.views.size());
    stack.values.resize(stack.grid.voxel_count());
    const auto give = [&](std::string_view kind, const auto& image_of_view) {
        parallel_for(all.views.size(), [&](std::size_t view) {
            std::ranges::copy(image_of_view(view), stack.values.data() + view * pixels);
        });
        visit(kind, stack);
    };
    const auto rows_of = [](const Image& image) { return flip_rows(image.values, image.size); };
    give("primary", [&](std::size_t view) { return std::span(all.traced[view]->primary); });
    give("scatter", [&](std::size_t view) { return rows_of(develop(detector, view).scatter); });
    stack.unit = "line integral";
    give("projections", [&](std::size_t view) {
        constexpr float darkest = 1e-12F; // where no photon was counted
        std::vector<float> values = rows_of(develop(detector, view).total);
        std::ranges::transform(values, all.flat->primary, values.begin(),
                               [](float signal, float flat) {
                                   return flat > 0 ? -std::log(greater(signal / flat, darkest)) : 0;
                               });
        return values;
    });
}

} // namespace

void for_each_volume_of(const DetectorReading& detector, const DetectorVisit& visit) {
    if (!detector.projections) {
        visit_radiographs(detector, visit);
    } else if (detector.projections->flat) {
        visit_projections(detector, visit);
    }
}

void write_detector_files(const DetectorReading& detector, const std::filesystem::path& folder) {
    for_each_volume_of(detector, [&](std::string_view kind, const Volume& volume) {
        write_volume(volume, folder / detector_file(kind, detector.name));
        if (kind == "image") {
            write_image(image_of(volume), folder / detector_file(kind, detector.name, "png"));
        } else if (kind == "projections") {
            write_text(folder / detector_file(kind, detector.name, "xml"),
                       rtk_geometry(*detector.projections));
        }
    });
}

} // namespace kerma
