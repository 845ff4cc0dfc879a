// Showing and saving a detector's image.
#pragma once

#include "compute/model/grid.h"
#include "compute/model/image.h"
#include "gui/frame/workspace.h"

namespace kerma::gui {

/// How values become greys.
enum class Look {
    film,    ///< the more arrives the darker, on a logarithmic scale
    linear,  ///< the higher the brighter
    fraction ///< from black at 0 to white at 1
};

std::vector<std::uint8_t> greys_of(const Image& image, Look look);
QImage picture_of(const Image& image, Look look);

/// Asks for a file, and saves the image's values in it. A `panel` places it in the patient.
void export_image(const Frame& frame, QWidget* parent, const QString& name, const Image& image,
                  const std::optional<Grid>& panel);

} // namespace kerma::gui
