// Images with known objects in them, for detection.
#pragma once

#include "compute/detect/detect.h"

namespace kerma::test {

struct Placement {
    DVec2 position{0};
    double angle_deg = 0;
    double scale = 1;
};

/// The signed distance from an object's outline, in its own frame.
using Outline = std::function<double(double u, double v)>;

/// A plate with an arm and a hole, 84 pixels long.
double bracket(double u, double v);
Outline disc(double radius);
Outline bar(double length, double width);

/// Objects take 40 % from a background of 170. `noise` is the half width of uniform noise.
Image painted(const IVec2& size, const Outline& outline, const std::vector<Placement>& objects,
              double noise = 0);
Image painted_template(const IVec2& size, const Outline& outline);

struct DetectionCase {
    Image image, pattern;
    std::vector<Placement> objects;
};

/// W1: 16 brackets in 2048² noisy pixels of 8 bits, and a template of 96².
DetectionCase detection_w1();

struct Accuracy {
    int found = 0; ///< objects with a match within 3 pixels
    int extras = 0;
    double rms_px = 0, rms_deg = 0;
};

Accuracy accuracy_of(const std::vector<detect::Match>& matches,
                     const std::vector<Placement>& objects, double angle_period_deg = 360);

} // namespace kerma::test
