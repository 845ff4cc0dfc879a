#include "compute/photon/transport_setup.h"

#include "compute/photon/emitter_setup.h"
#include "compute/photon/majorants.h"

#include <algorithm>

namespace kerma::photon {

TransportSetup::TransportSetup(Device device, const Problem& problem) : device_(device) {
    update(problem);
}

void TransportSetup::update(const Problem& problem) {
    Matter matter(problem);
    EmitterTables sources = make_emitters(problem, matter);

    const bool same_tables =
        matter_ && matter_->materials == matter.materials && physics_ == problem.physics;
    const bool same_phantom = same_tables && matter_->phantom == matter.phantom;
    matter_.reset(); // if an upload fails, the next update starts afresh
    if (!same_tables) {
        tables_.emplace(device_, matter.materials, problem.physics);
        physics_ = problem.physics;
    }
    if (!same_phantom && matter.phantom) {
        upload_phantom(*matter.phantom);
    }
    std::vector<Body> bodies = matter.bodies;
    for (Body& body : bodies) {
        body.solid = on_device(body.solid, device_);
    }
    for (Emitter& emitter : sources.emitters) {
        emitter.place = on_device(emitter.place, device_);
    }
    bodies_ = {device_, bodies};
    emitters_ = {device_, sources.emitters};
    bins_ = {device_, sources.bins};
    steps_ = {device_, sources.steps};
    largest_weight_ = std::ranges::max(sources.emitters, {}, &Emitter::weight).weight;

    view_.xs = tables_->on_device();
    view_.matter = {bodies_.data(), matter.shared_bodies, matter.navigator().phantom,
                    voxels_.data(), media_.data()};
    view_.majorants = majorants_.data();
    view_.emitters = {emitters_.data(), static_cast<int>(emitters_.size()), bins_.data(),
                      steps_.data()};
    view_.seed = static_cast<std::uint64_t>(problem.scene.run.seed);
    matter_ = std::move(matter);
}

void TransportSetup::upload_phantom(const Phantom& phantom) {
    const Majorants majorants = find_majorants(phantom, tables_->on_host());
    view_.cells = majorants.layout;
    majorants_ = {device_, majorants.cells};
    media_ = {device_, phantom.media};
    voxels_ = {}; // there may not be room for both
    voxels_ = {device_, phantom.voxels};
}

} // namespace kerma::photon
