from pathlib import Path

import kerma
import numpy as np
import pytest


def ball(radius_mm=20):
    distance = np.linalg.norm(np.mgrid[-30:31:2, -30:31:2, -30:31:2], axis=0)
    return kerma.Volume(radius_mm - distance, 2)


@pytest.mark.parametrize("name", ["v.nrrd", "v.nii.gz", "v.mha"])
def test_a_volume_comes_back_from_its_file(labels, name):
    volume = kerma.Volume(labels / 4, [2, 3, 4], [5, 6, 7], unit="Gy")
    kerma.write(volume, Path(name))
    back = kerma.read(name)
    np.testing.assert_array_equal(back.array, volume.array)
    assert (back.spacing_mm, back.origin_mm, back.unit) == ((2, 3, 4), (5, 6, 7), "Gy")


def test_labels_are_written_as_integers(labels):
    kerma.write(kerma.Volume(labels, 1), "labels.nrrd")
    assert Path("labels.nrrd").read_bytes().endswith(b"\n\n" + labels.tobytes())


def test_images_and_structures_come_back_from_their_files(labels):
    kerma.write(kerma.Image(labels[1], pixel_mm=0.5), "slice.png")
    image = kerma.read("slice.png")
    np.testing.assert_array_equal(image.array, labels[1])
    assert image.pixel_mm == pytest.approx((0.5, 0.5))
    volume = kerma.Volume(labels, 2)
    kerma.write(kerma.Structures(volume, {1: "water", 2: "Knöchel"}), "organs.seg.nrrd")
    np.testing.assert_array_equal(
        kerma.read("organs.seg.nrrd").mask("Knöchel", volume), labels == 2
    )


def test_a_foreign_file_is_replaced_only_when_asked():
    Path("mine.nrrd").write_text("precious")
    with pytest.raises(kerma.InputError, match="not written by Kerma"):
        kerma.write(ball(), "mine.nrrd")
    assert Path("mine.nrrd").read_text() == "precious"
    kerma.write(ball(), "mine.nrrd", overwrite=True)
    assert kerma.info("mine.nrrd").max == 20


def test_a_dvh_of_a_ramp():
    ramp = kerma.Volume(np.indices((4, 4, 120))[2] + 0.5, 1, unit="Gy")
    inside = (ramp.array > 10) & (ramp.array < 110)
    report = kerma.dvh(ramp, kerma.Structures({"rod": inside}, like=ramp))
    (rod,) = report.structures.rows()
    assert (rod["mean_gy"], rod["d95_gy"], rod["v20_percent"]) == pytest.approx(
        (60, 15, 90), abs=0.3
    )
    curve = report.curves
    assert np.interp(35, curve["dose"], curve["volume_percent"]) == pytest.approx(75, abs=0.5)


@pytest.mark.filterwarnings("ignore::kerma.KermaWarning")
def test_a_runs_dose_brings_its_uncertainty_as_its_file_does(scene, cli, device):
    dose = kerma.run(scene, device=device, output="out").dose
    kerma.write(scene.phantom.labels, "labels.nrrd")
    own = kerma.dvh(dose, scene.phantom.labels).fields["structures"]
    assert own == cli("dvh", "out/dose.nrrd", "labels.nrrd")["structures"]
    assert own["label 2"]["max_sigma_gy"] > 0
    line = kerma.profile(dose, [112, -45, 18], [112, -12, 18]).fields["points"]
    assert line == cli("profile", "out/dose.nrrd", "--from=112,-45,18", "--to=112,-12,18")["points"]


def test_gamma_of_a_flat_dose_is_its_difference():
    flat = kerma.Volume(np.full((6, 6, 6), 100), 2, unit="Gy")
    higher = kerma.Volume(flat.array + 2, like=flat)
    report = kerma.compare(flat, higher)
    assert report.gamma_pass_percent == 100 and report.gamma.array == pytest.approx(2 / 3, abs=1e-3)
    assert kerma.compare(flat, higher, percent=1).gamma_pass_percent == 0
    with pytest.raises(kerma.InputError, match="percent is 0"):
        kerma.compare(flat, higher, percent=0)


def test_a_surface_is_made_and_simplified_as_by_the_commands(cli, device):
    mesh = kerma.simplify(kerma.surface(ball(), level=0, device=device), ratio=0.2, device=device)
    a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(4 / 3 * np.pi * 20**3, rel=0.01)
    kerma.write(ball(), "ball.nrrd")
    cli("surface", "ball.nrrd", "--level", 0, "-o", "ball.ply")
    fields = cli("simplify", "ball.ply", "--ratio", 0.2, "-o", "less.ply")
    np.testing.assert_array_equal(kerma.read("less.ply").vertices, mesh.vertices)
    assert mesh.report.max_error == pytest.approx(fields["max_error"], rel=1e-4)


def test_a_template_is_found_at_its_column_and_row(device):
    pattern = np.zeros((21, 21))
    pattern[4:17, 4:8] = pattern[13:17, 4:14] = 1
    image = np.random.default_rng(1).normal(0, 0.02, (120, 200))
    image[30:51, 140:161] += pattern
    image[80:101, 20:41] += np.rot90(pattern)
    found = sorted(kerma.detect(image, pattern, device=device).matches.rows(), key=lambda m: m["x"])
    assert [(m["x"], m["y"]) for m in found] == [
        pytest.approx(at, abs=0.2) for at in [(30, 90), (150, 40)]
    ]
    assert found[0]["angle"] == pytest.approx(90, abs=1)


def test_markers_are_located_from_a_runs_images():
    scene = kerma.Scene.example("markers")
    images = kerma.run(scene, histories=2e5, device="cpu").images
    y, x = np.mgrid[-6:7, -6:7]
    shadow = np.exp(-0.8 * np.sqrt(np.maximum(3.1**2 - x**2 - y**2, 0)))
    found = [kerma.detect(images[f"image-{name}"], shadow, count=3) for name in ("front", "side")]
    places = sorted(kerma.triangulate(scene, found).markers["position_mm"])
    seeds = sorted(scene.objects[i].center_mm for i in range(3))
    np.testing.assert_allclose(places, seeds, atol=0.2)
    assert kerma.triangulate(scene, [[], []]).markers == {}


@pytest.mark.filterwarnings("ignore::kerma.KermaWarning")
def test_a_plan_becomes_the_commands_scene(data, cli):
    plan, ct, organs = (
        data / "radiotherapy/brain_vmat" / name
        for name in ("rtplan.dcm", "standin_ct.nrrd", "rtstruct.dcm")
    )
    cli("import-plan", plan, "--ct", ct, "--structures", organs, "-o", "plan.toml")
    assert kerma.import_plan(plan, ct=ct, structures=kerma.read(organs)) == kerma.Scene.load(
        "plan.toml"
    )


def test_cross_sections_are_nists():
    water = kerma.attenuation("water", [100, 1000]).coefficients
    assert water["total_cm2_g"] == pytest.approx([0.1707, 0.07072], rel=0.002)
    assert water["transfer_cm2_g"] == pytest.approx([0.02546, 0.03103], rel=0.01)  # mu_en
    (electron,) = kerma.stopping_power("water", 1000).stopping_powers.rows()
    assert electron["collision_kev_cm2_g"] == pytest.approx(1849, rel=0.01)
    assert electron["range_g_cm2"] == pytest.approx(0.4367, rel=0.01)
    with pytest.raises(kerma.InputError, match="from 1 to 25000"):
        kerma.attenuation("water", 0.5)


def test_a_neutron_scene_gives_its_materials_cross_sections():
    (uranium,) = kerma.neutron_cross_sections("example:bare-sphere").cross_sections.rows()
    assert (uranium["total_per_cm"], uranium["fission_per_cm"]) == pytest.approx((0.3264, 0.06528))


def test_spectra_come_without_a_run():
    assert kerma.spectrum("example:thorax", "tube").hvl_mm_al == pytest.approx(6, abs=0.01)
    lines = kerma.spectrum(nuclide="Co-60").bins
    assert lines["energy_kev"][lines["weight"] > 0.99] == pytest.approx([1173.2, 1332.5], abs=0.1)
