"""Columns of equal length, as results give them and as a CSV file would hold them."""

import csv
import html
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

SHOWN_ROWS = 30


def _cells(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A figure becomes the columns NAME and NAME_sigma, and any other table NAME.KEY."""
    for key, value in row.items():
        if isinstance(value, dict) and {"value", "sigma"} <= value.keys():
            for part, number in value.items():
                yield prefix + key + ("" if part == "value" else f"_{part}"), number
        elif isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(cells: list[Any]) -> Any:
    """Among numbers a missing one is NaN."""
    kinds = {type(cell) for cell in cells}
    if kinds <= {int, float, type(None)}:
        return np.array(cells, int if kinds == {int} else float)
    if kinds in ({bool}, {str}):
        return np.array(cells)
    return np.fromiter(cells, object)


def _number_or_text(cell: str) -> float | str | None:
    try:
        return float(cell) if cell else None
    except ValueError:
        return cell


def html_table(rows: Iterable[Sequence[object]]) -> str:
    lines = ("".join(f"<td>{html.escape(str(cell))}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def text_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [
        max(len(row[i]) for row in rows if i < len(row))
        for i in range(max(map(len, rows), default=0))
    ]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class Table(dict[str, Any]):
    """A dict of NumPy columns. In a scene it stands for a CSV file with these headings."""

    @classmethod
    def of_rows(cls, rows: Iterable[Mapping[str, Any]]) -> Self:
        flat = [dict(_cells(row)) for row in rows]
        headings = dict.fromkeys(heading for row in flat for heading in row)
        return cls({heading: _column([row.get(heading) for row in flat]) for heading in headings})

    @classmethod
    def of_csv(cls, text: str) -> Self:
        rows = csv.DictReader(io.StringIO(text))
        return cls.of_rows({key: _number_or_text(row[key]) for key in row} for row in rows)

    def __missing__(self, key: str) -> Any:
        raise KeyError(f"no column is named {key!r}; there are {list(self)}. rows() gives the rows")

    def rows(self) -> list[dict[str, Any]]:
        columns = (np.asarray(column).tolist() for column in self.values())
        return [dict(zip(self, cells, strict=True)) for cells in zip(*columns, strict=True)]

    def to_csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self, *map(dict.values, self.rows())])
        return text.getvalue()

    def to_pandas(self) -> Any:
        """A DataFrame; the column `name` is its index."""
        import pandas  # type: ignore[import-untyped]

        frame = pandas.DataFrame(self)
        return frame.set_index("name") if "name" in self else frame

    def _shown(self) -> list[list[str]]:
        rows = self.rows()
        cells = [
            [f"{cell:.5g}" if isinstance(cell, float) else str(cell) for cell in row.values()]
            for row in rows[:SHOWN_ROWS]
        ]
        more = [[f"({len(rows)} rows)"]] if len(rows) > SHOWN_ROWS else []
        return [list(self), *cells, *more]

    def __repr__(self) -> str:
        return text_table(self._shown())

    def _repr_html_(self) -> str:
        return html_table(self._shown())
