// Each adds a family of commands, with their options, to the command line.
#pragma once

#include "app/cli/command_line.h"

namespace kerma::cli {

void declare_run(CommandLine& line);
void declare_files(CommandLine& line);
void declare_comparisons(CommandLine& line);
void declare_radiotherapy(CommandLine& line);
void declare_meshes(CommandLine& line);
void declare_pet(CommandLine& line);
void declare_detection(CommandLine& line);
void declare_lists(CommandLine& line);

} // namespace kerma::cli
