#include "compute/io/asset.h"

#include <mutex>

namespace kerma {
namespace {

struct AssetList {
    std::mutex mutex;
    std::map<std::filesystem::path, std::weak_ptr<const Asset>> by_path;
    std::uint64_t folders = 0;
};

/// Never destroyed, since an interpreter may drop its last assets after the statics have gone.
AssetList& asset_list() {
    static auto* const list = new AssetList;
    return *list;
}

void forget_asset(const Asset* asset) {
    const std::unique_ptr<const Asset> owned(asset); // its content goes once the lock is free
    const std::scoped_lock lock(asset_list().mutex);
    asset_list().by_path.erase(asset->path);
}

} // namespace

std::shared_ptr<const Asset> make_asset(const std::string& name, Asset::Content content,
                                        const Asset* beside) {
    AssetList& list = asset_list();
    const std::scoped_lock lock(list.mutex);
    const std::filesystem::path folder =
        beside != nullptr ? beside->path.parent_path()
                          : std::filesystem::path(fmt::format("/in-memory/{}", ++list.folders));
    std::shared_ptr<const Asset> asset(new Asset{folder / name, std::move(content)}, forget_asset);
    list.by_path[asset->path] = asset;
    return asset;
}

std::shared_ptr<const Asset> asset_at(const std::filesystem::path& path) {
    AssetList& list = asset_list();
    const std::scoped_lock lock(list.mutex);
    const auto found = list.by_path.find(path);
    return found == list.by_path.end() ? nullptr : found->second.lock();
}

const char* noun_of(const Asset::Content& content) {
    return std::array{"a table", "a volume", "a mesh", "an image", "a set of structures"}.at(
        content.index());
}

} // namespace kerma
