#include "compute/io/mesh/builder.h"
#include "compute/io/mesh/formats.h"

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cstring>
#include <mutex>

namespace kerma::mesh_io {
namespace {

/// assimp drops a face with a wrong index, and tells only its log.
class DroppedFaces : public Assimp::NullLogger {
public:
    static inline thread_local bool seen = false;

    void OnWarn(const char* message) override {
        seen = seen || std::strstr(message, "out-of-range") != nullptr;
    }
};

/// Gathers the meshes of a scene, each in its place.
class SceneReader {
public:
    enum class Colours { srgb, linear };

    SceneReader(const aiScene& scene, Colours colours) : scene_(scene), colours_(colours) {}

    Mesh read(const Source& source) && {
        source.progress.report(0.5);
        if (scene_.mRootNode != nullptr) {
            add_node(*scene_.mRootNode, glm::dmat4{1});
        }
        return std::move(builder_).finish(source.warnings);
    }

private:
    Colour converted(const aiColor4D& colour) const {
        const DVec3 stored(colour.r, colour.g, colour.b);
        return to_colour(colours_ == Colours::linear ? glm::convertLinearToSRGB(stored) : stored,
                         1);
    }

    /// White is the default, and so stands for none.
    std::optional<Colour> colour_of(const aiMesh& mesh) const {
        aiColor4D colour(1, 1, 1, 1);
        scene_.mMaterials[mesh.mMaterialIndex]->Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        return colour.r + colour.g + colour.b < 3 ? std::optional{converted(colour)} : std::nullopt;
    }

    /// assimp calls what has no name nodes[3] or meshes[3].
    static std::string_view name_of(const aiNode& node, const aiMesh& mesh) {
        const std::string_view of_node = node.mName.C_Str();
        const std::string_view of_mesh = mesh.mName.C_Str();
        return of_node.starts_with("nodes[") && !of_mesh.starts_with("meshes[") ? of_mesh : of_node;
    }

    void add_mesh(const aiMesh& mesh, const glm::dmat4& placement) {
        const auto first = static_cast<std::int64_t>(builder_.vertex_count());
        for (unsigned v = 0; v < mesh.mNumVertices; ++v) {
            const aiVector3D& vertex = mesh.mVertices[v];
            builder_.add_vertex(placement * glm::dvec4(vertex.x, vertex.y, vertex.z, 1), 0);
            if (mesh.HasVertexColors(0)) {
                builder_.colour_vertex(converted(mesh.mColors[0][v]));
            }
        }
        const bool mirrored = glm::determinant(DMat3(placement)) < 0;
        std::vector<std::int64_t> corners;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            corners.clear();
            for (unsigned k = 0; k < face.mNumIndices; ++k) {
                corners.push_back(first + face.mIndices[mirrored ? face.mNumIndices - 1 - k : k]);
            }
            builder_.add_face(corners, 0);
        }
    }

    void add_node(const aiNode& node, const glm::dmat4& parent) {
        const glm::dmat4 placement =
            parent * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            builder_.enter_part(name_of(node, mesh), colour_of(mesh));
            add_mesh(mesh, placement);
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            add_node(*child, placement);
        }
    }

    const aiScene& scene_;
    Colours colours_;
    Builder builder_;
};

void require_whole_glb(std::string_view bytes) {
    std::uint32_t length = 0;
    if (bytes.starts_with("glTF") && bytes.size() >= 12) {
        std::memcpy(&length, &bytes[8], sizeof length);
    }
    if (bytes.size() < length) {
        throw InputError("is cut off: it has {} of its {} bytes; copy or export it again",
                         bytes.size(), length);
    }
}

} // namespace

Mesh read_gltf(const Source& source) {
    require_whole_glb(source.bytes);
    static std::once_flag listening;
    std::call_once(listening, [] { Assimp::DefaultLogger::set(new DroppedFaces); });
    DroppedFaces::seen = false;
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(source.file.string(), 0);
    if (DroppedFaces::seen) {
        throw InputError("a face has a vertex index that is out of range");
    }
    if (scene == nullptr) {
        throw InputError("is damaged, cut off or no glTF file: {}", importer.GetErrorString());
    }
    return SceneReader(*scene, SceneReader::Colours::linear).read(source);
}

Mesh read_binary_stl(const Source& source) {
    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFileFromMemory(&source.bytes.front(), source.bytes.size(), 0, "stl");
    if (scene == nullptr) {
        throw InputError("is damaged or no STL file: {}", importer.GetErrorString());
    }
    return SceneReader(*scene, SceneReader::Colours::srgb).read(source);
}

} // namespace kerma::mesh_io
