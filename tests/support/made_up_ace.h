// ACE tables that are written from the specification.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

namespace kerma::test {

using Numbers = std::vector<double>;

inline Numbers operator+(Numbers a, const Numbers& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

/// No interpolation regions, two energies, and the same value at both.
inline Numbers constant(double value) {
    return {0, 2, 1e-11, 20, value, value};
}

/// All that follows a table's opening lines.
inline std::string ace_arrays(std::vector<std::size_t> nxs, const std::array<std::size_t, 32>& jxs,
                              const Numbers& xss) {
    std::string out;
    for (int line = 0; line < 4; ++line) {
        out += "      0         0.      0         0.      0         0.      0         0.\n";
    }
    nxs.resize(16);
    nxs.insert(nxs.end(), jxs.begin(), jxs.end());
    for (std::size_t i = 0; i < nxs.size(); ++i) {
        out += fmt::format("{:9}{}", nxs[i], i % 8 == 7 ? "\n" : "");
    }
    for (std::size_t i = 0; i < xss.size(); ++i) {
        out += fmt::format("{:20.11E}{}", xss[i], i % 4 == 3 || i + 1 == xss.size() ? "\n" : "");
    }
    return out;
}

/// A nuclide of 10 b at all energies: 1 b absorbs, 4 b scatter elastically, and 5 b are one
/// reaction.
struct MadeUp {
    std::string name = "92235.80c";
    double kt_mev = 2.53e-8;
    int mt = 91, type = 1, law = 3;
    Numbers law_data{1, 0.5};
    Numbers elastic_angles; ///< none is isotropic
    Numbers nu;
    bool version_2 = false;

    /// Where `law_data` starts in the block DLW.
    static constexpr double law_place = 10;

    std::string text() const {
        Numbers xss;
        std::array<std::size_t, 32> jxs{};
        const auto block = [&](int place, const Numbers& numbers) {
            jxs.at(place - 1) = numbers.empty() ? 0 : xss.size() + 1;
            xss = xss + numbers;
        };
        block(1, {1e-11, 20, 10, 10, 1, 1, 4, 4, 0.5, 0.5});
        block(2, nu);
        block(3, {1.0 * mt});
        block(4, {-2});
        block(5, {1.0 * type});
        block(6, {1});
        block(7, {1, 2, 5, 5});
        block(8, {elastic_angles.empty() ? 0.0 : 1.0, 0});
        block(9, elastic_angles);
        block(10, {1});
        block(11, Numbers{0, 1.0 * law, law_place} + constant(1) + law_data);

        std::string out =
            fmt::format("{:>10}    9.000000  {:.4E}   12/17/12\nmade up\n", name, kt_mev);
        if (version_2) {
            out = fmt::format("2.0.1     {}0nc    MADE-UP\n9.0 {:.4e} 2018-05-02    2\n",
                              name.substr(0, name.size() - 1), kt_mev) +
                  out;
        }
        return out + ace_arrays({xss.size(), std::stoul(name), 2, 1, 1}, jxs, xss);
    }
};

/// Laws 4, 44 and 61 with one incident energy. The density rises as E from 0 to 3 MeV.
inline Numbers triangle() {
    return {0, 1, 1, MadeUp::law_place + 4, 2, 2, 0, 3, 0, 2.0 / 3, 0, 1};
}

} // namespace kerma::test
