#include "compute/study/mesh/simplification.h"

#include "compute/core/stages.h"
#include "compute/core/stopwatch.h"

namespace kerma {

Simplification simplify_and_measure(const DeviceMesh& original, const SimplifyTarget& target,
                                    const Progress& progress) {
    const Stopwatch watch;
    Simplified simplified = simplify(original, target, part_of(progress, 0, 0.6));
    Simplification result{std::move(simplified.mesh), watch.seconds(),
                          simplified.shortfall.empty()};
    result.error = measure_distance(result.mesh, original, part_of(progress, 0.6, 0.95));
    result.census = take_census(result.mesh);
    result.crossings = count_crossings(result.mesh);
    if (!result.target_met) {
        result.warnings.push_back(simplified.shortfall);
    }
    for (const std::string& flaw : flaws_of(result.census, result.crossings)) {
        result.warnings.push_back("In the result, " + flaw);
    }
    return result;
}

} // namespace kerma
