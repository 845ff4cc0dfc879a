#include "app/cli/families.h"
#include "app/exit_status.h"
#include "compute/core/link.h"
#include "compute/core/platform.h"
#include "compute/core/progress.h"
#include "compute/core/version.h"
#include "compute/study/dose/calibration_store.h"

using namespace kerma;

int main(int argc, char** argv) try {
    CLI::App parser("Kerma without its window: dose, radiographs, PET, neutrons and meshes.",
                    "kerma-cli");
    parser.set_version_flag("--version", std::string(version()));
    parser.require_subcommand(0, 1);
    cli::CommandLine command_line(parser);
    cli::declare_run(command_line);
    cli::declare_files(command_line);
    cli::declare_comparisons(command_line);
    cli::declare_radiotherapy(command_line);
    cli::declare_meshes(command_line);
    cli::declare_pet(command_line);
    cli::declare_detection(command_line);
    cli::declare_lists(command_line);
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return mpi_launch().rank > 0 || parser.exit(error) == 0 ? 0 : exit_bad_input; // said once
    }
    store_calibrations(program_file());
    return command_line.execute();
} catch (const Cancelled&) {
    std::fputs("kerma-cli: interrupted before there was a result\n", stderr);
    return exit_interrupted;
} catch (const std::exception& error) {
    return report_failure("kerma-cli", error);
}
