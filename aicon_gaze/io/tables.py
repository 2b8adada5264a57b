"""Tables as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from aicon_gaze.core.errors import GazeError

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 20
_MAX_BYTES = 500_000_000
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
# A name such as "-a3_x" is no formula that does anything, and video IDs often look like that.
_FORMULA = re.compile(r"'*(\s*[=+@]|[\t\r]|\s*-(?![\w-]*[^\W\d][\w-]*$))")


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    place: str
    decimal_comma: bool

    def text(self, column: str) -> str:
        text = self.cells.get(column, "")
        if not text:
            raise GazeError(f"{self.place}: {column} is empty")
        return from_cell(text)

    def optional_number(self, column: str) -> float | None:
        text = self.cells.get(column, "")
        if text.lower() in _MISSING:
            return None
        if self.decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", text):
            raise GazeError(
                f"{self.place}: {column}={text!r} is ambiguous in a table with decimal commas: "
                "write it without the point"
            )
        try:
            number = float(text.replace(",", ".") if self.decimal_comma else text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise GazeError(f"{self.place}: {column}={text!r} is not a number such as 29.97")
        return number

    def number(self, column: str) -> float:
        number = self.optional_number(column)
        if number is None:
            raise GazeError(f"{self.place}: {column} is empty")
        return number


def read_table(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Yield the rows below the first line that names all `required` columns."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise GazeError(f"{path} is larger than the limit for a table, {_MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        for separator in _SEPARATORS:
            lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            for cells in lines:
                header = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
                if set(required) <= set(header):
                    decimal_comma = separator != "," and bool(re.search(r"\d,\d", text))
                    for cells in lines:
                        place = f"{path}, line {lines.line_num}"
                        if any(cell.strip() for cell in cells):
                            yield _row(header, cells, place, decimal_comma)
                    return
                if lines.line_num > _MAX_TITLE_LINES:
                    break
    except UnicodeDecodeError as error:
        raise GazeError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from error
    except (OSError, csv.Error) as error:
        raise GazeError(f"could not read {path}: {error}") from error
    raise GazeError(f"{path} needs a header with the columns {', '.join(required)}")


def _row(header: list[str], cells: list[str], place: str, decimal_comma: bool) -> Row:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise GazeError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
    named = {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name}
    if len(named) < sum(map(bool, header[: len(cells)])):
        raise GazeError(f"{place}: the header names a column twice")
    return Row(named, place, decimal_comma)
