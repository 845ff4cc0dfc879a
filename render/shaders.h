// VTK's own mappers draw one grid at a time. These draw the CT, the exact objects and the dose
// together, each on a grid of its own, in one pass.
#pragma once

#include <string>

namespace kerma::render {

/// Software OpenGL pays for branches that it does not take, so what is not needed is left out.
std::string slice_shader(bool with_solids, bool with_lines, bool with_blur);
std::string volume_shader();

} // namespace kerma::render
