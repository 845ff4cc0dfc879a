"""Small files that stand for those which the manual expects a reader to have."""

import re
from pathlib import Path

import numpy as np

# The commands that make each. They may use the two balls, and the stand-ins above them.
RECIPES = {
    "ct.nrrd": "cp .ball-hu.nrrd ct.nrrd",
    "ct.nii.gz": "kerma-cli convert .ball-hu.nrrd ct.nii.gz",
    "labels.nii.gz": "kerma-cli convert .ball-labels.nrrd labels.nii.gz",
    "labels.csv": r"printf 'label,name\n1,body\n2,liver\n' >labels.csv",
    "plan.toml": "kerma-cli examples water-tank >plan.toml",
}


def write_balls(folder: Path) -> None:
    """A ball of water with a core of bone, as a CT and as labels."""
    radius_mm = np.linalg.norm(np.mgrid[-64:65:4, -64:65:4, -64:65:4], axis=0)
    labels = (radius_mm < 56).astype(int) + (radius_mm < 20)
    header = (
        "NRRD0004\ntype: short\ndimension: 3\nsizes: 33 33 33\nendian: little\nencoding: raw\n"
        "space: LPS\nspace directions: (4,0,0) (0,4,0) (0,0,4)\nspace origin: (-64,-64,-64)\n\n"
    )
    for name, values in (("labels", labels), ("hu", np.array([-1000, 0, 900])[labels])):
        (folder / f".ball-{name}.nrrd").write_bytes(
            header.encode() + values.astype("<i2").tobytes()
        )


def recipes_for(text: str, folder: Path) -> list[str]:
    """The commands that make the files which a block names and the folder lacks."""
    words = set(re.findall(r"[\w./-]+", text))
    return [
        recipe for name, recipe in RECIPES.items() if name in words and not (folder / name).exists()
    ]
