#include "tests/physics/comparison.h"

#include "tests/support/files.h"
#include "tests/support/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace kerma::test {
namespace {

std::string summary(const Comparison& row) {
    return fmt::format(
        "{}: {:.6g} ± {:.2g} against {:.6g} ± {:.2g}: {:+.2f} % of ±{:.2f} % allowed", row.name,
        row.ours.value, row.ours.sigma, row.reference.value, row.reference.sigma,
        100 * (row.ours.value / row.reference.value - 1),
        100 * row.allowed() / row.reference.value);
}

} // namespace

Table reference_table(const std::string& name) {
    static std::map<std::string, std::string> texts;
    return Table(
        texts.emplace(name, file_text(source_path("tests/physics/reference/" + name + ".csv")))
            .first->second);
}

double Comparison::allowed() const {
    return tolerance_percent / 100 * reference.value + 3 * std::hypot(reference.sigma, ours.sigma);
}

bool Comparison::passes() const {
    return std::abs(ours.value - reference.value) <= allowed();
}

bool Comparison::is_precise() const {
    return ours.sigma <=
           (reference.sigma > 0 ? reference.sigma : tolerance_percent / 300 * reference.value);
}

void expect_agreement(const std::vector<Comparison>& rows, bool in_full) {
    ASSERT_FALSE(rows.empty());
    for (const Comparison& row : rows) {
        record_comparison(row.name, row.ours, row.reference);
        EXPECT_TRUE(row.passes()) << summary(row);
        EXPECT_TRUE(!in_full || row.is_precise()) << "too few histories for " << summary(row);
    }
    const auto strain = [](const Comparison& row) {
        return std::abs(row.ours.value - row.reference.value) / row.allowed();
    };
    fmt::print("{} rows; nearest its limit is {}\n", rows.size(),
               summary(std::ranges::max(rows, {}, strain)));
}

} // namespace kerma::test
