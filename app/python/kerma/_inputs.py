"""Arrays as the parts of a scene."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kerma import _core
from kerma._report import InputError
from kerma._table import Table


def _volume(array: Any, geometry: Mapping[str, Any]) -> _core.Volume:
    return array if isinstance(array, _core.Volume) else _core.Volume(array, **geometry)


def Phantom(  # noqa: N802
    *,
    spacing_mm: ArrayLike | None = None,
    origin_mm: ArrayLike | None = None,
    axes: ArrayLike | None = None,
    **keys: Any,
) -> dict[str, Any]:
    """The keys of a scene's [phantom], where `ct`, `labels` and `densities` may be bare arrays."""
    geometry = {"spacing_mm": spacing_mm, "origin_mm": origin_mm, "axes": axes}
    return {
        key: _volume(value, geometry) if hasattr(value, "ndim") else value
        for key, value in keys.items()
    }


def Structures(  # noqa: N802
    labels: ArrayLike | Mapping[str, ArrayLike],
    names: Mapping[int, str] | None = None,
    **geometry: Any,
) -> _core.StructureSet:
    """From whole numbers, with 0 outside all, or from a mask for each name; those may overlap.

    A mask holds its voxels of 0.5 or more. A bare array takes the `geometry` that Volume does.
    """

    def table(names: Mapping[int, str]) -> _core.Text:
        return _core.Text("names.csv", Table(label=list(names), name=[*names.values()]).to_csv())

    def layer(name: str, mask: Any) -> tuple[_core.Volume, _core.Text | str, str]:
        whole = _volume(mask, geometry)
        inside = whole.array >= 0.5
        return _core.Volume(inside, like=whole), table({1: name}), "" if inside.any() else name

    if not isinstance(names, Mapping | None):
        raise InputError("names must be a dict of labels and names, such as {1: 'liver'}")
    layers: list[tuple[_core.Volume, _core.Text | str, str]]
    if not isinstance(labels, Mapping):
        layers = [(_volume(labels, geometry), table(names) if names else "", "")]
    elif labels:
        layers = [layer(name, mask) for name, mask in labels.items()]
    else:
        raise InputError("there are no masks")
    return _core.StructureSet._of_labels(layers)


def Spectrum(energy_kev: ArrayLike, weight: ArrayLike) -> _core.Text:  # noqa: N802
    """For a source's `spectrum`. Over five evenly spaced energies are bins; others are lines."""
    energies, weights = np.atleast_1d(energy_kev), np.atleast_1d(weight)
    if energies.shape != weights.shape or energies.ndim != 1:
        raise InputError("a spectrum needs one weight for each energy")
    text = _core.Text("spectrum.csv", Table(energy_keV=energies, weight=weights).to_csv())
    text._check_spectrum()
    return text
