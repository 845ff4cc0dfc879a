"""What scripts need of kerma-cli: no volumes, new entries, and calibrations that are kept."""

from pathlib import Path

import kerma
import pytest

TANK = ("run", "example:water-tank", "--histories", 1000, "--set", "grid.voxel_mm=30", "-o", "out")


def test_no_volumes_leaves_the_figures_and_removes_the_earlier_runs(cli):
    whole = cli(*TANK)
    bare = cli(*TANK, "--no-volumes")
    assert bare["regions"] == whole["regions"]
    written = {file.name for file in Path("out").glob("[!.]*")}
    assert written == set(bare["files"]) == {"preview.png", "result.json", "scene.toml"}


def test_set_adds_replaces_and_removes_entries(cli):
    kerma.write(kerma.Mesh([[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9]], FACES), "part.stl")
    Path("sub").mkdir()
    kerma.Scene.example("water-tank").save("sub/tank.toml")
    settings = [
        'object.part={material="iron", shape="mesh", file="part.stl"}',
        'region.depth={shape="sphere", radius_mm=20, bins=2}',
        "object.bone=",
        "object[1].material=lead",
    ]
    fields = cli("run", "sub/tank.toml", *TANK[2:], *(f"--set={one}" for one in settings))
    assert fields["materials"].keys() - {"air"} == {"water", "lead"}
    assert len(fields["regions"]["depth"]) == 2


FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("object.bnoe.material=lead", "no object is named 'bnoe'"),
        ("object.bnoe=", "no object is named 'bnoe'"),
        ("object.new={material=lead}", "texts in quotes"),
        ("object[3]={}", "there are 2 of 'object'"),
        ("object[=1", "there are 2 of 'object'"),
        ("object.=1", "no object is named ''"),
        ("run[0].seed=1", "no list of tables"),
    ],
)
def test_a_slip_in_set_adds_nothing(cli, setting, cause):
    assert cause in cli(*TANK, "--set", setting, fails=True)


def test_a_calibration_is_kept_for_just_its_own_source(cli, folder):
    def photons(*more):
        run = ("run", "example:brachytherapy", "--histories", 10, "--device", "cpu", "-o", "out")
        return cli(*run, "--set", "grid.voxel_mm=20", *more)["photons"]["value"]

    measured = photons()
    assert photons() == measured
    (kept,) = (folder / "../cache/kerma/calibrations").iterdir()
    description, _, figure = kept.read_text().rpartition(": ")
    value, sigma = map(float, figure.split())
    kept.write_text(f"{description}: {2 * value} {sigma}\n")
    assert photons() == pytest.approx(measured / 2)  # so it was read, and not measured
    kept.write_text(f"{description.replace('build ', 'build 1')}: {2 * value} {sigma}\n")
    assert photons() == measured
    photons("--set", "source[0].model=Co-60")
    assert any("Co-60" in file.read_text() for file in kept.parent.iterdir())
