// A value in memory that stands in for a file. It has a path of its own, which a scene or a command
// takes like any other: the readers ask here before they open a file.
#pragma once

#include "compute/core/error.h"
#include "compute/model/image.h"
#include "compute/model/mesh.h"
#include "compute/model/volume.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <variant>

namespace kerma {

/// Structures that are made of whole voxels of one grid.
struct VoxelStructures {
    StructureSet set;
    Grid grid;
};

/// It never changes, and its path is never used again.
struct Asset {
    /// Its voxels stay where they are, which may be on a GPU, until a reader wants them.
    using VolumeMaker = std::function<Volume()>;
    /// The text is a table's, or a scene's.
    using Content = std::variant<std::string, VolumeMaker, Mesh, Image, VoxelStructures>;

    std::filesystem::path path;
    Content content;
};

/// It can be read for as long as it is held. `name` is that of a file which could hold it. It lies
/// in a folder of its own, or in that of `beside`.
std::shared_ptr<const Asset> make_asset(const std::string& name, Asset::Content content,
                                        const Asset* beside = nullptr);

/// Null for a path that is no asset's. Any thread may ask.
std::shared_ptr<const Asset> asset_at(const std::filesystem::path& path);

/// "a volume", "a mesh".
const char* noun_of(const Asset::Content& content);

/// Null for a path that is no asset's. Throws InputError for an asset of another kind.
template <class Kind>
std::shared_ptr<const Kind> asset_as(const std::filesystem::path& path) {
    const std::shared_ptr<const Asset> asset = asset_at(path);
    if (asset && !std::holds_alternative<Kind>(asset->content)) {
        throw InputError("{} was given where {} is needed", noun_of(asset->content),
                         noun_of(Kind{}));
    }
    return {asset, asset ? &std::get<Kind>(asset->content) : nullptr};
}

} // namespace kerma
