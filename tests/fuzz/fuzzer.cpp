// KERMA_FUZZ_PARSER=NAME kerma-fuzz CORPUS [libFuzzer's options] fuzzes one parser, after adding
// its seeds to that folder. With no such name it lists the parsers.
#include "compute/core/error.h"
#include "tests/fuzz/parsers.h"

#include <fstream>

namespace {

using namespace kerma::test;

const Parser* chosen = nullptr;

const TemporaryFolder& scratch() {
    static const TemporaryFolder folder;
    return folder;
}

} // namespace

/// As on a machine with little memory. From Kerma's own code std::bad_alloc is a finding; from
/// GDCM, whose second tries at a damaged file believe any length, it is a refusal of the file.
void* operator new(std::size_t bytes) {
    if (bytes > std::size_t{256} << 20) {
        throw std::bad_alloc();
    }
    return std::malloc(bytes);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}

/// ASan has its own forms of new that do not throw, whose memory now goes to free.
extern "C" const char* __asan_default_options() { // NOLINT(bugprone-reserved-identifier)
    return "alloc_dealloc_mismatch=0";
}

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    const char* name = std::getenv("KERMA_FUZZ_PARSER");
    const auto found = std::ranges::find(parsers(), name != nullptr ? name : "", &Parser::name);
    if (found == parsers().end()) {
        for (const Parser& parser : parsers()) {
            std::puts(parser.name.c_str());
        }
        std::exit(name == nullptr ? 0 : 2);
    }
    chosen = &*found;
    const std::filesystem::path corpus = *argc > 1 ? (*argv)[1] : "";
    for (int number = 0; const std::string& seed : chosen->seeds(scratch())) {
        if (is_directory(corpus)) { // and not a finding that is to be tried again
            std::ofstream(corpus / fmt::format("seed{}", ++number), std::ios::binary) << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    try {
        chosen->read(scratch(), {reinterpret_cast<const char*>(bytes), size});
    } catch (const kerma::InputError&) {
        return 0; // a refusal is an answer
    }
    return 0;
}
