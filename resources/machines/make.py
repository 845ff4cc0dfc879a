"""Fits the built-in machines, and writes them beside this file.

    make.py KERMA_CLI SCANS [EFFORT]

SCANS is a folder of the scans that the manual names, in the columns that `commission` reads.
A machine starts from the nearest one that has been fitted, so what has no scans is borrowed.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from itertools import pairwise
from pathlib import Path
from typing import Any

Machine = dict[str, Any]

# Ali and Rogers, Phys. Med. Biol. 57 (2012) 31, table 5: the end point in MeV, and C1 to C4.
SPECTRA = {
    6: (5.76, 1.222, 5.147, -1.186, 0.00881),
    10: (10.46, 0.702, 6.226, -1.285, 0.03891),
    15: (14.58, 4.614, 3.804, -1.060, 0.14034),
    18: (18.33, 3.347, 5.847, -1.228, 0.43160),
}
RADII_MM = [0, 15, 30, 50, 75, 100, 130, 160, 190, 215, 235, 245, 255, 265, 285]
FLATTENED = [1, 1.005, 1.015, 1.03, 1.045, 1.055, 1.065, 1.07, 1.07, 1.06, 1, 0.7, 0.2, 0, 0]
# Without a filter, only the target's backing and a thin plate are in the beam.
UNFLATTENED: Machine = {
    "tungsten_g_cm2": 1.5,
    "aluminium_g_cm2": 3,
    "softening": 0.03,
    "scatter_percent": [1.5, 1.0],
    "leakage_percent": 0.02,  # an Elekta's fell by 60 % when its filter was taken out
}


def spectrum(mv: int) -> Machine:
    end_mev, c1, c2, c3, c4 = SPECTRA[mv]
    return {
        "energy_kev": 1000 * end_mev,
        "tungsten_g_cm2": c1**2,
        "aluminium_g_cm2": c2**2,
        "slope": c3,
        "annihilation": c4,
        "contamination_kev": 550 + 130 * mv,
    }


def cone(mev: float) -> Machine:
    """Bremsstrahlung narrows as the energy rises. The primary collimator cuts it off."""
    return {
        "fluence": [
            [r, min(edge, 1) / (1 + (r * mev / 1500) ** 1.4)]
            for r, edge in zip(RADII_MM, FLATTENED, strict=True)
        ]
    }


def widened(machine: Machine, factor: float) -> Machine:
    """The cone of a machine whose energy is lower by this factor."""
    rows = machine["fluence"]

    def at(radius: float) -> float:
        (r0, f0), (r1, f1) = next((a, b) for a, b in pairwise(rows) if b[0] > radius)
        return float(f0 + (f1 - f0) * (radius - r0) / (r1 - r0))

    return {
        "fluence": [
            [r, min(edge, 1) * at(r / factor)] for r, edge in zip(RADII_MM, FLATTENED, strict=True)
        ]
    }


class Workshop:
    def __init__(self, cli: str, scans: Path, effort: str, scratch: Path) -> None:
        self.cli, self.scans, self.effort, self.scratch = cli, scans, effort, scratch

    def turned(self, name: str, *, with_depths: bool = True) -> str:
        """These scans' x lies under the upper jaws, as their wider penumbra shows. In a built-in
        machine, as in a Varian, that is y. All their fields are square."""
        other = {"x": "y", "y": "x"}
        made = self.scratch / f"{name}.csv"
        with made.open("w") as out:
            for line in (self.scans / f"{name}.csv").read_text().splitlines(keepends=True):
                scan, rest = line.split(",", 1)
                if with_depths or scan != "depth":
                    out.write(f"{other.get(scan, scan)},{rest}")
        return str(made.with_suffix(""))

    def quality(self, peak_mm: float, percent_at_100_mm: float) -> str:
        """A published depth dose, as a scan of two points."""
        made = self.scratch / "quality.csv"
        made.write_text(
            "scan,field_x_mm,field_y_mm,ssd_mm,detector,position_mm,percent\n"
            f"depth,100,100,1000,table,{peak_mm},100\n"
            f"depth,100,100,1000,table,100,{percent_at_100_mm}\n"
        )
        return str(made.with_suffix(""))

    def make(self, name: str, start: Machine, scans: list[str], *options: str) -> Machine:
        seed = self.scratch / "start.toml"
        seed.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in start.items()))
        made = Path(__file__).with_name(f"{name}.toml")
        files = [f"{self.scans / scan}.csv" for scan in scans]
        arguments = ["-o", str(made), "--overwrite", "--from", str(seed), "--effort", self.effort]
        print(name, flush=True)
        subprocess.run([self.cli, "commission", *files, *arguments, *options], check=True)
        return tomllib.loads(made.read_text())

    def calibrate(self, name: str, machine: Machine) -> None:
        self.make(name, machine, ["output_factors"], "--beam", "tg71_6mv", "--no-fit")


def make_photons(shop: Workshop) -> None:
    tg71 = ["tg71_6mv", "output_factors"]
    start: Machine = {
        "particle": "photon",
        "particles_per_mm2_gy": 1e9,
        "spot_mm": 0.9,
        "jaw_thickness_mm": 60,
        "softening": 0.25,
        "scatter_percent": [4, 4],
        "scatter_mm": [10, 28],
        "backscatter_percent": 1.5,
        "contamination_percent": 0.5,
        "fluence": list(zip(RADII_MM, FLATTENED, strict=True)),
    }
    first = shop.make("6MV", start | spectrum(6), tg71, "--beam", "tg71_6mv")
    ten = shop.make("10MV", first | spectrum(10), [shop.turned("varian_10mv")])
    borrowed = {key: ten[key] for key in ("fluence", "spot_mm")}
    with_profiles = [*tg71, shop.turned("elekta_6mv", with_depths=False)]
    six = shop.make("6MV", first | borrowed, with_profiles, "--beam", "tg71_6mv")
    for mv in (15, 18):
        shop.calibrate(f"{mv}MV", ten | spectrum(mv))
    make_unflattened(shop, six, ten)


def make_unflattened(shop: Workshop, six: Machine, ten: Machine) -> None:
    # No depth doses of a TrueBeam are free, only its nominal ones at 100 mm.
    start = ten | spectrum(10) | UNFLATTENED | cone(10)
    ten_free = shop.make("10FFF", start, ["varian_10fff", shop.quality(24, 71.0)])
    soft = six | spectrum(6) | UNFLATTENED | widened(ten_free, 10 / 6)
    shop.make("6FFF-soft", soft, [shop.quality(14, 63.4)])
    matched = soft | {"energy_kev": 7500, "aluminium_g_cm2": 8} | widened(ten_free, 10 / 7.5)
    scans = [shop.turned("elekta_6fff"), "output_factors"]
    shop.make("6FFF", matched, scans, "--beam", "elekta_6fff")


def make_electrons(shop: Workshop) -> None:
    def start(mev: float) -> Machine:
        return {
            "particle": "electron",
            "energy_kev": 1050 * mev,
            "particles_per_mm2_gy": 1e7,
            "spot_mm": 10 + 350 / mev,
            "jaws_mm": [950, 950],
            "contamination_percent": 8 * mev,
        }

    low = shop.make("6MeV", start(6), ["varian_6mev"])
    high = shop.make("20MeV", start(20), ["varian_20mev"])
    for mev in (9, 12, 16):
        # The spread of angles goes as one over the energy; all else follows the energy itself.
        even, inverse = (mev - 6) / 14, (1 / 6 - 1 / mev) / (1 / 6 - 1 / 20)
        between = {
            key: value + (high[key] - value) * (inverse if key == "spot_mm" else even)
            for key, value in low.items()
            if isinstance(value, int | float)
        }
        shop.calibrate(f"{mev}MeV", low | between)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        effort = sys.argv[3] if len(sys.argv) > 3 else "4"
        shop = Workshop(sys.argv[1], Path(sys.argv[2]), effort, Path(scratch))
        make_photons(shop)
        make_electrons(shop)


if __name__ == "__main__":
    main()
