// The commands `examples` and `devices`.
#include "app/cli/families.h"
#include "app/overwrite_option.h"
#include "compute/commands/lists.h"

namespace kerma::cli {

void declare_lists(CommandLine& line) {
    auto& listing = line.keep<commands::ExamplesArguments>();
    CLI::App& examples = line.add("examples", "List the examples, or write one out to edit",
                                  [&] { return commands::examples(listing); });
    CLI::Option* name = examples.add_option("NAME", listing.name, "One of the list");
    examples.add_option("-o,--output", listing.folder, "The folder to write it to")
        ->type_name("DIR")
        ->needs(name);
    declare_overwrite(examples, listing.foreign);
    line.add("devices", "List the CPU and the GPUs", [] { return commands::devices(); });
}

} // namespace kerma::cli
