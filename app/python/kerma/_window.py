"""Kerma's other parts, which are installed with the package, and opening the window."""

import os
import subprocess
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from kerma import _core
from kerma._scene import Scene, SceneLike, as_scene

# The package's own folder in a wheel, the environment's in conda, and build/ beside the source.
ROOT = next(up for up in Path(__file__).resolve().parents if (up / "lib/kerma").is_dir())
_core._settle_in(ROOT, _core.__file__)


def _run_window(scene: Scene, options: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
        file = Path(folder, "scene.toml")
        scene.save(file)
        ended = subprocess.run(
            [ROOT / "bin/kerma", file, *options], stderr=subprocess.PIPE, text=True
        )
    if ended.returncode != 0:
        raise RuntimeError(ended.stderr.strip())


def show(
    scene: SceneLike,
    *,
    wait: bool = True,
    device: str = "auto",
    screenshot: str | os.PathLike[str] | None = None,
) -> Future[None]:
    """Opens the window on a copy of the scene, and waits until it is closed unless told not to.

    With `screenshot`, the window runs the scene to its end, saves that picture and closes.
    """
    options = ["--device", device] + (
        [f"--screenshot={os.fspath(screenshot)}"] if screenshot else []
    )
    pool = ThreadPoolExecutor(1)
    closed = pool.submit(_run_window, as_scene(scene).copy(), options)
    pool.shutdown(wait=False)
    if wait:
        closed.result()
    return closed
