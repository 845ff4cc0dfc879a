#pragma once

#include "compute/model/scene.h"

namespace kerma {

/// Throws InputError for the first value that is out of range or at odds with another.
/// It opens no file, so it is quick enough to call on every edit.
void check_scene(const Scene& scene);

/// The scene as it is run and saved: values that do not apply, such as the strength that a source
/// had as another type, are emptied.
Scene tidied(Scene scene);

} // namespace kerma
