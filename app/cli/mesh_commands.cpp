// The commands `surface` and `simplify`.
#include "app/cli/families.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/overwrite_option.h"
#include "compute/commands/mesh.h"

namespace kerma::cli {

void declare_meshes(CommandLine& line) {
    const char* const formats = ".stl, .obj, .ply, .off, .gltf or .glb";
    auto& enclosing = line.keep<commands::SurfaceArguments>();
    CLI::App& surface =
        line.add("surface", "Make a closed surface from a volume or a structure", [&] {
            return commands::surface(enclosing, line.device().apply(),
                                     ProgressBar().progress("making the surface"));
        });
    surface.add_option("FILE", enclosing.of.file, "A volume, a DICOM folder or an RTSTRUCT")
        ->required();
    surface.add_option("-o,--output", enclosing.output, formats)->type_name("MESH")->required();
    CLI::App& what = *surface.add_option_group("What to enclose")->require_option(1);
    what.add_option("--level", enclosing.of.level, "The voxels with this value or more")
        ->type_name("VALUE");
    what.add_option("--structure", enclosing.of.structure, "An organ or a label")
        ->type_name("NAME");
    SurfaceOptions& options = enclosing.of.options;
    surface.add_option("--smooth-mm", options.smooth_mm, "Smooth away detail below this size");
    const auto set_crop = [&options](const std::vector<double>& box) {
        options.crop = {{box.at(0), box.at(1), box.at(2)}, {box.at(3), box.at(4), box.at(5)}};
    };
    surface
        .add_option_function<std::vector<double>>("--crop-mm", set_crop,
                                                  "Cut to a box between two corners (LPS)")
        ->option_text("X,Y,Z,X,Y,Z")
        ->delimiter(',')
        ->expected(6);
    surface.add_flag("--fill-cavities", options.fill_cavities, "Fill what is closed off inside");
    surface.add_flag("--largest-piece", options.largest_piece, "Drop all other pieces");
    surface.add_option("--names", enclosing.of.names, "A CSV table of each label's name");
    surface.add_option("--series", enclosing.of.series, "The UID of one series in a DICOM folder");
    declare_flaws(surface, enclosing.crossings);
    declare_overwrite(surface, enclosing.foreign);
    line.device().declare(surface);

    auto& simplifying = line.keep<commands::SimplifyArguments>();
    CLI::App& simplify = line.add("simplify", "Give a mesh fewer triangles", [&] {
        return commands::simplify(simplifying, line.device().apply(),
                                  ProgressBar().progress("simplifying"));
    });
    simplify.add_option("IN", simplifying.input, "A mesh file")->required();
    simplify.add_option("-o,--output", simplifying.output, formats)->type_name("OUT")->required();
    CLI::App& until = *simplify.add_option_group("Where to stop")->require_option(1);
    until.add_option("--ratio", simplifying.target.ratio, "The share of the triangles to keep")
        ->type_name("R");
    const auto set_triangles = [&](double count) { // so that 1e5 will do
        simplifying.target.triangles =
            count >= 1 ? static_cast<std::size_t>(std::min(count, 1e15)) : 0;
    };
    until.add_option_function<double>("--triangles", set_triangles, "At most so many")
        ->type_name("N");
    until
        .add_option("--max-error-mm", simplifying.target.max_error,
                    "The greatest distance from the input")
        ->type_name("E");
    declare_overwrite(simplify, simplifying.foreign);
    line.device().declare(simplify);
}

} // namespace kerma::cli
