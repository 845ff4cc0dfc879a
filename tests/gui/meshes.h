#pragma once

#include "compute/study/open_scene.h"
#include "gui/mesh/mesh_workspace.h"
#include "gui/widgets/result_table.h"
#include "tests/gui/window_test.h"

#include <QPushButton>

namespace kerma::gui::test {

struct Meshes : WindowTest {
    MeshSession& meshes() { return static_cast<MeshWorkspace&>(window().workspace()).session(); }

    void open_thorax() {
        Scene thorax = open_scene("example:thorax");
        thorax.run.histories = 2e5;
        load(thorax);
    }

    void make_surface() {
        click(find<QPushButton>("Make Surface"));
        settle();
    }

    double in_table(int row, int column) {
        return find<ResultTable>("mesh table")
            .topLevelItem(row)
            ->data(column, Qt::UserRole)
            .toDouble();
    }

    static int covered_pixels(const QImage& image) {
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                count += image.pixel(x, y) != image.pixel(0, 0) ? 1 : 0;
            }
        }
        return count;
    }
};

} // namespace kerma::gui::test
