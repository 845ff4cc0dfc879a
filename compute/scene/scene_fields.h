// Every key of a scene, with its unit, limits and meaning. Defaults are those of scene.h. A table
// whose keys depend on the study is given the study: none is changed once it has been declared.
#pragma once

#include "compute/scene/field.h"
#include "compute/scene/scene.h"

namespace kerma {

Fields fields(Scene& scene);
Fields fields(RunSettings& run);
Fields fields(World& world);
Fields fields(PhantomSettings& phantom);
Fields fields(StructureSettings& structures);
Fields fields(StructureOverride& change);
Fields fields(GridSettings& grid);
Fields fields(MaterialRecipe& material, Study study);
Fields fields(Groups& groups);
Fields fields(CutPlane& cut);
Fields fields(Object& object);
Fields fields(Lattice& lattice);
Fields fields(LatticePart& part);
Fields fields(Region& region);
Fields fields(Detector& detector);
Fields fields(AntiScatterGrid& grid);
Fields fields(Source& source, Study study);
Fields fields(Tube& tube);
Fields fields(WattSpectrum& watt);
Fields fields(EnergyHistogram& histogram);
Fields fields(NeutronSettings& settings);
Fields fields(BoronUptake& uptake);
Fields fields(SceneMesh& mesh);
Fields fields(KeptView& view);
Fields fields(KeptCamera& camera);
Fields fields(KeptLayer& layer);
Fields fields(KeptSearch& search);
Fields fields(Marker& marker);
Fields fields(KeptReference& reference);

/// Whether a table of the scene is one of those of `Kept`.
bool is_kept_table(std::string_view key);

} // namespace kerma
