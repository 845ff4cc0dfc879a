"""How the dose at two depths in water depends on the photons' energy. Writes sweep.png."""

import json
import subprocess
import tempfile
from typing import Any

import matplotlib.pyplot as plt


def run(energy_kev: float) -> Any:
    """What kerma-cli reports for the water tank at this energy."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["kerma-cli", "run", "example:water-tank", "-o", folder, "--json"]
        command += ["--histories", "3e5", "--set", "grid.voxel_mm=30"]
        command += ["--set", f"source.caesium.energy_kev={energy_kev}"]
        return json.loads(subprocess.check_output(command))


energies_kev = [30, 45, 60, 100, 200, 500]
results = [run(energy) for energy in energies_kev]

for index in (0, 5):
    bins = [result["regions"]["depth"][index] for result in results]
    doses = [one["dose_gy_per_history"] for one in bins]
    plt.errorbar(
        energies_kev,
        [dose["value"] for dose in doses],
        yerr=[dose["sigma"] for dose in doses],
        marker="o",
        label=f"{20 * index} to {20 * index + 20} mm deep",
    )
plt.loglog()
plt.xticks(energies_kev, [str(energy) for energy in energies_kev])
plt.tick_params(axis="x", which="minor", labelbottom=False)
plt.xlabel("Photon energy (keV)")
plt.ylabel("Kerma (Gy per photon)")
plt.legend()
plt.savefig("sweep.png")
