// Compressed pixel data, which DICOM stores as a run of fragments (PS3.5 A.4).
#pragma once

#include <cstddef>
#include <iosfwd>

namespace kerma {

/// The most bytes that the fragments from here on can give for one channel, judged without decoding
/// them. It is 0 unless they run on to their closing mark: GDCM decodes cut-off ones in silence.
std::size_t most_decoded_bytes(std::istream& fragments, std::size_t bytes_a_pixel);

} // namespace kerma
