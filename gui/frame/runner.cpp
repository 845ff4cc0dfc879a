#include "gui/frame/runner.h"
#include "compute/io/files.h"
#include "gui/frame/keeping.h"

namespace kerma::gui {
namespace {

/// Less all that only concerns the views.
Scene problem_of(Scene scene) {
    scene.kept = {};
    std::erase_if(scene.meshes, [](const SceneMesh& mesh) { return !mesh.is_matter(); });
    const auto show = [](auto& items) {
        for (Item& item : items) {
            item.visible = true;
        }
    };
    show(scene.objects);
    show(scene.meshes);
    show(scene.lattices);
    show(scene.sources);
    show(scene.regions);
    show(scene.detectors);
    return scene;
}

/// What of that decides the result.
Scene deciding_part(const Scene& whole) {
    return deciding_edits_only(problem_of(whole));
}

} // namespace

Runner::Runner(Document& document, Jobs& jobs, Device device)
    : document_(document), device_(device),
      edited_(
          jobs,
          [](const StructureSteps& steps, const Progress& progress) {
              auto loaded = std::make_shared<LoadedScene>(*steps.of_run);
              loaded->structures = edited_structures(loaded->unedited, steps.edits, progress);
              return loaded;
          },
          [this] {
              follow_structures();
              emit updated();
          },
          {"Making structures"}),
      run_(device, [this] {
          QMetaObject::invokeMethod(
              this,
              [this] {
                  news_ = true;
                  take();
              },
              Qt::QueuedConnection);
      }) {
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &Runner::take);
    connect(&document, &Document::changed, this, &Runner::follow_document);
    connect(&document, &Document::replaced, this, &Runner::leave_document);
}

bool Runner::at_rest() const {
    return latest_.revision == revision_ && latest_.state != LiveState::loading &&
           latest_.state != LiveState::running;
}

void Runner::leave_document() {
    run_.abandon(); // or the new scene would wait for the old one's first picture
    submitted_.reset();
    of_run_.reset();
    edited_.reset();
    opened_at_ = revision_ + 1;
    latest_ = {.state = LiveState::loading};
}

void Runner::follow_document() {
    const bool opened = !submitted_;
    if (submitted_ != deciding_part(document_.scene())) { // hiding an item must not cost the dose
        restart();
    }
    const auto before = latest_.loaded;
    follow_structures();
    if (opened || latest_.loaded != before) {
        emit updated();
    }
}

void Runner::restart() {
    const std::filesystem::path kept = bulk_folder(document_.file()) / bulk_file::result;
    const bool reopened = !submitted_ && !document_.file().empty() && is_there(kept);
    submitted_ = deciding_part(document_.scene());
    revision_ = run_.submit(problem_of(document_.scene()), reopened ? kept : "");
    rest_.start(0);
}

void Runner::set_device(Device device) {
    device_ = device;
    run_.set_device(device);
    restart();
    emit device_changed();
}

void Runner::follow_structures() {
    const std::vector<StructureEdit>& edits = document_.scene().structures.edits;
    if (!of_run_ || of_run_->scene.structures.edits == edits) {
        edited_.reset();
    } else if (latest_.result_revision == revision_) { // or the run is about to bring them
        edited_.want({of_run_, edits});
    }
    latest_.loaded = edited_.result() && edited_.answered().value().of_run == of_run_
                         ? edited_.result()
                         : of_run_;
}

void Runner::take() {
    const bool sharpening = latest_.result_revision == revision_;
    if (!news_ || (sharpening && rest_.isActive())) {
        return;
    }
    news_ = false;
    latest_ = run_.latest();
    // News of the last document may still be on its way.
    if (latest_.revision < opened_at_) {
        latest_ = {.state = LiveState::loading};
    }
    of_run_ = latest_.loaded;
    follow_structures();
    // A picture that only sharpens can wait. On the CPU, drawing it takes cores from the run.
    rest_.start(device_.is_cuda() ? 30 : 200);
    emit updated();
}

} // namespace kerma::gui
