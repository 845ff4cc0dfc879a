"""What a command has to say: its fields, its tables, its warnings and its errors."""

import re
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

from kerma._table import Table, html_table, text_table


def _without_asset_paths(sentence: str) -> str:
    """A value in memory has a path, which would mean nothing to its owner."""
    return re.sub(r"/in-memory/\d+/([\w-]+)(\.\w+)+", r"the \1 in memory", sentence)


class InputError(ValueError):
    """Something that you can mend. The message says what was found, and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(_without_asset_paths(message))


class GpuError(RuntimeError):
    """The GPU failed, or has no room. device="cpu" can still do the work."""


class KermaWarning(UserWarning):
    """The result is usable, but perhaps not what you meant."""


def warn(sentences: list[str]) -> None:
    for sentence in sentences:
        warnings.warn(
            _without_asset_paths(sentence),
            KermaWarning,
            stacklevel=2,
            skip_file_prefixes=(str(Path(__file__).parent),),
        )


def _rows(field: Any) -> list[dict[str, Any]] | None:
    """Of a list of objects, or of objects or such lists by name. None for any other field."""
    if isinstance(field, list):
        return field if all(isinstance(row, dict) for row in field) else None
    if not isinstance(field, dict):
        return None
    rows = []
    for name, entry in field.items():
        own = [entry] if isinstance(entry, dict) else _rows(entry)
        if own is None:
            return None
        rows += [{"name": name} | row for row in own]
    return rows


class Report:
    """`fields` is what `kerma-cli --json` prints. Each is an attribute; one with rows, a Table."""

    def __init__(self, fields: dict[str, Any], summary: list[list[list[str]]], **more: Any) -> None:
        self.fields = fields
        self._summary = summary
        self._all = fields | more

    @cached_property
    def tables(self) -> dict[str, Table]:
        found = {key: _rows(field) for key, field in self._all.items() if key != "warnings"}
        return {key: Table.of_rows(rows) for key, rows in found.items() if rows is not None}

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or (key not in self._all and key not in self.tables):
            raise AttributeError(
                f"there is no '{key}' in this {type(self).__name__}", name=key, obj=self
            )
        return self.tables[key] if key in self.tables else self._all[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._all, *self.tables]

    def _shown(self) -> list[list[list[str]]]:
        return self._summary or [table._shown() for table in self.tables.values()]

    def __repr__(self) -> str:
        return "\n\n".join(map(text_table, self._shown()))

    def _repr_html_(self) -> str:
        return "".join(map(html_table, self._shown()))
