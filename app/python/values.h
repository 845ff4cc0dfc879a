// The values in memory that Python holds. None of them ever changes.
#pragma once

#include "app/python/bindings.h"
#include "compute/model/quantity.h"

namespace kerma::python {

class PyVolume : public InMemory {
public:
    /// `header` has no values; they are on `device`. `name` is the stem of its asset's.
    PyVolume(const std::string& name, Volume header, std::shared_ptr<const float> values,
             Device device = {}, const Asset* beside = nullptr);

    static std::shared_ptr<PyVolume> of(const std::string& name, Volume volume);
    /// It shares the quantity's memory.
    static std::shared_ptr<PyVolume> of(const std::shared_ptr<const Quantity>& quantity,
                                        const std::map<std::string, std::string>& dicom_identity);

    /// Under the name by which a dose's reader finds it.
    void add_uncertainty(std::shared_ptr<const float> sigma);

    const Volume& header() const { return header_; }
    Device device() const { return device_; }
    const std::shared_ptr<PyVolume>& uncertainty() const { return uncertainty_; }

    /// Of a GPU's values it is a copy, which is made once.
    nb::ndarray<nb::numpy, const float> on_host();
    nb::ndarray<nb::array_api, const float> where_it_is() const;

private:
    Volume header_;
    Device device_;
    std::shared_ptr<const float> values_, host_values_;
    std::shared_ptr<PyVolume> uncertainty_;
};

struct PyMesh : InMemory {
    explicit PyMesh(Mesh mesh) : InMemory{make_asset("mesh.ply", std::move(mesh))} {}
    const Mesh& mesh() const { return std::get<Mesh>(asset->content); }

    std::optional<PyReport> report;
};

struct PyImage : InMemory {
    explicit PyImage(Image image) : InMemory{make_asset("image.nrrd", std::move(image))} {}
    const Image& image() const { return std::get<Image>(asset->content); }
};

/// Those that come from contours have no grid of their own, so a scene names their file.
struct PyStructures : InMemory {
    explicit PyStructures(VoxelStructures structures, std::filesystem::path file = {})
        : InMemory{make_asset("structures.seg.nrrd", std::move(structures))},
          file(std::move(file)) {}
    const VoxelStructures& structures() const { return std::get<VoxelStructures>(asset->content); }

    std::filesystem::path file;
};

/// From rows of grey values, the top one first. Throws InputError.
Image image_of_array(nb::handle array);

/// A copy of an array's values. Throws InputError for one that is not finite.
OwnArray<float> finite_floats(nb::handle array);

} // namespace kerma::python
