#include "compute/io/ace/ace_blocks.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace kerma::ace {

using namespace neutron;

namespace {

constexpr int equal_energy_bins_law = 1;
constexpr std::size_t most_bytes = std::size_t{1} << 30;
constexpr std::size_t most_chained_laws = 100;

/// Pairs of a region's last point, from 1, and its scheme.
using Regions = std::vector<std::pair<int, Scheme>>;

Regions read_regions(Cursor& in) {
    Regions regions;
    for (const int last : in.wholes(in.count(0))) {
        // ENDF's 11 to 25 say how to interpolate between spectra; the last digit is the scheme.
        const int scheme = in.whole() % 10;
        if (scheme < 1 || scheme > 5) {
            throw InputError("it uses the interpolation scheme {}, which Kerma cannot", scheme);
        }
        regions.emplace_back(last, static_cast<Scheme>(scheme));
    }
    return regions;
}

[[noreturn]] void refuse_law(int number) {
    static const std::map<int, std::string_view> names{{2, "discrete photon energy"},
                                                       {5, "general evaporation"},
                                                       {22, "tabular linear functions"},
                                                       {24, "tabular energy multipliers"},
                                                       {67, "laboratory angle-energy"}};
    throw InputError("it uses law {} ({}), which Kerma cannot sample. Use a newer library, or "
                     "process the evaluation with a recent NJOY",
                     number, names.contains(number) ? names.at(number) : "unknown");
}

} // namespace

void Cursor::refuse(std::string_view what) const {
    throw InputError("the table is damaged: {}, near its number {}", what, place_);
}

double Cursor::real() {
    if (place_ < 1 || place_ >= std::ssize(table_->xss)) {
        refuse("a locator points outside it");
    }
    return table_->xss[place_++];
}

int Cursor::whole() {
    const double number = real();
    if (number != std::floor(number) || std::abs(number) > 1e9) {
        refuse(fmt::format("{:g} stands for a whole number", number));
    }
    return static_cast<int>(number);
}

int Cursor::count(int least) {
    const int count = whole();
    if (count < least || count >= std::ssize(table_->xss)) {
        refuse(fmt::format("a list has the length {}", count));
    }
    return count;
}

std::vector<float> Cursor::reals(int count, double factor) {
    std::vector<float> values;
    while (std::ssize(values) < count) {
        values.push_back(static_cast<float>(std::clamp(real() * factor, -1e30, 1e30)));
    }
    return values;
}

std::vector<int> Cursor::wholes(int count) {
    std::vector<int> values;
    while (std::ssize(values) < count) {
        values.push_back(whole());
    }
    return values;
}

std::vector<float> Cursor::energies(int count) {
    std::vector<float> values = reals(count, kev_per_mev);
    if (values.empty() || values.front() < 0 || !std::ranges::is_sorted(values)) {
        refuse("energies do not rise");
    }
    return values;
}

std::uint32_t Builder::append(const void* data, std::size_t size, std::size_t alignment) {
    const std::size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
    if (offset + size > most_bytes) {
        throw InputError("it needs more than the limit of 1 GiB");
    }
    if (size > 0) {
        bytes_.resize(offset + size);
        std::memcpy(&bytes_[offset], data, size);
    }
    return static_cast<std::uint32_t>(offset);
}

Curve Builder::curve(Cursor& in, double factor) {
    const Regions regions = read_regions(in);
    const int count = in.count();
    std::vector<Scheme> schemes(std::max(count - 1, 1), Scheme::linear);
    int interval = 0;
    for (const auto& [last, scheme] : regions) {
        for (; interval < std::min(last, count) - 1; ++interval) {
            schemes[interval] = scheme;
        }
    }
    if (std::ranges::count(schemes, Scheme::linear) == std::ssize(schemes)) {
        schemes.clear();
    }
    return {add_grid(in.energies(count)), add_grid(in.reals(count, factor)), add(schemes)};
}

Distribution Builder::distribution(Cursor& in, double factor) {
    const int form = in.count(0); // ten times the lines, plus the scheme
    const int count = in.count();
    if (form / 10 > count || form % 10 > 2) {
        throw InputError("a distribution has the form {}; Kerma samples histograms (1) and linear "
                         "tables (2)",
                         form);
    }
    const std::vector<float> x = in.reals(count, factor);
    const std::vector<float> pdf = in.reals(count, 1 / factor);
    const std::vector<float> cdf = in.reals(count);
    std::vector<Knot> knots(count);
    for (int i = 0; i < count; ++i) {
        knots[i] = {x[i], pdf[i], cdf[i]};
    }
    // A lone knot can only be a line.
    return {add(knots), count - form / 10 == 1 ? count : form / 10, form % 10 == 1};
}

Distribution Builder::equal_bins(const std::vector<float>& edges) {
    const std::size_t bins = edges.size() - 1;
    const float share = 1 / static_cast<float>(bins);
    std::vector<Knot> knots;
    for (std::size_t i = 0; i <= bins; ++i) {
        const float width = i < bins ? edges[i + 1] - edges[i] : 0;
        knots.push_back({edges[i], width > 0 ? share / width : 0, static_cast<float>(i) * share});
    }
    return {add(knots), 0, true};
}

AngleTables Builder::angles(const Cursor& in, int base, int locator) {
    if (locator <= 0) { // isotropic, or given by the law
        return {};
    }
    Cursor head = in.at(std::int64_t{base} + locator - 1);
    const int count = head.count();
    const std::vector<float> energies = head.energies(count);
    std::vector<Distribution> tables;
    for (const int place : head.wholes(count)) {
        Cursor table = in.at(std::int64_t{base} + std::abs(place) - 1);
        tables.push_back(place > 0   ? equal_bins(table.reals(33))
                         : place < 0 ? distribution(table, 1)
                                     : Distribution{});
    }
    return {add_grid(energies), add_grid(tables)};
}

OutgoingTable Builder::outgoing(Cursor in, int base, Law law) {
    OutgoingTable table{distribution(in, kev_per_mev)};
    const int count = table.energy.knots.count;
    if (law == Law::kalbach) {
        std::vector<Vec2> pairs;
        for (const float precompound : in.reals(count)) {
            pairs.emplace_back(precompound, in.real());
        }
        table.kalbach = add(pairs);
    } else if (law == Law::correlated) {
        std::vector<Distribution> cosines;
        for (const int place : in.wholes(count)) {
            Cursor angle = in.at(std::int64_t{base} + std::abs(place) - 1);
            cosines.push_back(place != 0 ? distribution(angle, 1) : Distribution{});
        }
        table.cosines = add(cosines);
    }
    return table;
}

void Builder::tabulated_law(Cursor& in, int base, int number, EnergyLaw& law) {
    const Regions regions = read_regions(in);
    law.stepped = regions.size() == 1 && regions[0].second == Scheme::histogram;
    const int count = in.count();
    law.energies = add_grid(in.energies(count));
    std::vector<OutgoingTable> tables;
    if (number == equal_energy_bins_law) {
        law.law = Law::tabular;
        for (const int edges = in.count(2); std::ssize(tables) < count;) {
            tables.push_back({equal_bins(in.energies(edges))});
        }
    } else {
        for (const int place : in.wholes(count)) {
            tables.push_back(outgoing(in.at(std::int64_t{base} + place - 1), base, law.law));
        }
    }
    law.tables = add_grid(tables);
}

Slice<EnergyLaw> Builder::laws(const Cursor& in, int base, int locator, double mass_ratio,
                               double q_kev) {
    std::vector<EnergyLaw> chain;
    do {
        Cursor head = in.at(std::int64_t{base} + locator - 1);
        if (chain.size() == most_chained_laws) {
            head.refuse("a chain of laws has no end");
        }
        locator = head.whole();
        const int number = head.whole();
        Cursor data = in.at(std::int64_t{base} + head.whole() - 1);
        EnergyLaw law{static_cast<Law>(number), curve(head)};
        if (number == equal_energy_bins_law || law.law == Law::tabular || law.law == Law::kalbach ||
            law.law == Law::correlated) {
            tabulated_law(data, base, number, law);
        } else if (law.law == Law::level) {
            law.threshold = static_cast<float>(data.real() * kev_per_mev);
            law.factor = static_cast<float>(data.real());
        } else if (law.law == Law::maxwell || law.law == Law::evaporation || law.law == Law::watt) {
            law.a = curve(data, kev_per_mev);
            law.b = law.law == Law::watt ? curve(data, 1 / kev_per_mev) : Curve{};
            law.threshold = static_cast<float>(data.real() * kev_per_mev);
        } else if (law.law == Law::phase_space) {
            law.bodies = data.whole();
            if (law.bodies < 3 || law.bodies > 5) {
                throw InputError("its law 66 has {} bodies; Kerma samples 3 to 5", law.bodies);
            }
            const double all = data.real(); // the bodies' mass, over the neutron's
            const double in_centre = mass_ratio / (mass_ratio + 1);
            law.threshold = static_cast<float>(-q_kev / in_centre);
            law.factor = static_cast<float>((all - 1) / all * in_centre);
        } else {
            refuse_law(number);
        }
        chain.push_back(law);
    } while (locator != 0);
    return add(chain);
}

} // namespace kerma::ace
