// Matches and markers as tables and pictures.
#pragma once

#include "compute/detect/detect.h"
#include "compute/detect/triangulate.h"

namespace kerma {

/// With millimetres from the first pixel's centre, where the pixel size is known.
std::string matches_csv(std::span<const detect::Match> matches,
                        const std::optional<DVec2>& pixel_mm);

/// The columns x and y of a table; none if it has only their headings. Throws InputError.
std::vector<DVec2> read_match_positions(const std::filesystem::path& file);

/// Each view has a column with the marker's row among its matches, counted from 1.
std::string markers_csv(std::span<const detect::Marker> markers,
                        std::span<const detect::View> views);

/// A PNG of `greys`, with each match's box and score. Writes atomically. Throws InputError.
void write_overlay(const std::vector<std::uint8_t>& greys, const IVec2& size,
                   std::span<const detect::Match> matches, const IVec2& template_size,
                   const std::filesystem::path& file);

} // namespace kerma
