// The types of number that files hold, and conversions between them.
#pragma once

#include "compute/core/chunks.h"
#include "compute/core/platform.h"
#include "compute/model/stored_volume.h"

#include <algorithm>
#include <bit>
#include <span>
#include <string_view>

namespace kerma {

enum class NumberKind { signed_integer, unsigned_integer, real };

struct NumberType {
    NumberKind kind = NumberKind::real;
    int bytes = 4;
    std::endian order = std::endian::little;

    bool operator==(const NumberType&) const = default;
};

/// Stored numbers become `slope * number + intercept`.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
};

/// Converts as many numbers as `values` holds.
void convert_numbers(const char* numbers, const NumberType& type, const Rescale& rescale,
                     std::span<float> values);

/// What a reader makes of a file's integers.
enum class Integers { to_floats, keep };

/// An empty list of integers of this kind and size. Throws InputError.
StoredValues no_integers(const NumberType& type);

NumberType number_type_of(const StoredValues& numbers);

/// They are little-endian.
template <class Number>
std::string_view bytes_of(std::span<const Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}
std::string_view bytes_of(const StoredValues& numbers);

/// From either byte order to the other.
template <class Number>
void swap_bytes(std::span<Number> numbers) {
    for (Number& number : numbers) {
        std::ranges::reverse(std::as_writable_bytes(std::span(&number, 1)));
    }
}

std::vector<float> to_floats(StoredValues numbers);

/// Writes as many integers as there are values. False unless they hold them all exactly.
bool narrow_to_int16(std::span<const float> values, std::int16_t* integers);

/// As the first of uint8, int16, uint16 and int32 that holds them all exactly, or else as they are.
StoredValues narrowed(std::vector<float> values);

/// With small pages, the faults of a volume's fresh memory take longer than reading it does.
template <class Number>
void reserve_voxels(std::vector<Number>& values, std::size_t count) {
    if (count > values.capacity()) {
        values.reserve(count);
        prefer_large_pages(values.data(), count * sizeof(Number));
    }
}

/// So many zeros. Throws Cancelled.
template <class Number>
std::vector<Number> blank_voxels(std::size_t count, const Progress& progress) {
    std::vector<Number> values;
    reserve_voxels(values, count);
    resize_with_progress(values, count, progress);
    return values;
}

} // namespace kerma
