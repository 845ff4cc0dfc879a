// Keeps the fuzzers' table working between their runs.
#include "tests/fuzz/parsers.h"
#include "tests/support/matchers.h"

namespace kerma::test {
namespace {

TEST(Parsers, EachReadsItsSeedsAndReadsOrRefusesTheirBeginnings) {
    for (const Parser& parser : parsers()) {
        const TemporaryFolder folder;
        const std::vector<std::string> seeds = parser.seeds(folder);
        EXPECT_FALSE(seeds.empty()) << parser.name;
        int refusals = 0;
        for (const std::string& seed : seeds) {
            EXPECT_NO_THROW(parser.read(folder, seed)) << parser.name;
            for (std::size_t size = 0; size < seed.size(); size += 1 + seed.size() / 20) {
                try {
                    parser.read(folder, seed.substr(0, size));
                } catch (const InputError&) {
                    ++refusals;
                }
            }
        }
        EXPECT_GT(refusals, 0) << parser.name;
    }
}

} // namespace
} // namespace kerma::test
