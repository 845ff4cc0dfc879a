#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace kerma {

/// The CRC-32 of all that has been added.
class Checksum {
public:
    /// A text, or a list of values whose type has no padding.
    template <class List>
    void add(const List& values) {
        add_bytes(std::as_bytes(std::span(values)));
    }

    std::uint32_t value() const { return value_; }
    bool operator==(const Checksum&) const = default;

private:
    void add_bytes(std::span<const std::byte> bytes);

    std::uint32_t value_ = 0;
};

} // namespace kerma
