"""pictures.py [IMAGE...]: remakes the pictures of the manual and the gallery, or those named.

Run it with the environment's Python once `./run test` has built the programs and their tests.
Two of the gallery's pictures need ACE_LIBRARY, the absolute path of a folder of ACE files.
"""

import argparse
import json
import os
import re
import shutil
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
GALLERY = ROOT / "resources/gallery"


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
    """What a test of the window saves with `save_screenshot(name)`."""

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
                "kerma-cli",
                "nema",
                preset,
                "--test",
                test,
                "--effort",
                effort,
                "--json",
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


def card(name: str) -> Recipe:
    """The views alone, small, for the gallery."""

    def make(studio: Studio) -> Path:
        made = studio.folder / "card.png"
        kind, _, example = name.partition(":")
        opened = name
        text = studio.run("kerma-cli", "examples", example) if kind == "example" else ""
        if '"linac"' in text:  # without the panel of beams
            opened = "scene.toml"
            view = "[view]\nonly = 'Axial'\npanels = ['Scene']\n"
            (studio.folder / opened).write_text(text.partition("[view]")[0] + view)
        if "ACE library" in text:
            opened = "scene.toml"
            library = f"[neutron]\nace = '{os.environ['ACE_LIBRARY']}'"
            (studio.folder / opened).write_text(text.replace("[neutron]", library))
        studio.on_screen(
            "kerma",
            opened,
            "--screenshot",
            str(made),
            "--size",
            "1280x720",
            KERMA_SECONDS="6",
        )
        left = 400 if kind == "lesson" else 340
        Image.open(made).crop((left, 90, 1190, 650)).reduce(2).save(made)
        return made

    return make


def drag(studio: Studio) -> Path:
    """The tube's way round the patient, and back."""
    studio.on_screen(
        "gui_tests",
        "--gtest_filter=Tutorial.TheTubeGoesRound*",
        SHOT_DIR=str(studio.folder),
    )
    frames = [
        Image.open(file).convert("RGB").crop((310, 68, 1280, 668)).resize((647, 400))
        for file in sorted(studio.folder.glob("dark/drag_*.png"))
    ]
    colours = frames[len(frames) // 2].quantize(200, Image.Quantize.FASTOCTREE)
    frames = [frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames]
    made = studio.folder / "drag.gif"
    frames[0].save(
        made,
        save_all=True,
        append_images=frames[1:] + frames[-2:0:-1],
        duration=140,
        loop=0,
    )
    return made


def sweep(studio: Studio) -> Path:
    """By the first example of the page on Python."""
    example = (ROOT / "docs/python.md").read_text().split("```python\n")[1].partition("```")[0]
    studio.run("env", f"PYTHONPATH={ROOT / 'build/python'}", sys.executable, "-c", example)
    return studio.folder / "sweep.png"


SCREENSHOTS: dict[str, Recipe] = {
    "window.png": window("example:thorax", size="2000x1125", histories="5e6"),
    "one-scene.png": window("example:image-guidance", size="2000x1125"),
    "scene.png": window("example:chest-ct", theme="light", histories="3e6"),
    "c-arm.png": window("example:c-arm", histories="5e6"),
    "study.png": shot("Studies.OrganDosesFollow*", "study"),
    "plan.png": window("example:four-field-box"),
    "linac.png": shot("Planning.LeavesJaws*", "linac"),
    "organs.png": shot("Measuring.TheHeartInTheBeam*", "organs"),
    "pet.png": shot("PetWindow.TheNemaExample*", "pet"),
    "pet-brain.png": shot("PetWindow.TheBrainExample*", "pet-brain", "light"),
    "pet-nema.png": shot("PetWindow.TwoScanners*", "pet-nema"),
    "detect.png": shot("Detecting.TheExamplesSeeds*", "detect selected"),
    "rings.png": shot("Detecting.TheExamplesSeeds*", "detect rings", theme="light"),
    "neutron-sphere.png": shot("Neutrons.Enlarging*", "neutron sphere"),
    "neutron-lattice.png": shot("Neutrons.ALattice*", "neutron lattice", "light"),
    "neutron-head.png": shot("Neutrons.TheLibrary*", "neutron head"),
    "mesh.png": shot("Meshes.FromACt*", "mesh error"),
    "shield.png": shot("Meshes.ALeadShield*", "mesh shield"),
    "lesson.png": shot("Lessons.Attenuation", "lesson attenuation 3"),
    "tutorial.png": shot("Tutorial.FromTheTube*", "tutorial"),
}

PLOTS: dict[str, Recipe] = {
    "sweep.png": sweep,
    "geant4.png": plot("engine_tests", "Geant4.P*:Geant4.Foils*", plots.geant4),
    "electrons.png": plot("electron_tests", "ElectronCases.*MeetGeant4*:*Return*", plots.electrons),
    "tg195.png": plot("engine_tests", "Tg195.*", plots.tg195),
    "openmc.png": plot("neutron_tests", "Continuous.TenCases*", plots.openmc),
    "scanners.png": scanners,
}


CARDS: dict[str, Recipe] = {
    f"{kind}-{name}.jpg": card(f"{kind}:{name}")
    for kind, names in {
        "example": [file.stem for file in (ROOT / "resources/examples").iterdir()],
        "lesson": [file.stem.partition("-")[2] for file in (ROOT / "resources/lessons").iterdir()],
    }.items()
    for name in names
}


def keep(name: str, made: Path) -> None:
    if made.suffix == ".gif":
        shutil.copy(made, IMAGES / name)
        return
    picture = Image.open(made).convert("RGB")
    if name in CARDS:
        picture.save(GALLERY / name, quality=85, optimize=True)
    else:
        (picture.quantize() if name in PLOTS else picture).save(IMAGES / name, optimize=True)


def main() -> None:
    recipes = SCREENSHOTS | PLOTS | CARDS | {"drag.gif": drag}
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
            studio = Studio(ROOT / "build/bin", Path(folder), options.comparisons)
            keep(name, recipes[name](studio))
        print(name, flush=True)


if __name__ == "__main__":
    main()
