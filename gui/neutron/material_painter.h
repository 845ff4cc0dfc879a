#pragma once

#include "gui/scene/session.h"
#include "render/material_picture.h"

#include <QImage>

namespace kerma::gui {

struct Finish;

struct MaterialKey {
    QString name;
    QColor colour;
};

/// Paints a neutron result's geometry by material, under the views' pictures. The 3-D picture is
/// coarse at once, and made fine on a worker thread.
class MaterialPainter {
public:
    explicit MaterialPainter(Session& session) : session_(session) {}

    /// Null paints nothing.
    void set_map(const std::shared_ptr<const neutron::MaterialMap>& map);
    /// Once for each name, empty space aside. Fuels have warm colours.
    const std::vector<MaterialKey>& key() const { return key_; }
    QColor colour_of(const std::string& material) const;

    void paint_slice(const Ink& ink, double scale);
    /// Over the wash, for the slice that was last painted.
    void paint_borders(const Ink& ink) const;
    void paint_volume(const Ink& ink, const Finish& finish, bool cut_away);

private:
    struct Traced {
        render::MaterialRequest request;
        QImage colours, borders;
    };

    static Traced traced(const render::MaterialRequest& request, bool volume);
    render::MaterialRequest request_for(const Ink& ink, double scale) const;
    void refine(const render::MaterialRequest& request);

    Session& session_;
    std::shared_ptr<const neutron::MaterialMap> map_;
    std::vector<MaterialKey> key_;
    std::list<Traced> slices_; ///< the last painted first
    Traced coarse_, fine_;
    bool refining_ = false;
};

} // namespace kerma::gui
