// What lessons can set and read in the Detect workspace.
#include "gui/detect/detect_workspace.h"
#include "gui/widgets/inputs.h"

namespace kerma::gui {
namespace {

PixelBox box_in(const Image& image, const QString& text) {
    const std::vector<double> numbers = parse_numbers(text);
    if (numbers.size() != 4 || std::ranges::min(numbers) < 0 ||
        numbers[0] + numbers[2] > image.size.x || numbers[1] + numbers[3] > image.size.y) {
        throw InputError("give left, top, width and height, within the image's {} × {} pixels",
                         image.size.x, image.size.y);
    }
    return {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

std::optional<int> stage_named(std::span<const StagePicture> stages, const QString& name) {
    QStringList names{"none"};
    std::ranges::transform(stages, std::back_inserter(names), &StagePicture::name);
    const int place = parse_choice(name, names);
    return place > 0 ? std::optional{place - 1} : std::nullopt;
}

} // namespace

bool DetectWorkspace::set_option(const std::string& key, const QString& value) {
    DetectChoice wanted = session_.choice();
    if (key == "method") {
        wanted.settings.method = static_cast<detect::Method>(parse_choice(value, {"ncc", "rings"}));
    } else if (key == "threshold") {
        wanted.settings.threshold = std::clamp(parse_number(value), lowest_threshold, 1.0);
    } else if (key != "template" && key != "stage") {
        return Workspace::set_option(key, value);
    } else if (!session_.settled() && (key == "template" || session_.stages(0).empty())) {
        return false;
    } else if (key == "stage") {
        wanted.stage = stage_named(session_.stages(0), value);
    } else if (session_.sheets().empty()) {
        throw InputError("the scene has no detector");
    } else {
        session_.cut_template(0, box_in(session_.sheets().front().image, value));
        return true;
    }
    session_.choose([&wanted](DetectChoice& choice) { choice = wanted; });
    return true;
}

std::optional<Figures> DetectWorkspace::figures() const {
    if (session_.findings().matches.empty() && !session_.settled()) {
        return std::nullopt;
    }
    std::vector<detect::Marker> markers = session_.markers();
    std::ranges::sort(markers, {}, [](const detect::Marker& m) { return m.position_mm.x; });
    Figures figures{{"matches", {static_cast<double>(session_.matches(0).size())}},
                    {"markers", {static_cast<double>(markers.size())}}};
    constexpr std::size_t always_named = 10; // a marker that is missed has no value
    for (std::size_t i = 0; i < std::max(markers.size(), always_named); ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            figures[fmt::format("marker[{}].{}_mm", i, "xyz"[axis])] = {
                i < markers.size() ? markers[i].position_mm[axis] : std::nan("")};
        }
    }
    return figures;
}

} // namespace kerma::gui
