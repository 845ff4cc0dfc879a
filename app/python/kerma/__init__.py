"""Kerma's engines, with arrays in and arrays out. The manual's page is docs/python.md."""

from kerma import _pickling  # noqa: F401
from kerma._core import (
    Image,
    Mesh,
    Status,
    StructureSet,
    Volume,
    compare,
    detect,
    devices,
    dvh,
    examples,
    info,
    limit_threads,
    profile,
    read,
    simplify,
    surface,
    write,
)
from kerma._core import version as __version__
from kerma._functions import (
    attenuation,
    import_plan,
    neutron_cross_sections,
    spectrum,
    stopping_power,
    triangulate,
)
from kerma._inputs import Phantom, Spectrum, Structures
from kerma._report import GpuError, InputError, KermaWarning, Report
from kerma._result import Result
from kerma._run import Run, Session, release, run, start
from kerma._scene import Entries, Scene, Section
from kerma._table import Table
from kerma._window import show

__all__ = [
    "Entries",
    "GpuError",
    "Image",
    "InputError",
    "KermaWarning",
    "Mesh",
    "Phantom",
    "Report",
    "Result",
    "Run",
    "Scene",
    "Section",
    "Session",
    "Spectrum",
    "Status",
    "StructureSet",
    "Structures",
    "Table",
    "Volume",
    "__version__",
    "attenuation",
    "compare",
    "detect",
    "devices",
    "dvh",
    "examples",
    "import_plan",
    "info",
    "limit_threads",
    "neutron_cross_sections",
    "profile",
    "read",
    "release",
    "run",
    "show",
    "simplify",
    "spectrum",
    "start",
    "stopping_power",
    "surface",
    "triangulate",
    "write",
]
