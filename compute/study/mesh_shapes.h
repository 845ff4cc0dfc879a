// The surfaces of a scene's mesh shapes.
#pragma once

#include "compute/model/scene.h"

namespace kerma {

/// `edited` as it can be drawn before it is loaded: its meshes take the surfaces that `loaded` has
/// for their files, and the others are hidden.
Scene with_surfaces_of(Scene loaded, Scene edited);

} // namespace kerma
