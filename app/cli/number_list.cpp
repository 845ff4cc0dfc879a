#include "app/cli/number_list.h"

#include "compute/core/error.h"
#include "compute/core/text.h"

#include <cmath>

namespace kerma::cli {

std::vector<double> numbers_of(std::string_view option, const std::string& text,
                               std::string_view example, double limit) {
    const std::vector<std::string_view> parts = split(text, ',');
    std::vector<double> numbers;
    for (const std::string_view part : parts) {
        if (const auto number = to_number(trim(part)); number && std::abs(*number) < limit) {
            numbers.push_back(*number);
        }
    }
    if (numbers.size() != parts.size() || parts.size() != split(example, ',').size()) {
        throw InputError("{0}={1} cannot be read; write it like {0}={2}", option, text, example);
    }
    return numbers;
}

} // namespace kerma::cli
