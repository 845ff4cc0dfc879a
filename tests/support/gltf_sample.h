#pragma once

#include <string_view>

namespace kerma::test {

/// A square of 1 m as a strip, turned by 90° about x and lifted by 2 m. Its rows of 8 bytes hold a
/// position and a colour; the last position is (9, 9, 9) until a sparse entry makes it (1, 1, 0).
inline constexpr std::string_view gltf_square = R"({"asset": {"version": "2.0"},
"scenes": [{"nodes": [0]}],
"nodes": [{"matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,2,1], "children": [1]},
          {"rotation": [0.7071067811865476, 0, 0, 0.7071067811865476], "mesh": 0}],
"meshes": [{"name": "square",
            "primitives": [{"mode": 5, "attributes": {"POSITION": 0, "COLOR_0": 1}}]}],
"accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 4,
               "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121},
                          "values": {"bufferView": 1, "byteOffset": 1}}},
              {"bufferView": 0, "byteOffset": 4, "componentType": 5121, "type": "VEC4", "count": 4,
               "normalized": true}],
"bufferViews": [{"buffer": 0, "byteLength": 32, "byteStride": 8},
                {"buffer": 0, "byteOffset": 32, "byteLength": 4}],
"buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAP8AAP8BAAAAAP8A/wABAAAAAP//CQkJADc3N/8DAQEA"}]})";

} // namespace kerma::test
