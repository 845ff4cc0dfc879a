"""Values in memory go to other processes as their arrays, without a DICOM file's patient."""

import copyreg
from functools import partial
from typing import Any

import numpy as np

from kerma import _core
from kerma._inputs import Structures


def _volume(one: _core.Volume) -> Any:
    make = partial(_core.Volume, axes=one.axes, unit=one.unit, sigma=one.sigma)
    return make, (one.array, one.spacing_mm, one.origin_mm)


def _image(one: _core.Image) -> Any:
    mask = np.reshape(one._mask, one.array.shape) if one._mask else None
    return partial(_core.Image, mask=mask), (one.array, one.pixel_mm)


def _structures(one: _core.StructureSet) -> Any:
    if one._file:
        return _read, (one._file,)
    return Structures, ({name: one.mask(name) for name in one.names},)


def _read(file: str) -> Any:
    return _core.read(file)


copyreg.pickle(_core.Volume, _volume)
copyreg.pickle(_core.Image, _image)
copyreg.pickle(_core.StructureSet, _structures)
copyreg.pickle(_core.Mesh, lambda one: (_core.Mesh, (one.vertices, one.triangles)))
