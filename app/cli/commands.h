// kerma-cli's commands. Each takes its arguments and returns what to print.
#pragma once

#include "compute/core/device.h"
#include "compute/study/report.h"

#include <filesystem>

namespace kerma::cli {

inline constexpr int exit_interrupted = 130;

struct Report {
    Json json;        ///< for --json
    std::string text; ///< for people
    Warnings warnings;
    int exit_status = 0;
};

struct RunArguments {
    std::string scene;
    std::filesystem::path folder;
    std::vector<std::string> settings;
};
Report run(const RunArguments& arguments, Device device);

struct FileArguments {
    std::filesystem::path input;
    std::string series;
    std::vector<std::string> probes;
    std::filesystem::path structures, names;
    std::filesystem::path output;
};
Report info(const FileArguments& arguments);
Report convert(const FileArguments& arguments);
Report dvh(const FileArguments& arguments);

/// Lists them; or prints one, or writes it into a folder.
Report examples(const std::string& name, const std::filesystem::path& folder);

Report devices();

} // namespace kerma::cli
