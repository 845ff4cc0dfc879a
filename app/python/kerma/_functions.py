"""The plain functions that take or give a scene."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kerma import _core
from kerma._report import InputError, Report
from kerma._scene import Scene, SceneLike, as_scene
from kerma._table import Table


def import_plan(
    plan: str | os.PathLike[str],
    *,
    ct: str | os.PathLike[str] | _core.Volume | None = None,
    structures: str | os.PathLike[str] | _core.StructureSet | None = None,
    series: str = "",
    machines: Mapping[str, str | os.PathLike[str]] | None = None,
    wedges: Mapping[str, float] | None = None,
    applicators: Mapping[str, ArrayLike] | None = None,
    beams: Sequence[int] = (),
) -> Scene:
    """An RTPLAN as a scene of its whole course, as `kerma-cli import-plan`."""

    def choices(given: Mapping[str, Any] | None) -> list[str]:
        return [f"{key}={','.join(map(str, np.ravel(one)))}" for key, one in (given or {}).items()]

    if isinstance(structures, _core.StructureSet) and structures._file:
        structures = structures._file
    options = choices(machines), choices(wedges), choices(applicators), beams
    scene = Scene()
    scene._take(
        _core._scene_of_plan(plan, ct, structures, series, *options),
        {one._path: one for one in (ct, structures) if isinstance(one, _core.InMemory)},
    )
    return scene


def triangulate(
    scene: SceneLike,
    matches: Sequence[Report | ArrayLike],
    *,
    tolerance_mm: float = _core._usual_tolerance_mm,
) -> Report:
    """Markers in 3-D. For each enabled detector give what `detect` found, or rows of x and y."""

    def table(found: Report | ArrayLike) -> _core.Text:
        if isinstance(found, Report):
            found = [(match["x"], match["y"]) for match in found.fields["matches"]]
        rows = np.asarray(found, float)
        if rows.size and (rows.ndim != 2 or rows.shape[1] != 2):
            raise InputError("matches are rows of x and y, in pixels")
        x, y = rows.reshape(-1, 2).T
        return _core.Text("matches.csv", Table(x=x, y=y, score=np.ones_like(x)).to_csv())

    text = _core.Text("scene.toml", as_scene(scene)._value.text())
    return _core._triangulate(text, [table(found) for found in matches], tolerance_mm)


def attenuation(material: str, energy_kev: ArrayLike, *, scene: SceneLike | None = None) -> Report:
    """Photons' mass coefficients, in its table `coefficients`. A scene lends its own materials."""
    return _core._photon_coefficients(as_scene(scene or Scene())._value, material, energy_kev)


def stopping_power(
    material: str, energy_kev: ArrayLike, *, positron: bool = False, scene: SceneLike | None = None
) -> Report:
    """Electrons' mass stopping powers and ranges, in its table `stopping_powers`."""
    return _core._stopping_powers(as_scene(scene or Scene())._value, material, energy_kev, positron)


def neutron_cross_sections(scene: SceneLike) -> Report:
    """Those of a neutron scene's materials, in its table `cross_sections`."""
    return _core._neutron_cross_sections(as_scene(scene)._value)


def spectrum(scene: SceneLike | None = None, source: str | int = 0, **energy: Any) -> Report:
    """What a scene's source emits, or one with these keys, such as tube or nuclide."""
    if (scene is None) != bool(energy):
        raise InputError("give either a scene, or a source's energy such as tube={'kvp': 80}")
    own = as_scene(scene or Scene(source=[{"type": "point", "position_mm": [0, 0, 0]} | energy]))
    return _core._spectrum(own._value, own.sources._index(source))
