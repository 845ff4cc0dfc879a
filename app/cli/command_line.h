#pragma once

#include "app/device_options.h"
#include "compute/commands/run.h"

#include <CLI/CLI.hpp>

namespace kerma::cli {

/// The command line, and the command that it asks for.
class CommandLine {
public:
    explicit CommandLine(CLI::App& parser) : parser_(parser) {}

    /// `command` gives a Report, or a RunReport.
    template <class Command>
    CLI::App& add(const std::string& name, const std::string& purpose, const Command& command) {
        CLI::App& sub = *parser_.add_subcommand(name, purpose);
        sub.add_flag("--json", as_json_, "Print one JSON object");
        sub.callback(
            [this, command] { chosen_ = [command] { return commands::RunReport{command()}; }; });
        return sub;
    }

    /// A new value for options to fill. It lives as long as this object.
    template <class Arguments>
    Arguments& keep() {
        return *static_cast<Arguments*>(kept_.emplace_back(std::make_shared<Arguments>()).get());
    }

    DeviceOptions& device() { return device_; }

    /// Runs the command that was parsed, prints its report, and returns the exit status.
    int execute() const;

private:
    CLI::App& parser_;
    std::function<commands::RunReport()> chosen_;
    bool as_json_ = false;
    DeviceOptions device_;
    std::vector<std::shared_ptr<void>> kept_;
};

} // namespace kerma::cli
