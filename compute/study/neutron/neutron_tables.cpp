#include "compute/study/neutron/neutron_output.h"

#include "compute/io/table/csv.h"

namespace kerma {
namespace {

std::string sites_csv(const std::vector<Vec3>& sites_mm) {
    CsvWriter csv;
    csv.text("x_mm").text("y_mm").text("z_mm").end_row();
    for (const Vec3& site : sites_mm) {
        csv.number(site.x).number(site.y).number(site.z).end_row();
    }
    return csv.str();
}

std::string cells_csv(const NeutronResult& result) {
    CsvWriter csv;
    for (const char* heading : {"lattice", "within", "column", "row", "x_mm", "y_mm", "z_mm",
                                "fission", "sigma", "relative_power", "power_w"}) {
        csv.text(heading);
    }
    csv.end_row();
    for (const CellPower& cell : result.cells) {
        csv.text(cell.lattice).text(cell.within).number(cell.column).number(cell.row);
        csv.number(cell.center_mm.x).number(cell.center_mm.y).number(cell.center_mm.z);
        csv.number(cell.fission.value).number(cell.fission.sigma);
        csv.number(cell.fission.value / cell.mean_fission);
        if (result.k && result.strength) {
            csv.number(cell.fission.value * result.strength->value * joules_per_fission);
        } else {
            csv.text("");
        }
        csv.end_row();
    }
    return csv.str();
}

} // namespace

std::map<std::string, std::string> neutron_tables(const NeutronResult& result) {
    std::map<std::string, std::string> tables;
    if (!result.cells.empty()) {
        tables["cell-powers"] = cells_csv(result);
    }
    if (result.k) {
        tables["fission-sites"] = sites_csv(result.fission_sites_mm);
    }
    return tables;
}

} // namespace kerma
