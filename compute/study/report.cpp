#include "compute/study/report.h"

namespace kerma {

Json figure_json(const Figure& figure) {
    return {{"value", figure.value}, {"sigma", figure.sigma}};
}

std::string figure_text(const Figure& figure) {
    return figure.value > 0
               ? fmt::format("{:.5g} (± {:.2f} %)", figure.value, 100 * figure.sigma / figure.value)
               : "0";
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace kerma
