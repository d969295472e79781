"""Text as a table: its delimiter, its header, and cells that can say where they are."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from fairline.domain.errors import InvalidInputError
from fairline.feeds.files import spelling

MAX_BYTES = 64 * 2**20
MAX_COLUMNS = 1000
HEADER_WITHIN_LINES = 20
DELIMITERS = ",;\t|"
BLANKS = frozenset({"", "NA", "N/A", "n/a", "NULL", "null", "None", "-", "–", "—"})
OPENERS: dict[str, Callable[[Path], io.BufferedIOBase]] = {
    ".gz": gzip.GzipFile,
    ".xz": lzma.LZMAFile,
    ".bz2": bz2.BZ2File,
}


def read_text(path: Path, limit: int | None = None) -> str:
    limit = limit or MAX_BYTES
    opener = OPENERS.get(path.suffix.lower())
    try:
        with opener(path) if opener else path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InvalidInputError(f"{path} is over {limit // 2**20} MiB unpacked. Split it.")
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as CSV UTF-8."
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InvalidInputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """`Home Team`, `HomeTeam` and `home_team` are one column."""
    return re.sub(r"[\s_.,#\-\ufeff]", "", name).casefold()


class Table:
    """The rows under one header line."""

    def __init__(self, name: str, text: str, delimiter: str, line: int, header: list[str]) -> None:
        self.name, self.header = name, header
        self._text, self.delimiter, self._header_line = text, delimiter, line
        self._keys = [column_key(title) for title in header]
        self._places: dict[str, int | None] = {}
        self.notes: list[str] = []

    @classmethod
    def readings(cls, name: str, text: str) -> Iterator["Table"]:
        """Every way in which one of the first lines could be the header."""
        lines = islice(io.StringIO(text[: 2**16], newline=""), HEADER_WITHIN_LINES)
        for number, line in enumerate(lines, 1):
            for delimiter in DELIMITERS:
                header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                yield cls(name, text, delimiter, number, [title.strip() for title in header])

    def has(self, *columns: str) -> bool:
        return all(column_key(column) in self._keys for column in columns)

    def first_of(self, *columns: str) -> str:
        """The first of these names that the header has, or else the first."""
        return next(filter(self.has, columns), columns[0])

    def place_of(self, column: str) -> int | None:
        if column not in self._places:
            key = column_key(column)
            if self._keys.count(key) > 1:
                where = f"{self.name}, line {self._header_line}"
                raise InvalidInputError(f"{where}: there is more than one {column} column")
            self._places[column] = self._keys.index(key) if key in self._keys else None
        return self._places[column]

    def unread_columns(self) -> list[str]:
        read = set(map(column_key, self._places))
        return [title for title in self.header if title and column_key(title) not in read]

    def body(self) -> str:
        """The text under the header."""
        above = islice(io.StringIO(self._text[: 2**16], newline=""), self._header_line)
        return self._text[sum(map(len, above)) :]

    def __iter__(self) -> Iterator["Cells"]:
        # A spreadsheet may save thousands of empty columns after the last.
        named = max((place for place, title in enumerate(self.header, 1) if title), default=0)
        if named > MAX_COLUMNS:
            raise InvalidInputError(f"{self.name} has over {MAX_COLUMNS:,} columns.")
        lines = islice(io.StringIO(self._text, newline=""), self._header_line, None)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        width, line = len(self.header), self._header_line + 1
        try:
            for raw in reader:
                values = [value.strip() for value in raw]
                cells = Cells(self, f"{self.name}, line {line}", values)
                if any(values[width:]):
                    raise InvalidInputError(
                        f"{cells.where}: {len(values)} cells under {width} columns. "
                        f"Put quotes around any value that holds {self.delimiter!r}."
                    )
                # Joined files repeat the header, whose first cell may hold a byte-order mark.
                if any(values) and values[1:] != self.header[1:]:
                    values += [""] * (named - len(values))
                    yield cells
                line = self._header_line + reader.line_num + 1
        except csv.Error as error:
            raise InvalidInputError(
                f"{self.name}, line {line}: a quote is misplaced or never closed ({error})"
            ) from error

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Those of the point and the comma that some cell can only be using for decimals."""
        values = {value for cells in self for value in cells.values}
        return {mark for value in values if (mark := spelling.sure_decimal_mark(value))}


class Cells:
    """One row. A column that is missing or blank gives None."""

    __slots__ = ("table", "values", "where")

    def __init__(self, table: Table, where: str, values: list[str]) -> None:
        self.table, self.where, self.values = table, where, values

    def error(self, column: str, problem: object) -> InvalidInputError:
        value = self.text(column)
        shown = f"{value[:40]!r} " if value else ""
        return InvalidInputError(f"{self.where}: {column}: {shown}{problem}")

    def note(self, note: str) -> None:
        self.table.notes.append(f"{self.where}: {note}")

    def text(self, column: str) -> str | None:
        place = self.table.place_of(column)
        return None if place is None or self.values[place] in BLANKS else self.values[place]

    def name(self, column: str) -> str | None:
        text = self.text(column)
        return text and spelling.name(text)

    def required_name(self, column: str) -> str:
        if name := self.name(column):
            return name
        raise self.error(column, "is missing")

    def number(self, column: str) -> float | None:
        text = self.text(column)
        try:
            return None if text is None else spelling.number(text, lambda: self.table.decimal_marks)
        except spelling.SpellingError as error:
            raise self.error(column, error) from None

    def number_within(self, column: str, low: float, high: float) -> float:
        number = self.number(column)
        if number is None:
            raise self.error(column, "is missing")
        if not low <= number <= high:
            raise self.error(column, f"is not from {low:g} to {high:g}")
        return number

    def whole_number(self, column: str) -> int | None:
        number = self.number(column)
        if number is not None and not number.is_integer():
            raise self.error(column, "is not a whole number")
        return None if number is None else int(number)

    def season(self, column: str = "season") -> int | None:
        years = spelling.SEASON_SPAN.fullmatch(self.text(column) or "")
        try:
            return int(years[1]) if years else self.whole_number(column)
        except InvalidInputError:
            raise self.error(column, "is not a season like 2024 or 2024-25") from None

    def flag(self, column: str, words: dict[str, bool] = spelling.FLAGS) -> bool | None:
        text = self.text(column)
        if text is not None and text.casefold() not in words:
            raise self.error(column, f"is not one of {', '.join(list(words)[:6])}")
        return None if text is None else words[text.casefold()]
