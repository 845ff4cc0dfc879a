"""Copy the licences of conda packages into a folder, with a table of what they are.

licences.py ENVIRONMENT FOLDER does so for the libraries that are compiled into Kerma's programs.
"""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Package = dict[str, Any]  # a record in an environment's conda-meta

# Header-only or static, so no shared library betrays them.
COMPILED_IN = (
    "cli11",
    "cuda-cccl_linux-64",
    "cuda-cudart-static_linux-64",
    "fmt",
    "glm",
    "nlohmann_json",
    "tomlplusplus",
)

# Parts of a split package whose licence lies in another part.
LICENSED_AS = {"libfreetype6": "freetype"}

INTRODUCTION = """\
# Third-party licences

Kerma's own licence is in `../LICENSE`. These libraries are conda-forge's builds; each has a folder
here with its licence. The source of each is at its home page, and the recipe and patches of the
build are in conda-forge's feedstock for that package. Those under the LGPL, Qt among them, are
shared libraries in `lib/`, which you may replace with your own builds. Where there is a choice of
licence, as for FreeType and D-Bus, Kerma takes the one that is not the GPL.

The photon cross sections are from the XCOM database of the US National Institute of Standards and
Technology.

| Package | Version | Licence | Home page |
|---|---|---|---|
"""


def installed_packages(environment: Path) -> dict[str, Package]:
    records = (json.loads(file.read_text()) for file in environment.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def write_licences(environment: Path, names: Iterable[str], folder: Path) -> None:
    packages = installed_packages(environment)
    rows = []
    for name in sorted({LICENSED_AS.get(name, name) for name in names}):
        package = packages[name]
        info = Path(package["extracted_package_dir"], "info")
        if (info / "licenses").is_dir():
            shutil.copytree(info / "licenses", folder / name, dirs_exist_ok=True)
        for installed in {
            Path(*Path(file).parts[:3])
            for file in package["files"]
            if file.startswith("share/licenses/")
        }:
            shutil.copytree(
                environment / installed, folder / name / installed.name, dirs_exist_ok=True
            )
        if not (folder / name).exists():
            sys.exit(
                f"{name}: no licence in {info}. If conda's cache was cleaned, install the "
                "environment again."
            )
        home = json.loads((info / "about.json").read_text()).get("home", "")
        rows.append(f"| {name} | {package['version']} | {package['license']} | {home} |\n")
    (folder / "README.md").write_text(INTRODUCTION + "".join(rows))


if __name__ == "__main__":
    write_licences(Path(sys.argv[1]), COMPILED_IN, Path(sys.argv[2]))
