import json
import os
import signal
import threading
import time
from pathlib import Path

import kerma
import numpy as np
import pytest

SMALL = {
    "thorax": {"run": {"histories": 2e4}, "grid": {"voxel_mm": 10}},
    "six-mv": {"run": {"histories": 2e4}},
    "head": {"run": {"histories": 2e4}},
    "pet-brain": {"run": {"histories": 1e5, "seconds": None}, "grid": {"voxel_mm": 10}},
    "hex-lattice": {"neutron": {"per_batch": 500, "inactive": 3, "active": 10}},
}


def small(name):
    scene = kerma.Scene.example(name)
    for table, keys in SMALL[name].items():
        getattr(scene, table).update(**keys)
    return scene


def comparable(fields):
    return {key: fields[key] for key in fields.keys() - {"seconds", "files", "inputs_crc32"}}


def raw_values(file, count):
    """Read without Kerma: its NRRD files end in their floats."""
    return Path(file).read_bytes()[-4 * count :]


@pytest.mark.filterwarnings("ignore::kerma.KermaWarning")
@pytest.mark.parametrize("name", SMALL)
def test_each_study_gives_the_commands_bytes_whatever_ran_before(name, cli, device):
    scene = small(name)
    scene.save("scene.toml")
    fields = cli("run", "scene.toml", "-o", "out", "--device", device)
    session = kerma.Session(device)
    first = session.run(scene)
    session.run(scene, seed=5)
    for result in (first, session.run(scene)):
        assert comparable(result.fields) == comparable(fields)
        arrays = {key: volume.array for key, volume in result.volumes.items()}
        arrays |= {key: image.array[::-1] for key, image in result.images.items()}
        for key, volume in result.volumes.items():
            if volume.sigma is not None:
                arrays["uncertainty" if key == "dose" else f"{key}-uncertainty"] = volume.sigma
        assert arrays.keys() == {file.stem for file in Path("out").glob("*.nrrd")}
        for key, array in arrays.items():
            assert array.any() and array.tobytes() == raw_values(f"out/{key}.nrrd", array.size), key
        assert result.preview() == Path("out/preview.png").read_bytes()


def test_a_session_follows_each_edit_and_each_change_of_study(scene, labels, device):
    session = kerma.Session(device)
    session.run(scene)
    for edit in (
        lambda: scene.sources[0].update(energy_kev=2000),
        lambda: scene.phantom.update(labels=kerma.Volume(3 - labels, like=scene.phantom.labels)),
        lambda: session.run(small("hex-lattice"), seconds=0.01),
    ):
        edit()
        fresh = kerma.Session(device).run(scene, histories=1e4).dose.array
        assert session.run(scene, histories=1e4).dose.array.tobytes() == fresh.tobytes()


def test_steps_and_looks_change_no_byte(scene, device):
    histories = 1e6 if device == "cpu" else 1e8
    run = kerma.start(scene, device=device, histories=histories)
    with pytest.raises(kerma.InputError, match="no result yet"):
        run.result()
    while run.step(0.002).fraction < 0.1:
        pass
    early = run.result()
    other = kerma.run(scene, device=device, histories=histories)  # while the first is under way
    assert not early.complete and early.dose.sigma.mean() > other.dose.sigma.mean()
    assert [status.complete for status in run][-1]
    assert run.result().dose.array.tobytes() == other.dose.array.tobytes()


def test_a_stopped_run_is_one_of_just_so_many_histories(scene):
    run = kerma.start(scene, device="cpu", histories=1e10)
    run.step(0.05)
    stopped = run.stop()
    assert run.step().histories == stopped.histories and run.result() is stopped
    again = kerma.run(scene, device="cpu", histories=stopped.histories)
    assert again.dose.array.tobytes() == stopped.dose.array.tobytes()


def test_progress_rises_to_the_end(scene):
    seen = []
    kerma.run(scene, device="cpu", histories=None, seconds=0.5, progress=seen.append)
    fractions = [status.fraction for status in seen]
    assert len(seen) > 1 and fractions == sorted(fractions) and seen[-1].complete


def interrupt_soon():
    """It can only do so if the interpreter's lock is free."""
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()


def test_other_threads_work_during_a_step(scene):
    run = kerma.start(scene, device="cpu", histories=1e12)
    worker = threading.Thread(target=run._runner.advance_for, args=(1,))
    turns = 0
    worker.start()
    while worker.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 10


def test_ctrl_c_ends_a_run_and_a_stepped_one_keeps_its_result(scene):
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        kerma.run(scene, device="cpu", histories=1e12)
    run = kerma.start(scene, device="cpu", histories=1e12)
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        run.step(1e6)
    assert run.stop().dose.array.any()


def test_ctrl_c_ends_a_function():
    noise = np.random.default_rng(1).random((3000, 3000))
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        while True:
            kerma.detect(noise, noise[:40, :40], scales=(0.5, 2), device="cpu")


def test_a_run_into_a_folder_saves_before_it_raises_and_resumes(scene):
    def interrupt(status):
        if status.histories > 0:
            raise KeyboardInterrupt

    options = {"device": "cpu", "histories": 2e6}
    with pytest.raises(KeyboardInterrupt):
        kerma.run(scene, output="out", progress=interrupt, **options)
    assert not json.loads(Path("out/result.json").read_text())["complete"]
    with pytest.warns(kerma.KermaWarning, match="Resuming after"):
        resumed = kerma.run(scene, output="out", resume=True, volumes=False, **options)
    assert resumed.dose.array.tobytes() == kerma.run(scene, **options).dose.array.tobytes()
    assert not Path("out/dose.nrrd").exists()


def test_warnings_are_pythons_and_point_at_the_caller(scene):
    scene.phantom = kerma.Phantom(ct=np.zeros((4, 4, 4)), spacing_mm=10, origin_mm=[100, -50, 10])
    with pytest.warns(kerma.KermaWarning) as caught:
        result = kerma.run(scene, histories=10, device="cpu")
    assert len(caught) == len(result.warnings) and caught[0].filename == __file__
    assert str(caught[0].message).startswith("the volume in memory has no value below -200")


def test_bad_runs_are_input_errors(scene):
    for options, cause in [
        ({"device": "gpu"}, "device"),
        ({"histories": 0.5}, "histories"),
        ({"histores": 5}, "Did you mean 'histories'"),
        ({"resume": True}, "output"),
    ]:
        with pytest.raises(kerma.InputError, match=cause):
            kerma.run(scene, **options)
    with pytest.raises(kerma.InputError, match="no enabled source"):
        kerma.run(kerma.Scene(objects=[{"material": "water", "shape": "sphere", "radius_mm": 5}]))


def test_tables_are_ready_for_pandas_and_a_notebook(scene):
    scene.regions.add(name="<b>", shape="box", center_mm=[118, -29, 30], size_mm=[9, 9, 9], bins=3)
    result = kerma.run(scene, device="cpu")
    bone = result.materials.to_pandas().loc["bone"]
    figure = result.fields["materials"]["bone"]["deposited_kev"]
    assert {"value": bone.deposited_kev, "sigma": bone.deposited_kev_sigma} == figure
    assert list(result.regions["name"]) == ["<b>"] * 3
    page = result._repr_html_()
    assert "data:image/png;base64,iVBOR" in page and "<td>bone</td>" in page
    assert "<b>" not in page + result.regions._repr_html_()


@pytest.mark.filterwarnings("ignore::kerma.KermaWarning")
def test_a_lattice_gives_the_power_of_each_pin():
    scene = small("hex-lattice")
    scene.neutron.per_batch = 10000
    powers = kerma.run(scene, device="cpu").cell_powers["relative_power"]
    assert (powers.size, powers.mean()) == (817, pytest.approx(1))
