// The commands `detect` and `triangulate`.
#include "app/cli/families.h"
#include "app/cli/number_list.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/detection.h"

namespace kerma::cli {
namespace {

detect::Range range_of(const char* option, const std::string& text, const char* example) {
    const std::vector<double> ends = numbers_of(option, text, example);
    return {ends[0], ends[1]};
}

PixelBox crop_of(const std::string& text) {
    const std::vector<double> box = numbers_of("--crop", text, "120,80,41,41");
    if (std::ranges::any_of(box, [](double number) { return number != std::floor(number); })) {
        throw InputError("--crop={} must be in whole pixels", text);
    }
    return {{box[0], box[1]}, {box[2], box[3]}};
}

} // namespace

void declare_detection(CommandLine& line) {
    using detect::Contrast;
    using detect::Method;
    auto& searching = line.keep<commands::DetectArguments>();
    detect::Settings& settings = searching.settings;
    CLI::App& detect = line.add("detect", "Find every instance of a template in an image", [&] {
        return commands::find_template(searching, line.device().apply(),
                                       ProgressBar().progress("searching"));
    });
    detect.add_option("IMAGE", searching.image, "PNG, JPEG, BMP, TIFF, DICOM or NRRD")->required();
    detect.add_option("TEMPLATE", searching.pattern, "A picture of the object")->required();
    add_read_option(detect, "--crop", "Cut the template out of TEMPLATE",
                    [&](const std::string& text) { searching.crop = crop_of(text); })
        ->type_name("L,T,W,H");
    detect.add_option("--mask", searching.mask, "A picture, bright where the template counts");
    add_read_option(detect, "--method", "rings is for round markers",
                    [&settings](const std::string& word) {
                        settings.method = word == "rings" ? Method::rings : Method::ncc;
                    })
        ->option_text("ncc|rings")
        ->transform(CLI::IsMember({"ncc", "rings"}, CLI::ignore_case));
    detect.add_option("--threshold", settings.threshold, "The least score; by default 0.7");
    detect.add_option("--count", settings.max_count, "At most so many matches");
    detect.add_option("--overlap", settings.max_overlap,
                      "The share of a box that a better one may cover; by default 0.5");
    add_read_option(detect, "--angles", "Degrees, counter-clockwise; by default all",
                    [&settings](const std::string& text) {
                        settings.angles_deg = range_of("--angles", text, "-30,30");
                    })
        ->type_name("FROM,TO");
    add_read_option(detect, "--scales", "By default 1,1", [&settings](const std::string& text) {
        settings.scales = range_of("--scales", text, "0.8,1.25");
    })->type_name("FROM,TO");
    add_read_option(detect, "--contrast", "Of the objects, against the template's",
                    [&settings](const std::string& word) {
                        settings.contrast = word == "same"     ? Contrast::same
                                            : word == "either" ? Contrast::either
                                                               : Contrast::reversed;
                    })
        ->option_text("same|reversed|either")
        ->transform(CLI::IsMember({"same", "reversed", "either"}, CLI::ignore_case));
    detect.add_flag("--on-marker", settings.on_marker,
                    "Give a symmetric marker's own centre, not the template's");
    detect.add_option("--pixel-mm", searching.pixel_mm, "The pixel size; by default the file's");
    detect.add_option("-o,--output", searching.output, "Save the matches")->type_name("OUT.csv");
    detect.add_option("--overlay", searching.overlay, "Save the image with the matches on it")
        ->type_name("OUT.png");
    detect.add_option("--stages", searching.stages, "Save a picture of each stage")
        ->type_name("DIR");
    declare_overwrite(detect, searching.foreign);
    line.device().declare(detect);

    auto& locating = line.keep<commands::TriangulateArguments>();
    CLI::App& locate =
        line.add("triangulate", "Locate markers in 3-D from matches in several views", [&] {
            line.device().limit_threads();
            return commands::triangulate(locating);
        });
    locate.add_option("SCENE", locating.scene, "A scene file, or example:NAME")->required();
    locate.add_option("MATCHES", locating.matches, "A CSV file for each detector, in order")
        ->required();
    locate.add_option("--tolerance-mm", locating.tolerance_mm,
                      "How far a marker may be from its rays; by default 1");
    locate.add_option("-o,--output", locating.output, "Save the markers")->type_name("OUT.csv");
    declare_overwrite(locate, locating.foreign);
    line.device().declare(locate);
}

} // namespace kerma::cli
