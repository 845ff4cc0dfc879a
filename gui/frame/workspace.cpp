#include "gui/frame/workspace.h"

#include "gui/widgets/text.h"

namespace kerma::gui {

void Frame::save(const std::filesystem::path& file, std::function<void()> write) const {
    jobs.run(
        "Saving " + qt(file.filename()),
        [write = std::move(write), file](const Progress&) {
            write();
            return file;
        },
        [&banner = banner](const std::filesystem::path& saved) {
            banner.say(Banner::Topic::notice, "Saved " + qt(saved));
        });
}

std::map<int, WorkspaceKind>& workspace_kinds() {
    static std::map<int, WorkspaceKind> kinds;
    return kinds;
}

} // namespace kerma::gui
