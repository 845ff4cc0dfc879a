// Kinds of option that several commands have.
#pragma once

#include "compute/commands/crossings.h"

#include <CLI/CLI.hpp>

namespace kerma::cli {

/// For an option whose text becomes something else.
template <class Read>
CLI::Option* add_read_option(CLI::App& parser, const char* name, const char* help, Read read) {
    return parser.add_option_function<std::string>(name, read, help);
}

/// A callback per use, since CLI11 would split a value such as [1,2,3] for a vector.
inline void declare_set(CLI::App& parser, std::vector<std::string>& settings, const char* help) {
    add_read_option(parser, "--set", help,
                    [&settings](const std::string& setting) { settings.push_back(setting); })
        ->type_name("KEY=VALUE")
        ->trigger_on_parse();
}

inline void declare_flaws(CLI::App& parser, commands::Crossings& crossings) {
    parser.add_flag_callback(
        "--flaws", [&crossings] { crossings = commands::Crossings::counted; },
        "Also count a mesh's triangles that cross, which is slow");
}

} // namespace kerma::cli
