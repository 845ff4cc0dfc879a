import json
import os
import subprocess
from pathlib import Path

import kerma
import numpy as np
import pytest

SOURCE = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, and the programs that it starts have an empty cache."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "work"


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not kerma.devices().fields["cuda"]:
        assert "REQUIRE_GPU" not in os.environ
        pytest.skip("there is no GPU")
    return request.param


@pytest.fixture
def cli():
    """Gives the command's fields; or, if it is meant to fail, its message."""

    def call(*words, fails=False):
        command = [kerma._window.ROOT / "bin/kerma-cli", *map(str, words), "--json"]
        ended = subprocess.run(command, capture_output=True, text=True)
        assert ended.returncode == (2 if fails else 0), ended.stderr
        return ended.stderr if fails else json.loads(ended.stdout)

    return call


@pytest.fixture
def data():
    folder = Path(os.environ.get("KERMA_TEST_DATA", SOURCE / "../shared/data")).resolve()
    if not (folder / "radiotherapy").is_dir():
        pytest.skip(f"the test data are not in {folder}")
    return folder


@pytest.fixture
def labels():
    """Water with a block of bone, off centre along every axis, in a box of unequal sides."""
    array = np.ones((10, 14, 18), np.uint8)
    array[1:3, 8:12, 3:9] = 2
    return array


@pytest.fixture
def scene(labels):
    """The bone spans x from 106 to 118, y from -26 to -14 and z from 14 to 22 mm."""
    phantom = kerma.Phantom(
        labels=labels,
        spacing_mm=[2, 3, 4],
        origin_mm=[101, -48.5, 12],
        materials={1: "water", 2: "bone"},
    )
    beam = {"position_mm": [118, -200, 30], "target_mm": [118, -29, 30], "field_mm": [36, 40]}
    return kerma.Scene(
        run={"histories": 1e5},
        phantom=phantom,
        sources=[{"name": "beam", "type": "parallel", "energy_kev": 40} | beam],
    )
