"""The validation plots, from the rows that the tests write to COMPARISON_FILE."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Row:
    test: str
    name: str
    ours: float
    our_sigma: float
    reference: float
    reference_sigma: float

    @property
    def percent(self) -> float:
        return 100 * (self.ours / self.reference - 1)

    @property
    def percent_sigma(self) -> float:
        return 100 * math.hypot(self.our_sigma, self.reference_sigma) / self.reference


Rows = list[Row]


def read_rows(table: Path, tests: str) -> Rows:
    """Those of the tests that a GoogleTest filter selects; the GPU's, where it has run."""
    lines = [line.split("\t") for line in table.read_text().splitlines()] if table.exists() else []
    rows = [
        Row(test, name, *map(float, numbers))
        for test, name, *numbers in lines
        if any(fnmatch(test, pattern) for pattern in tests.split(":"))
    ]
    if not rows:
        sys.exit(f"{tests} compared nothing. Do those tests have their data?")
    return [row for row in rows if row.test.endswith("/cuda")] or rows


def new_figure(rows: Rows, height: float) -> Figure:
    figure = Figure(figsize=(10, height), layout="constrained")
    device = "GPU" if rows[0].test.endswith("/cuda") else "CPU"
    figure.supxlabel(
        f"Kerma on the {device}. Bars are one standard error.", x=0.99, ha="right", size=8
    )
    return figure


def starting(rows: Rows, start: str) -> Rows:
    return [row for row in rows if row.name.startswith(start)]


def profile(top: Axes, bottom: Axes, rows: Rows, x: Sequence[float], label: str) -> None:
    """The reference as a line and Kerma as dots; below them, their difference."""
    (line,) = top.plot(x, [row.reference for row in rows], lw=1, label=label)
    top.plot(x, [row.ours for row in rows], ".", color=line.get_color())
    bottom.errorbar(
        x,
        [row.percent for row in rows],
        [row.percent_sigma for row in rows],
        fmt=".",
        lw=0.7,
        color=line.get_color(),
    )
    lowest, highest = top.dataLim.intervaly
    top.set_yscale("log" if highest > 20 * lowest else "linear")
    top.margins(y=0.25)
    top.legend(fontsize=8, ncols=2, loc="upper right")
    bottom.axhline(0, color="grey", lw=0.5)


def differences(
    axes: Axes, rows: Rows, labels: Sequence[str], offset: float = 0, label: str = ""
) -> None:
    places = range(len(rows))
    axes.errorbar(
        [place + offset for place in places],
        [row.percent for row in rows],
        [row.percent_sigma for row in rows],
        fmt="o",
        ms=4,
        lw=1,
        label=label,
    )
    axes.set_xticks(places, labels, size=8)
    axes.set_xlim(-0.5, len(rows) - 0.5)
    axes.axhline(0, color="grey", lw=0.5)


def geant4(rows: Rows) -> Figure:
    figure = new_figure(rows, 5.5)
    axes = figure.subplots(2, 3, sharex="col", height_ratios=[2, 1])
    panels = [
        (
            "A point source in water",
            "Radius (cm)",
            ["sphere_30", "sphere_100", "sphere_511", "sphere_1250"],
        ),
        ("Water, bone, lung, water", "Depth (cm)", ["slab_30", "slab_60", "slab_140", "slab_511"]),
        ("Foils above their K edges", "Depth (cm)", ["lead_100", "iodine_40"]),
    ]
    for (title, across, cases), top, bottom in zip(panels, *axes, strict=True):
        for case in cases:
            bins = starting(rows, f"{case} deposit ")
            edges = [float(row.name.split()[-1]) for row in bins]
            what, kev = case.split("_")
            label = f"{kev} keV" + (f", {what}" if len(cases) == 2 else "")
            profile(top, bottom, bins, [edge + edges[1] / 2 for edge in edges], label)
        top.set_title(title, size=10)
        bottom.set_xlabel(across)
    axes[0, 0].set_ylabel("Deposit per photon and bin (keV)")
    axes[1, 0].set_ylabel("Difference (%)")
    figure.suptitle("Kerma (dots) and Geant4 (lines)")
    return figure


def tg195(rows: Rows) -> Figure:
    figure = new_figure(rows, 3.6)
    panels = {"1": "half-value layers", "2": "radiography", "4.1": "a fan beam"}
    all_axes = figure.subplots(1, 3, sharey=True, width_ratios=[3, 6, 3])
    for (case, title), axes in zip(panels.items(), all_axes, strict=True):
        spectra = dict.fromkeys(row.name.split(", ")[1] for row in starting(rows, f"case {case},"))
        for place, spectrum in enumerate(spectra):
            found = starting(rows, f"case {case}, {spectrum},")
            labels = [row.name.split(", ")[2].replace(" ", "\n") for row in found]
            differences(axes, found, labels, 0.15 * (place - (len(spectra) - 1) / 2), spectrum)
        axes.set_title(f"Case {case}: {title}", size=10)
        axes.legend(fontsize=8)
    all_axes[0].set_ylabel("Difference (%)")
    figure.suptitle("Kerma against the mean of TG-195's four codes")
    return figure
