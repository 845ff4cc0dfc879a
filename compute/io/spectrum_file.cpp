#include "compute/io/spectrum_file.h"

#include "compute/io/files.h"
#include "compute/io/user_table.h"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

void check_unit(std::string heading) {
    std::ranges::replace_if(heading, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    heading = ' ' + heading + ' ';
    for (const auto& [word, unit] : {std::pair{" mev ", "MeV"}, std::pair{" ev ", "eV"}}) {
        if (heading.find(word) != std::string::npos && heading.find("kev") == std::string::npos) {
            throw InputError(
                "its header gives energies in {}; convert them to keV, and say so there", unit);
        }
    }
}

void check_row(const TableRow& row, const EnergyRange& range) {
    if (row.value.number < 0) {
        throw InputError("line {}: the weight is {}; weights cannot be negative", row.line,
                         row.value.text);
    }
    if (row.value.number > 0 &&
        (row.key.number < range.low_kev || row.key.number > range.high_kev)) {
        throw InputError("line {}: the energy is {} keV; {} must have from {} to {} keV. "
                         "Check the unit, or remove the row",
                         row.line, row.key.text, range.particles, range.low_kev, range.high_kev);
    }
}

/// SpekPy adds the part of each weight that is in characteristic lines. In other tables of three
/// columns the second is an energy, which rises from row to row.
void check_third_column(const std::vector<TableRow>& rows) {
    const auto is_part = [](const TableRow& row) {
        return row.third && *row.third <= row.value.number;
    };
    const auto weight = [](const TableRow& row) { return row.value.number; };
    if (rows.front().third &&
        (!std::ranges::all_of(rows, is_part) || std::ranges::is_sorted(rows, {}, weight))) {
        throw InputError("line {}: has three numbers. Give energy and weight alone, or name these "
                         "two columns in a header",
                         rows.front().line);
    }
}

/// The width of the bins; 0 where the rows, in rising order, are lines.
double bin_width(const std::vector<TableRow>& rows) {
    constexpr std::size_t most_even_lines = 5;
    if (rows.size() <= most_even_lines) {
        return 0;
    }
    const double step =
        (rows.back().key.number - rows.front().key.number) / static_cast<double>(rows.size() - 1);
    const auto uneven = [step](const TableRow& a, const TableRow& b) {
        return std::abs(b.key.number - a.key.number - step) > 0.05 * step;
    };
    return std::ranges::adjacent_find(rows, uneven) == rows.end() ? step : 0;
}

Spectrum spectrum_of(UserTable table, const EnergyRange& range) {
    check_unit(table.key_heading);
    std::vector<TableRow>& rows = table.rows;
    for (const TableRow& row : rows) {
        check_row(row, range);
    }
    const auto energy = [](const TableRow& row) { return row.key.number; };
    check_third_column(rows);
    std::ranges::stable_sort(rows, {}, energy);
    if (const auto twice = std::ranges::adjacent_find(rows, {}, energy); twice != rows.end()) {
        throw InputError("line {}: {} keV is also on line {}; give each energy once", twice[1].line,
                         twice->key.text, twice->line);
    }
    const double half = bin_width(rows) / 2;
    Spectrum spectrum;
    for (const TableRow& row : rows) {
        if (row.value.number > 0) {
            spectrum.bins.push_back({std::max(energy(row) - half, range.low_kev),
                                     std::min(energy(row) + half, range.high_kev),
                                     row.value.number});
        }
    }
    if (!std::isnormal(spectrum.total_weight())) {
        throw InputError(
            "its weights sum to {:g}; at least one must be above 0, and their sum finite",
            spectrum.total_weight());
    }
    return spectrum;
}

} // namespace

Spectrum read_spectrum(const std::filesystem::path& file, const EnergyRange& range) {
    UserTable table = read_user_table(
        file, {{"energy", "kev"}},
        {{"weight", "fluence", "intensity", "probability", range.particles, "count", "yield"}},
        ThirdColumn::allowed);
    return naming(file, [&] { return spectrum_of(std::move(table), range); });
}

} // namespace kerma
