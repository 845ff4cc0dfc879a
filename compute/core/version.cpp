#include "compute/core/version.h"

namespace kerma {

std::string_view version() {
    return KERMA_VERSION;
}

} // namespace kerma
