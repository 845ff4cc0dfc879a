import copy
import pickle
from pathlib import Path

import kerma
import numpy as np
import pytest

BALL = {"material": "lead", "shape": "sphere", "radius_mm": 5}


def test_keys_are_attributes():
    scene = kerma.Scene.example("thorax")
    tube = scene.sources["tube"]
    assert (tube.type, tube.tube.kvp, tube.position_mm) == ("cone", 120, (-200, -350, 0))
    assert (tube.energy_kev, tube.radius_mm) == (None, None)
    tube.energy_kev = np.float32(80)
    assert (tube.energy_kev, tube.tube) == (80, None)
    assert "field_mm" in dir(tube) and "radius_mm" not in dir(tube) and "sources" in dir(scene)
    about = {row["key"]: row for row in tube.help().rows()}["energy_kev"]
    assert (about["unit"], about["allowed"]) == ("keV", "1 to 25000")


@pytest.mark.parametrize(
    ("key", "value", "typed"),
    [
        ("energy_kev", -1, "-1"),
        ("energy_kev", "high", '"high"'),
        ("position_mm", [1, 2], "[1, 2]"),
        ("radius_mm", 3, "3"),
        ("type", "beam", "beam"),
        ("energy", 80, "80"),
        ("nuclide", "Xx-1", "Xx-1"),
    ],
)
def test_a_bad_value_raises_with_the_commands_message_and_changes_nothing(cli, key, value, typed):
    scene = kerma.Scene.example("thorax")
    with pytest.raises(kerma.InputError) as raised:
        setattr(scene.sources["tube"], key, value)
    setting = f"source.tube.{key}={typed}"
    said = cli("run", "example:thorax", "-o", "out", "--set", setting, fails=True)
    assert len(str(raised.value)) > 20 and str(raised.value) in said
    assert scene == kerma.Scene.example("thorax")


def test_nothing_that_looks_like_an_edit_is_silently_lost(scene):
    with pytest.raises(TypeError):
        scene.sources[0].position_mm[0] = 5
    with pytest.raises(TypeError):
        scene.phantom.materials[2] = "lead"
    with pytest.raises(ValueError, match="read-only"):
        scene.phantom.labels.array[0] = 2
    with pytest.raises(AttributeError, match="Did you mean 'histories'"):
        _ = scene.run.history
    with pytest.raises(kerma.InputError, match="kerma.Volume"):
        scene.phantom = {"ct": np.zeros((2, 2, 2))}


def test_entries_are_added_renamed_and_removed():
    scene = kerma.Scene(objects=[BALL, BALL])
    third = scene.objects.add(**BALL)
    scene.objects["a.b = 'c\""] = BALL | {"radius_mm": 7}
    del scene.objects[0]
    third.name = "last but one"
    third.radius_mm = 6
    assert scene.objects.names == ["object2", "last but one", "a.b = 'c\""]
    assert [one.radius_mm for one in scene.objects] == [5, 6, 7]
    with pytest.raises(kerma.InputError, match="two of 'object'"):
        scene.objects.add(name="OBJECT2", **BALL)
    del scene.objects["last but one"]
    with pytest.raises(KeyError):
        third.radius_mm = 1


def test_rows_without_names_are_edited_by_number():
    dwells = kerma.Scene.example("brachytherapy").sources[0].dwells
    dwells[-1].time_s = 123
    dwells.add(position_mm=np.array([1, 2, 3]), time_s=4)
    assert [dwell.time_s for dwell in dwells][4:] == [123, 4]


def test_keys_that_depend_on_each_other_change_together():
    source = kerma.Scene.example("water-tank").sources[0]
    with pytest.raises(kerma.InputError, match="field_mm does not apply"):
        source.type = "pencil"
    source.update(type="pencil", field_mm=None)
    assert source.type == "pencil"


@pytest.mark.parametrize("name", [row["name"] for row in kerma.examples().fields["examples"]])
def test_every_example_survives_a_dict_a_pickle_and_a_file(name):
    scene = kerma.Scene.example(name)
    scene.save("saved.toml")
    assert kerma.Scene(**scene.to_dict()) == scene
    assert pickle.loads(pickle.dumps(scene)) == scene
    assert kerma.Scene.load("saved.toml") == scene


def test_a_copy_is_apart_and_keeps_its_arrays(scene, labels):
    twins = [scene.copy(), copy.deepcopy(scene)]
    scene.phantom = None
    for twin in twins:
        np.testing.assert_array_equal(twin.phantom.labels.array, labels)
        assert kerma.run(twin, histories=100, device="cpu").materials["name"].size > 1


def test_saving_keeps_comments_and_other_peoples_files(scene):
    Path("mine.toml").write_text("# my notes\n[run]\nseed = 3 # lucky\n")
    with pytest.raises(kerma.InputError, match="overwrite=True"):
        scene.save("mine.toml")
    assert list(Path().iterdir()) == [Path("mine.toml")]
    mine = kerma.Scene.load("mine.toml")
    mine.run.seed = 4
    mine.save("mine.toml")
    assert Path("mine.toml").read_text() == "# my notes\n[run]\nseed = 4 # lucky\n"


def test_saving_another_array_leaves_that_of_an_earlier_scene(scene, labels):
    scene.save("first.toml")
    Path("second.toml").write_text(Path("first.toml").read_text())
    scene.phantom.labels = kerma.Volume(labels[::-1], like=scene.phantom.labels)
    scene.save("first.toml")
    for name, array in (("first.toml", labels[::-1]), ("second.toml", labels)):
        np.testing.assert_array_equal(
            kerma.read(kerma.Scene.load(name).phantom.labels).array, array
        )


def test_the_window_shows_a_scene_of_arrays(scene):
    kerma.show(scene, device="cpu", screenshot="window.png")
    assert kerma.read("window.png").array.std() > 10
    scene.phantom.materials = {1: "water"}
    with pytest.raises(RuntimeError, match="value 2, which has no material"):
        kerma.show(scene, device="cpu", screenshot="window.png")
