#include "app/device_options.h"
#include "app/exit_status.h"
#include "app/overwrite_option.h"
#include "compute/core/platform.h"
#include "compute/core/version.h"
#include "compute/io/files.h"
#include "compute/lesson/lesson.h"
#include "compute/study/dose/calibration_store.h"
#include "compute/study/report.h"
#include "gui/widgets/report_pages.h"
#include "gui/widgets/text.h"
#include "gui/window/screenshot.h"

#include <CLI/CLI.hpp>
#include <QApplication>

#include <clocale>

namespace {

using namespace kerma;

const QString first_scene = "example:thorax";

struct Options {
    std::vector<std::string> files;
    std::string lesson;
    std::string screenshot;
    std::vector<std::string> lay_out; ///< a report's blocks and its PDF, for kerma-cli
    std::vector<int> size{1600, 900};
    ForeignFiles foreign = ForeignFiles::keep;
    DeviceOptions device;
};

void declare(CLI::App& parser, Options& options) {
    parser.set_version_flag("--version", std::string(version()));
    auto* files = parser.add_option(
        "FILE", options.files,
        "A scene, example:NAME, a lesson, a mesh, a picture, or a CT and its structures");
    parser.add_option("--lesson", options.lesson, "One of Kerma's lessons, or a .lesson file")
        ->type_name("NAME")
        ->excludes(files);
    auto* screenshot = parser
                           .add_option("--screenshot", options.screenshot,
                                       "Run the scene to its end, save a picture and exit")
                           ->type_name("OUT.png");
    parser.add_option("--size", options.size, "The picture's size in pixels")
        ->option_text("WxH")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(200, 8192))
        ->needs(screenshot);
    parser.add_option("--lay-out", options.lay_out)->expected(2)->group("");
    declare_overwrite(parser, options.foreign);
    options.device.declare(parser);
}

/// It takes fonts, but no display.
void lay_out_report(const std::string& blocks, const std::string& pages, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int argc = 1;
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    gui::write_report_pages(Json::parse(read_text(blocks)), pages);
}

int run(Options& options, char** argv) {
    if (!options.lay_out.empty()) {
        lay_out_report(options.lay_out[0], options.lay_out[1], argv);
        return 0;
    }
    const Device device = options.device.apply();
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) { // or Qt would abort
        throw std::runtime_error(
            "there is no display; use kerma-cli, or start kerma with xvfb-run");
    }

    int argc = 1;
    gui::prepare_opengl();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Kerma");
    QApplication::setApplicationName("Kerma");
    std::setlocale(LC_NUMERIC, "C"); // Qt adopts the user's, and C libraries would misread files

    QStringList names;
    std::ranges::transform(options.files, std::back_inserter(names), gui::qt);
    if (!options.lesson.empty()) {
        names << (names_a_lesson(options.lesson) ? "" : "lesson:") + gui::qt(options.lesson);
    }
    if (names.isEmpty()) {
        names << first_scene;
    }
    if (!options.screenshot.empty()) {
        Warnings warnings;
        const QSize size(options.size[0], options.size[1]);
        const OutputGuard guard({options.files.begin(), options.files.end()}, options.foreign);
        guard.check({options.screenshot});
        const QImage picture = gui::screenshot_of(names, device, size, warnings);
        guard.write([&] { gui::save_image(picture, options.screenshot); });
        for (const std::string& warning : warnings) {
            fmt::print(stderr, "kerma: warning: {}\n", warning);
        }
        return 0;
    }
    gui::MainWindow window(device);
    window.files().open(names);
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App parser("Kerma's window: watch the Monte Carlo dose follow the source.", "kerma");
    Options options;
    declare(parser, options);
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? 0 : exit_bad_input;
    }
    store_calibrations(program_file());
    return run(options, argv);
} catch (const std::exception& error) {
    return report_failure("kerma", error);
}
