"""installation.py CMAKE BUILD: what `cmake --install` leaves, Qt's plug-ins, and the recipe."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CMAKE, BUILD = sys.argv[1:3]


def archive_plugins() -> dict[str, Path]:
    """The plug-ins that the archive takes, and where this environment has them."""
    sys.dont_write_bytecode = True
    sys.path.append(str(ROOT / "installer"))
    names = runpy.run_path(str(ROOT / "installer/bundle.py"))["PLUGINS"]
    return {name: Path(sys.prefix, "lib/qt6/plugins", name) for name in names}


class Installation(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.prefix = self.folder / "my $apps 100%"
        subprocess.check_output([CMAKE, "--install", BUILD, "--prefix", self.prefix])

    def test_the_programs_run_an_installed_example(self) -> None:
        scene = self.prefix / "share/kerma/examples/water-tank.toml"
        subprocess.check_output([self.prefix / "bin/kerma", "--version"])
        subprocess.check_output(
            [self.prefix / "bin/kerma-cli", "run", scene, "-o", self.folder, "--histories", "1e3"]
        )
        self.assertTrue((self.folder / "dose.nrrd").exists())

    def test_only_the_module_links_mpi_and_the_program_finds_it(self) -> None:
        program = self.prefix / "bin/kerma-cli"
        self.assertNotIn("libmpi", subprocess.check_output(["ldd", program], text=True))
        mpirun = "mpirun -n 2 --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,sm"
        run = "run example:water-tank --histories 1e3 --device cpu --json -o"
        result = subprocess.check_output([*mpirun.split(), program, *run.split(), self.folder])
        self.assertEqual(len(json.loads(result)["worker_histories"]), 2)

    def test_only_the_module_links_vtk_and_the_program_finds_it(self) -> None:
        program = self.prefix / "bin/kerma-cli"
        self.assertNotIn("libvtk", subprocess.check_output(["ldd", program], text=True))
        box = ROOT / "tests/faults/files/mesh-formats/box.vtk"
        result = subprocess.check_output([program, "info", box, "--json"])
        self.assertEqual(json.loads(result)["triangles"], 12)

    def test_the_python_package_is_typed_and_finds_the_other_parts(self) -> None:
        (package,) = self.prefix.glob("lib/python*/site-packages/kerma")
        self.assertTrue((package / "py.typed").exists() and (package / "_core.pyi").exists())
        box = ROOT / "tests/faults/files/mesh-formats/box.vtk"
        script = f"import kerma; print(kerma._window.ROOT, len(kerma.read('{box}').triangles))"
        said = subprocess.check_output(
            [sys.executable, "-c", script], cwd=package.parent, text=True
        )
        self.assertEqual(said, f"{self.prefix} 12\n")

    def test_the_manual_examples_and_lessons_are_there(self) -> None:
        for base, pattern in [
            (ROOT, "README.md"),
            (ROOT, "docs/*.md"),
            (ROOT, "docs/images/*"),
            (ROOT / "resources", "examples/*"),
            (ROOT / "resources", "lessons/*"),
        ]:
            for file in base.glob(pattern):
                self.assertTrue(
                    (self.prefix / "share/kerma" / file.relative_to(base)).exists(), file
                )

    def test_the_menu_entry_comes_and_goes(self) -> None:
        data = self.folder / "data"
        environment = os.environ | {"XDG_DATA_HOME": str(data)}
        subprocess.check_output([self.prefix / "bin/kerma-desktop", "add"], env=environment)
        self.assertIn(
            rf'Exec="{self.folder}/my \\$apps 100%%/bin/kerma" %F',
            (data / "applications/kerma.desktop").read_text().splitlines(),
        )
        self.assertTrue((data / "mime/packages/kerma.xml").exists())
        subprocess.check_output([self.prefix / "bin/kerma-desktop", "remove"], env=environment)
        self.assertEqual(list(data.rglob("*kerma*")), [])

    def test_the_archives_plugins_exist_and_include_waylands(self) -> None:
        plugins = archive_plugins()
        self.assertEqual([name for name, file in plugins.items() if not file.is_file()], [])
        self.assertIn("platforms/libqwayland.so", plugins)

    @unittest.skipUnless(shutil.which("weston"), "it needs the compositor Weston")
    def test_the_window_draws_on_wayland_with_the_archives_plugins_alone(self) -> None:
        for name, file in archive_plugins().items():
            link = self.prefix / "plugins" / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
        (self.prefix / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.folder),
        }
        weston = self.enterContext(
            subprocess.Popen(
                ["weston", "--backend=headless-backend.so", "--socket=display", "--no-config"],
                env=environment,
                stderr=subprocess.DEVNULL,
            )
        )
        self.addCleanup(weston.terminate)
        while weston.poll() is None and not (self.folder / "display").exists():
            time.sleep(0.05)
        picture = self.folder / "window.png"
        said = subprocess.check_output(
            [self.prefix / "bin/kerma", "example:water-tank", "--screenshot", picture],
            env=environment | {"WAYLAND_DISPLAY": "display", "KERMA_SECONDS": "0.2"},
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertNotIn("vtk", said)
        self.assertTrue(picture.exists())


class Recipe(unittest.TestCase):
    def test_it_has_the_environments_packages_and_pins(self) -> None:
        left_out = {"gtest", "meshoptimizer", "pandas", "pytest", "scikit-build-core"}
        recipe = (ROOT / "installer/recipe.yaml").read_text().splitlines()
        packages = re.findall(
            r"^  - ([\w-]+)(?:=(\S+))?", (ROOT / "environment.yml").read_text(), re.M
        )
        self.assertIn(("vtk", "9.7"), packages)
        for name, pin in packages:
            if name not in left_out:
                self.assertIn(f"    - {name} {pin}.*" if pin else f"    - {name}", recipe)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
