// Running one scene again and again, with one of its numbers changed.
#pragma once

#include "compute/study/figures.h"
#include "compute/study/study_runner.h"

namespace kerma {

struct SceneNumber {
    std::string key; ///< as `--set` has it, with a vector's index: "object.shield.size_mm[1]"
    std::string unit;
    double value = 0;
};

/// Those that are set, less what only concerns the views and the steps that made the structures.
std::vector<SceneNumber> numbers_in(Scene scene);

/// A whole number is rounded. Returns what it has become. Throws InputError if there is no such
/// key.
double set_number(Scene& scene, const std::string& key, double value);

/// Keeps the phantom, the tables and the calibrations from one run to the next.
class Sweep {
public:
    explicit Sweep(Device device) : runner_(device) {}

    /// Runs a scene to its end. Throws InputError or Cancelled.
    Figures run(const Scene& scene, const Progress& progress);

private:
    StudyRunner runner_;
};

} // namespace kerma
