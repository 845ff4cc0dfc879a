#include "app/cli/command_line.h"

#include "app/cli/terminal.h"
#include "app/exit_status.h"

namespace kerma::cli {

int CommandLine::execute() const {
    if (!chosen_) {
        std::fputs(parser_.help().c_str(), stderr);
        return exit_bad_input;
    }
    commands::RunReport ended = chosen_();
    if (ended.follower) {
        return 0;
    }
    const bool printed = print_report(std::move(ended.report), as_json_);
    if (ended.failure) {
        std::rethrow_exception(ended.failure);
    }
    if (!printed && ended.complete) {
        throw InputError("standard output cannot be written: {}",
                         std::generic_category().message(errno));
    }
    return ended.complete ? 0 : exit_interrupted;
}

} // namespace kerma::cli
