"""pictures.py [IMAGE...]: remakes the pictures in docs/images, or those that are named.

Run it with the environment's Python once `./run test` has built the programs and their tests.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import plots
from matplotlib.figure import Figure
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs/images"


@dataclass(frozen=True)
class Studio:
    """An empty folder, with settings of its own, in which one picture is made."""

    programs: Path
    folder: Path
    comparisons: Path | None

    def run(self, *command: str | Path, **variables: str) -> str:
        environment = os.environ | {
            "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}",
            "XDG_CONFIG_HOME": str(self.folder),
            "QT_QPA_PLATFORM": "xcb",
        }
        return subprocess.check_output(
            command, cwd=self.folder, env=environment | variables, text=True
        )

    def on_screen(self, *command: str, **variables: str) -> None:
        self.run("xvfb-run", "-a", "-s", "-screen 0 2800x1600x24", *command, **variables)


Recipe = Callable[[Studio], Path]


def window(
    *arguments: str, size: str = "1366x768", theme: str = "dark", histories: str = ""
) -> Recipe:
    """`kerma ARGUMENTS --screenshot`. An example may be given fewer histories."""

    def make(studio: Studio) -> Path:
        (studio.folder / "Kerma").mkdir()
        (studio.folder / "Kerma/Kerma.conf").write_text(
            f"[General]\nlight_theme={theme == 'light'}\n"
        )
        opened = list(arguments)
        if histories:
            scene = studio.run("kerma-cli", "examples", opened[0].removeprefix("example:"))
            opened[0] = "scene.toml"
            (studio.folder / opened[0]).write_text(
                re.sub(r"histories = \S+", f"histories = {histories}", scene)
            )
        studio.on_screen("kerma", *opened, "--screenshot", "shot.png", "--size", size)
        return studio.folder / "shot.png"

    return make


def shot(test: str, name: str, theme: str = "dark") -> Recipe:
    """What a test of the window saves with `shoot(name)`."""

    def make(studio: Studio) -> Path:
        studio.on_screen("gui_tests", f"--gtest_filter={test}", SHOT_DIR=str(studio.folder))
        return studio.folder / theme / f"{name.lower().replace(' ', '_')}.png"

    return make


def plot(program: str, tests: str, draw: Callable[[plots.Rows], Figure]) -> Recipe:
    """The figures that these tests compare with a reference."""

    def make(studio: Studio) -> Path:
        table = studio.comparisons or studio.folder / "comparisons.tsv"
        if not studio.comparisons:
            studio.run(program, f"--gtest_filter={tests}", COMPARISON_FILE=str(table))
        draw(plots.read_rows(table, tests)).savefig(studio.folder / "plot.png", dpi=100)
        return studio.folder / "plot.png"

    return make


def scanners(studio: Studio) -> Path:
    device = json.loads(studio.run("kerma-cli", "devices", "--json"))["default"]
    effort = "1" if device == "cuda" else "0.4"
    rows = []
    for preset, measured in plots.MEASURED.items():
        for test, key in zip(("sensitivity", "scatter", "count-rate"), measured, strict=True):
            report = studio.run(
                "kerma-cli", "nema", preset, "--test", test, "--effort", effort, "--json"
            )
            ours = json.loads(report)["nema"][key]
            rows.append(
                plots.Row(
                    f"{test}/{device}",
                    f"{preset} {key}",
                    ours["value"],
                    ours["sigma"],
                    measured[key],
                    0,
                )
            )
    plots.scanners(rows).savefig(studio.folder / "plot.png", dpi=100)
    return studio.folder / "plot.png"


def sweep(studio: Studio) -> Path:
    studio.run(sys.executable, ROOT / "docs/sweep.py")
    return studio.folder / "sweep.png"


SCREENSHOTS: dict[str, Recipe] = {
    "window.png": window("example:thorax", size="2000x1125", histories="5e6"),
    "scene.png": window("example:chest-ct", theme="light", histories="3e6"),
    "organs.png": shot("Measuring.TheHeartInTheBeam*", "organs"),
    "pet.png": shot("PetWindow.TheNemaExample*", "pet"),
    "pet-brain.png": shot("PetWindow.TheBrainExample*", "pet-brain", "light"),
    "pet-nema.png": shot("PetWindow.TwoScanners*", "pet-nema"),
    "detect.png": shot("Detecting.TheExamplesSeeds*", "detect selected"),
    "rings.png": shot("Detecting.TheExamplesSeeds*", "detect rings", theme="light"),
    "neutron-sphere.png": shot("Neutrons.Enlarging*", "neutron sphere"),
    "neutron-lattice.png": shot("Neutrons.ALattice*", "neutron lattice", "light"),
    "neutron-head.png": shot("Neutrons.TheLibrary*", "neutron head"),
}

PLOTS: dict[str, Recipe] = {
    "sweep.png": sweep,
    "geant4.png": plot("engine_tests", "Geant4.P*:Geant4.Foils*", plots.geant4),
    "tg195.png": plot("engine_tests", "Tg195.*", plots.tg195),
    "openmc.png": plot("neutron_tests", "Continuous.TenCases*", plots.openmc),
    "scanners.png": scanners,
}


def main() -> None:
    recipes = SCREENSHOTS | PLOTS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="*", metavar="IMAGE")
    parser.add_argument(
        "--comparisons",
        type=lambda name: Path(name).resolve(),
        metavar="FILE",
        help="plot this COMPARISON_FILE, from a run of the tests elsewhere",
    )
    options = parser.parse_args()
    names = options.images or sorted({*recipes, *(file.name for file in IMAGES.iterdir())})
    if unknown := [name for name in names if name not in recipes]:
        parser.error(f"there is no recipe for {', '.join(unknown)}")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            made = recipes[name](Studio(ROOT / "build/bin", Path(folder), options.comparisons))
            picture = Image.open(made).convert("RGB")
            (picture.quantize() if name in PLOTS else picture).save(IMAGES / name, optimize=True)
        print(name, flush=True)


if __name__ == "__main__":
    main()
