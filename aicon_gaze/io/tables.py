"""Tables as people and spreadsheets save them."""

import csv
import gzip
import io
import math
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError

MAX_ROWS = 1_000_000
_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 20
_MAX_BYTES = 500_000_000
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
# A name such as "-a3_x" is no formula that does anything, and video IDs often look like that.
_FORMULA = re.compile(r"'*(\s*[=+@]|[\t\r]|\s*-(?![\w-]*[^\W\d][\w-]*$))")
# A comma that cannot separate thousands.
_DECIMAL_COMMA = re.compile(r"\d,(\d{1,2}|\d{4,})(?!\d)|(\b0|\d{4}),\d")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def composed(name: str) -> str:
    """One spelling of a name: macOS stores accents in two pieces, and tables lose outer blanks."""
    return unicodedata.normalize("NFC", name.strip())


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
            plain = (
                _SPACE_IN_THOUSANDS.sub("", text).removeprefix("'").replace("\N{MINUS SIGN}", "-")
            )
            number = float(plain.replace(",", ".") if self.decimal_comma else plain)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise GazeError(
                f"{self.place}: {column}={text!r} is not a number such as 29.97 or 1200"
            )
        return number

    def number(self, column: str) -> float:
        number = self.optional_number(column)
        if number is None:
            raise GazeError(f"{self.place}: {column} is empty")
        return number


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, list[str]]
    lines: list[int]
    decimal_comma: bool

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, range(len(self.lines)))

    def row(self, index: int, names: Collection[str] = ()) -> Row:
        cells = {name: self.columns[name][index].strip() for name in names or self.columns}
        return Row(cells, f"{self.path}, line {self.lines[index]}", self.decimal_comma)

    def texts(self, column: str, optional: bool = False) -> list[str]:
        cells = self.columns[column]
        texts = {cell: composed(from_cell(cell.strip())) for cell in dict.fromkeys(cells)}
        spellings: dict[str, str] = {}
        for cell, text in texts.items():
            if not text and not optional:
                self.row(cells.index(cell)).text(column)  # raises, with the line
            key = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
            if (other := spellings.setdefault(key, text)) != text:
                raise GazeError(
                    f"{self.row(cells.index(cell)).place}: {column}={text!r} is nearly {other!r}: "
                    "spell them alike, or tell them apart by more than that"
                )
        return [texts[cell] for cell in cells]

    def numbers(self, column: str, optional: bool = False) -> Array:
        """NaN where an optional number is missing."""
        cells = self.columns[column]
        try:
            # Plain numbers need none of a row's checks, which cost ten times as much.
            numbers = np.array([float(cell or "nan") for cell in cells])
            is_plain = not np.isinf(numbers).any() and (optional or np.isfinite(numbers).all())
            if is_plain and not self.decimal_comma:
                return numbers
        except ValueError:
            pass
        read = Row.optional_number if optional else Row.number
        return np.array([read(self.row(i, [column]), column) for i in range(len(cells))], float)


def read_table(
    path: Path, required: Sequence[str], *alternatives: Sequence[str], hint: str = ""
) -> Table:
    """The rows below the first line that names all `required` columns, or an alternative's."""
    text, layouts = _text(path), (required, *alternatives)
    nearest, most = list(required), 0
    try:
        for separator in _SEPARATORS:
            lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            for cells in lines:
                header = list(map(column_name, cells))
                for layout in layouts:
                    missing = [name for name in layout if name not in header]
                    if not missing:
                        decimal_comma = separator != "," and bool(_DECIMAL_COMMA.search(text))
                        rows = ((lines.line_num, cells) for cells in lines)
                        return Table(path, *_columns(path, header, rows), decimal_comma)
                    if len(layout) - len(missing) > most:
                        nearest, required, most = missing, layout, len(layout) - len(missing)
                if lines.line_num > _MAX_TITLE_LINES:
                    break
    except csv.Error as error:
        raise GazeError(f"could not read {path}: {error}") from error
    lacks = f": it lacks {', '.join(nearest)}" if most else ""
    names = f"column{'s' * (len(required) > 1)} {', '.join(required)}"
    raise GazeError(f"{path} needs a header with the {names}{lacks}{hint}")


def _text(path: Path) -> str:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text, lines = io.StringIO(), 0
            while chunk := file.read(1 << 20):
                text.write(chunk)
                lines += chunk.count("\n")
                if lines > MAX_ROWS + 1 or text.tell() > _MAX_BYTES:
                    raise GazeError(
                        f"{path} is beyond the limit for a table, {MAX_ROWS:,} rows "
                        f"and {_MAX_BYTES:,} bytes: split it by clip"
                    )
    except UnicodeDecodeError as error:
        raise GazeError(f"{path} is not UTF-8 text: save it as 'CSV UTF-8'") from error
    except (OSError, EOFError, zlib.error) as error:
        raise GazeError(f"could not read {path}: {error}") from error
    return text.getvalue()


def column_name(cell: str) -> str:
    """`Start (ms)` is start_ms."""
    return re.sub(r"[\s()\[\]_-]+", "_", cell.lower()).strip("_")


def _columns(
    path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> tuple[dict[str, list[str]], list[int]]:
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise GazeError(f"{path}: the header names the column {twice[0]} twice")
    width, cells, lines = len(header), [], []
    for line, row in rows:
        if len(row) > width and "".join(row[width:]).strip():
            raise GazeError(f"{path}, line {line} has {len(row)} cells, but the header has {width}")
        if "".join(row).strip():
            cells += row if len(row) == width else (row + [""] * width)[:width]
            lines.append(line)
    return {name: cells[index::width] for index, name in enumerate(header) if name}, lines
