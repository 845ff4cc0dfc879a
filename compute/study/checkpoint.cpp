#include "compute/study/checkpoint.h"

#include "compute/io/files.h"

namespace kerma {
namespace {

constexpr std::string_view signature = "Kerma checkpoint";

/// Raise it when any `persist` changes, and go on reading the formats before it.
constexpr std::uint32_t checkpoint_format = 1;

struct Header {
    std::array<char, signature.size()> start;
    std::uint32_t format;
    Checksum checksum; ///< of the body
    std::uint64_t body_bytes;
};
static_assert(sizeof(Header) == 32);

Checksum checksum_of(std::string_view body) {
    Checksum checksum;
    checksum.add(body);
    return checksum;
}

/// Throws InputError unless the file is whole.
std::string body_of(std::string file) {
    if (!signature.starts_with(std::string_view(file).substr(0, signature.size()))) {
        throw InputError("it is not a checkpoint");
    }
    if (file.size() < sizeof(Header)) {
        throw InputError("it is cut off");
    }
    Header header{};
    Archive head(file.substr(0, sizeof(Header)));
    head(header);
    if (header.format != checkpoint_format) {
        throw InputError("it has format {}, and this version of Kerma reads format {}",
                         header.format, checkpoint_format);
    }
    file.erase(0, sizeof(Header));
    if (file.size() < header.body_bytes) {
        throw InputError("it is cut off");
    }
    if (checksum_of(file) != header.checksum) {
        throw InputError("it is damaged");
    }
    return file;
}

} // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, const LoadedScene& loaded,
                       Simulation& simulation, Device device)
    : file_(folder / "checkpoint.bin"), loaded_(loaded), simulation_(simulation), device_(device) {}

const RunIdentity& Checkpoint::identity() {
    if (!identity_) {
        identity_.emplace(loaded_, simulation_, device_);
    }
    return *identity_;
}

void Checkpoint::save() {
    RunIdentity own = identity();
    Archive archive;
    archive(own, simulation_);
    const std::string body = archive.take_bytes();
    Header header{{}, checkpoint_format, checksum_of(body), body.size()};
    signature.copy(header.start.data(), signature.size());
    Archive head;
    head(header);
    write_atomically(file_, [&](const std::filesystem::path& temporary) {
        write_bytes(temporary, {head.take_bytes(), body});
    });
    known_as_own_ = true;
}

Archive Checkpoint::open() {
    Archive archive(body_of(read_text(file_, std::numeric_limits<std::uintmax_t>::max())), device_);
    RunIdentity saved;
    archive(saved);
    saved.version = identity().version; // the format says what can be read
    if (const std::optional<std::string> difference = identity().difference(saved)) {
        throw InputError("it is of another run: {}", *difference);
    }
    known_as_own_ = true;
    return archive;
}

bool Checkpoint::is_of_this_run() try {
    if (!known_as_own_) {
        open();
    }
    return true;
} catch (const InputError&) {
    return false;
}

void Checkpoint::resume() try { open()(simulation_); } catch (const InputError& error) {
    throw InputError("{}: cannot be resumed: {}. Put that right, or leave out --resume to start "
                     "again",
                     file_.string(), error.what());
}

} // namespace kerma
