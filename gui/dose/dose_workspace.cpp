#include "gui/dose/dose_workspace.h"

namespace kerma::gui {
namespace {

[[maybe_unused]] const bool registered = register_workspace<DoseWorkspace>("Dose", 10);

} // namespace

DoseWorkspace::DoseWorkspace(const Frame& frame) : session_(frame), views_(new ViewGrid(session_)) {
    setCentralWidget(views_);
}

DoseWorkspace::~DoseWorkspace() {
    delete views_;
}

} // namespace kerma::gui
