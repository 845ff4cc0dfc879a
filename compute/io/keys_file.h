#pragma once

#include "compute/model/field.h"

namespace kerma {

/// Reads the TOML of another `kind` of file by a scene's rules, into the fields that `describe`
/// gives. Throws InputError, naming `title` and the line.
void parse_keys(std::string_view text, const std::string& title, const std::string& kind,
                int format, const std::function<Fields()>& describe);

} // namespace kerma
