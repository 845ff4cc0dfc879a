#include "compute/io/checksum.h"

#include <zlib.h>

namespace kerma {

void Checksum::add_bytes(std::span<const std::byte> bytes) {
    if (!bytes.empty()) { // given no address, zlib starts again
        value_ = crc32_z(value_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    }
}

} // namespace kerma
