"""What a run has found."""

import base64
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from kerma import _core
from kerma._report import Report
from kerma._table import Table


class Result(Report):
    """A Report whose `fields` are those of result.json, with the run's volumes and images.

    A volume is an attribute too, such as `dose` or `boron_dose`, unless a field has its name.
    """

    def __init__(self, ended: _core._Ended) -> None:
        report = ended.report()
        super().__init__(report.fields, report._summary)
        self._ended = ended
        self._preview: bytes | None = None
        self.volumes: dict[str, _core.Volume] = dict(ended.volumes())
        self._all = {key.replace("-", "_"): one for key, one in self.volumes.items()} | self._all

    @cached_property
    def images(self) -> dict[str, Any]:
        """The detectors' radiographs, by the stems of their files; a stack of views is a Volume."""
        return dict(self._ended.images())

    @cached_property
    def tables(self) -> dict[str, Table]:
        files = self._ended.tables().items()
        return super().tables | {key.replace("-", "_"): Table.of_csv(text) for key, text in files}

    def preview(self) -> bytes | None:
        """Three slices through the result, as a PNG."""
        if self._preview is None:
            with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
                file = Path(folder, "preview.png")
                self._preview = file.read_bytes() if self._ended.write_preview(file) else b""
        return self._preview or None

    def __getstate__(self) -> dict[str, Any]:
        """All that would be made on demand is made now, since the engine's part stays behind."""
        self.preview()
        return vars(self) | {"images": self.images, "tables": self.tables, "_ended": None}

    def _repr_html_(self) -> str:
        png = base64.b64encode(self.preview() or b"").decode()
        picture = f'<img src="data:image/png;base64,{png}" alt="Three slices">' if png else ""
        return picture + super()._repr_html_()
