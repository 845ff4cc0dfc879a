"""python_sweep.py [DEVICE]: how much of a sweep's time from Python is not transport."""

import sys
import time

import kerma
import numpy as np


def chest() -> kerma.Scene:
    """Water, two lungs and a spine in 128³ voxels, all scored."""
    _, y, x = np.indices((128, 128, 128)) * 2.5 - 158.75
    labels = 1 * (np.hypot(x / 150, y / 110) < 1)
    labels[np.hypot((abs(x) - 70) / 50, y / 75) < 1] = 2
    labels[np.hypot(x, y - 70) < 18] = 3
    materials = {0: "air", 1: "water", 2: "Lung (ICRP)", 3: "bone"}
    beam = {"position_mm": [0, -600, 0], "target_mm": [0, 0, 0], "field_mm": [200, 200]}
    return kerma.Scene(
        phantom=kerma.Phantom(labels=labels, spacing_mm=2.5, materials=materials),
        sources=[{"type": "cone", "energy_kev": 60} | beam],
    )


def main(device: str) -> None:
    scene = chest()
    start = time.perf_counter()
    histories = 1e6 if device == "cpu" else 1e8
    transport, peaks = 0.0, []
    for energy in np.linspace(30, 150, 50):
        scene.sources[0].energy_kev = energy
        result = kerma.run(scene, histories=histories, device=device)
        transport += result.seconds
        peaks.append(result.dose.array.max())
    whole = time.perf_counter() - start
    print(f"{result.device_name}: 50 energies of {histories:g} histories in {whole:.2f} s,")
    print(
        f"of which {1 - transport / whole:.1%} are not transport, the first run's set-up included"
    )


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "cpu")
