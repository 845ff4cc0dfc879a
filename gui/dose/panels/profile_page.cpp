#include "compute/io/table/analysis_csv.h"
#include "gui/dose/panels/measure_page.h"
#include "gui/widgets/controls.h"

#include <QToolButton>

namespace kerma::gui {
namespace {

class ProfilePage : public MeasurePage {
public:
    explicit ProfilePage(DoseSession& session) : MeasurePage(session) {
        chart_->setObjectName("profile");
        set_content({chart_});
        const auto add = [this](const Command& command, const std::function<void()>& run) {
            add_control(button_for(add_command(this, command, run), true));
        };
        add({"Draw", "profile", {}, "Then drag a line in a slice"}, [this] {
            session_.change_display([](Display& display) { display.tool = Tool::profile; });
        });
        add({"Depth", "source", {}, "Along the beam's axis"}, [this] { follow_beam(2); });
        add({"Lateral", "crosshair", {}, "Across the beam, through the crosshair"},
            [this] { follow_beam(0); });
        add_export("Profile", "Profile", [this] {
            export_chart("Profile", chart_->chart(),
                         [points = points_, unit = unit_] { return profile_csv(points, unit); });
        });
    }

private:
    /// `axis` is one of the beam's own: see beam_axes.
    void follow_beam(int axis) {
        const std::vector<Source>& sources = session_.scene().sources;
        const auto aimed = [](const Source& source) {
            return source.is_aimed() && source.start_mm() != source.target_mm;
        };
        const auto& [key, index] = session_.selection();
        const auto beam = key == "source" && index < sources.size() && aimed(sources[index])
                              ? sources.begin() + static_cast<std::ptrdiff_t>(index)
                              : std::ranges::find_if(sources, aimed);
        if (beam == sources.end()) {
            session_.frame().banner.say(Banner::Topic::notice,
                                        "The scene has no beam; draw a line instead.");
            return;
        }
        const DVec3 way = beam_axes(*beam)[axis] * (axis == 2 ? -1.0 : 1.0);
        const DVec3 through = axis == 2 ? beam->target_mm : session_.crosshair();
        const Bounds& bounds = session_.bounds();
        const DVec3 middle = through + way * glm::dot(bounds.center() - through, way);
        const DVec3 reach = way * glm::dot(glm::abs(way), bounds.size()) / 2.0;
        session_.change_display([&](Display& display) {
            display.profile_line = Segment{middle - reach, middle + reach};
        });
    }

    std::vector<ProfilePoint> profile_of(const HostDose& dose) const {
        const Display& display = session_.display();
        const Volume& volume = display.show_air ? *dose.whole : *dose.without_air;
        auto points = line_profile(volume.grid, volume.values, dose.sigma,
                                   display.profile_line->from_mm, display.profile_line->to_mm);
        for (ProfilePoint& point : points) {
            if (!display.show_air) { // hidden air has no error either
                point.sigma = std::min(point.sigma, point.dose);
            }
        }
        return points;
    }

    static Series series_of(const std::vector<ProfilePoint>& points, const ScaledUnit& unit,
                            Series series) {
        for (const ProfilePoint& point : points) {
            series.points << QPointF(point.distance_mm, point.dose * unit.factor);
            series.sigma.push_back(point.sigma * unit.factor);
        }
        return series;
    }

    void refresh() override {
        const Measurement& measured = session_.measurement();
        if (!measured.dose || !session_.display().profile_line) {
            points_.clear();
            chart_->set_chart(
                {.note = "Draw a line in a slice, or take the beam's depth or lateral profile."});
            return;
        }
        unit_ = measured.dose->whole->unit;
        points_ = profile_of(*measured.dose);
        const ScaledUnit unit(measured.dose->high, unit_);
        Chart chart{
            {"Distance along the line (mm)"},
            {session_.quantity_title() + " (" + unit.name + ')', session_.display().logarithmic}};
        chart.series.push_back(series_of(
            points_, unit,
            {measured.dose->sigma.empty() ? "" : session_.quantity_title() + " ± 1 σ", 0x3D8BEB}));
        if (measured.kerma) {
            chart.series.push_back(
                series_of(profile_of(*measured.kerma), unit,
                          {.name = "Kerma", .colour = 0x4CC35A, .style = Qt::DotLine}));
        }
        if (measured.comparable()) {
            chart.series.push_back(
                series_of(profile_of(*measured.request.reference), unit,
                          {.name = "Reference", .colour = 0xE2A336, .style = Qt::DashLine}));
        }
        chart_->set_chart(std::move(chart));
    }

    ChartView* chart_ = new ChartView;
    std::vector<ProfilePoint> points_;
    std::string unit_;
};

} // namespace

MeasurePage* make_profile_page(DoseSession& session) {
    return new ProfilePage(session);
}

} // namespace kerma::gui
