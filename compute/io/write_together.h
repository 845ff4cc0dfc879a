#pragma once

#include <functional>

namespace kerma {

/// For files that belong together: those that `write` makes atomically, on this thread, replace
/// the earlier ones only once all have been written. Throws InputError.
void write_together(const std::function<void()>& write);

/// The same for several writers, which run side by side. The fault is that of the first in the
/// list.
void write_together(std::initializer_list<std::function<void()>> writers);

} // namespace kerma
