"""A self-contained HTML page of tables and pictures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

NO_VALUE = "–"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[str]]
    """By their labels. What follows a line break in a cell is set small."""
    caption: str = ""


@dataclass(frozen=True)
class Picture:
    name: str
    """Of its file, without `.svg`."""
    svg: str
    title: str = ""
    caption: str = ""


def page(
    title: str, subjects: Sequence[str], notes: Sequence[str], parts: Sequence[Table | Picture]
) -> str:
    source = (Path(__file__).parent / "data" / "report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True).from_string(source)
    return template.render(title=title, subjects=subjects, notes=notes, parts=parts)


def at(values: Any, path: str) -> Any:
    """The entry of nested mappings at a path such as `latency_ms.median`, or None."""
    for key in path.split("."):
        values = (values or {}).get(key)
    return values


def as_text(value: Any, decimals: int | None = None) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return NO_VALUE
    if decimals is not None:
        return f"{round(value, decimals) + 0:.{decimals}f}"  # adding 0 takes the sign off -0
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
