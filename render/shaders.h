// VTK's own mappers draw one grid at a time. These draw the CT, the exact objects and the dose
// together, each on a grid of its own, in one pass.
#pragma once

#include <string>

namespace kerma::render {

std::string slice_shader();
std::string volume_shader();

} // namespace kerma::render
