"""installation.py CMAKE BUILD: what `cmake --install` leaves, and the conda recipe's pins."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CMAKE, BUILD = sys.argv[1:3]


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


class Recipe(unittest.TestCase):
    def test_it_has_the_environments_packages_and_pins(self) -> None:
        only_for_tests = {"gtest", "meshoptimizer"}
        recipe = (ROOT / "installer/recipe.yaml").read_text().splitlines()
        packages = re.findall(
            r"^  - ([\w-]+)(?:=(\S+))?", (ROOT / "environment.yml").read_text(), re.M
        )
        self.assertIn(("vtk", "9.7"), packages)
        for name, pin in packages:
            if name not in only_for_tests:
                self.assertIn(f"    - {name} {pin}.*" if pin else f"    - {name}", recipe)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
