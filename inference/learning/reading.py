"""From a data file's bytes to its rows of text, one at a time."""

import codecs
import csv
import datetime
import gzip
import io
import re
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any, cast

from inference.errors import ModelError
from inference.formats.decoding import best_fit
from inference.formats.files import GZIP_MAGIC
from inference.learning.columns import BLOCK
from inference.learning.layout import Records, gather
from inference.learning.progress import Progress
from inference.learning.sheet import Sheet
from inference.learning.spelling import unguarded
from inference.limits import DATA_BYTES, DATA_CELLS

MEGABYTE = 2**20
LONGEST_LINE = 16 * MEGABYTE
DELIMITERS = ",;\t|"
_ZIP_MAGIC, _OLD_OFFICE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_file(path: Path, name: str, progress: Progress) -> Sheet:
    """The content decides the format, but a workbook's name on anything else means damage."""
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            DATA_BYTES.check(path.stat().st_size, "The data has")
            if not file.seekable():
                file = _spooled(file, stack.enter_context(tempfile.TemporaryFile()))
            if _starts(file, GZIP_MAGIC):
                file = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file)))
            if _starts(file, _OLD_OFFICE_MAGIC):
                raise ModelError(
                    f"'{name}' is an old .xls workbook, or has a password. "
                    "Save it as .xlsx or CSV, without one."
                )
            read = _read_workbook if _starts(file, _ZIP_MAGIC) else _read_text
            if read is _read_text and name.lower().removesuffix(".gz").endswith(".xlsx"):
                raise ModelError(f"'{name}' is not an .xlsx workbook. If it is text, name it .csv.")
            return replace(read(file, progress), name=name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ModelError(f"'{name}' cannot be decompressed: {error}.") from None
    except OSError as error:
        raise ModelError(f"Cannot read '{name}': {error.strerror}.") from None


def _spooled(pipe: IO[bytes], copy: IO[bytes]) -> IO[bytes]:
    while block := pipe.read(MEGABYTE):
        DATA_BYTES.check(copy.tell() + len(block), "The data has at least")
        copy.write(block)
    copy.seek(0)
    return copy


def _starts(file: IO[bytes], magic: bytes | tuple[bytes, ...]) -> bool:
    start = file.read(4)
    file.seek(0)
    return start.startswith(magic)


def _survey(file: IO[bytes], progress: Progress) -> tuple[int, str]:
    """The size and the encoding, which the first stretch that is not ASCII tells."""
    wide, telling = _starts(file, (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)), b""
    while block := file.read(MEGABYTE) + file.readline(MEGABYTE):
        DATA_BYTES.check(file.tell(), "The decompressed data has at least")
        progress(0, "Reading")
        telling = telling or (b"" if block.isascii() else block)
    size = file.tell()
    file.seek(0)
    best = None if wide else best_fit(telling)
    encoding = "utf_16" if wide else best.encoding if best else "utf_8"
    return size, "utf_8_sig" if encoding == "utf_8" else encoding


def _read_text(file: IO[bytes], progress: Progress) -> Sheet:
    size, encoding = _survey(file, progress)
    # Bytes that do not fit are let through, to be refused with their line.
    with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as text:
        try:
            start = "".join(text.readline(4_000).rstrip("\r\n") + "\n" for _ in range(40))
            text.seek(0)
            delimiter = _delimiter(start)
            lines = _lines(text, lambda: progress(file.tell() / size, "Reading"))
            sheet = gather(_records(lines, delimiter, _is_padded(start, delimiter)))
        except UnicodeError:
            raise ModelError("The file begins as UTF-16, but is cut short or damaged.") from None
    return replace(sheet, delimiter=delimiter)


def _delimiter(start: str) -> str:
    # What is quoted says nothing of the delimiter, and would only mislead the sniffer.
    bare = re.sub(r'(?<![^,;\t|\n ])"(?:[^"]|"")*+"', "x", start)
    present = [each for each in DELIMITERS if each in bare]
    if len(present) < 2:
        return present[0] if present else ","
    from clevercsv import Detector

    sample = re.sub(r"[^\w.,;\t|\n]", "x", re.sub(r"\n\s*\n", "\n", bare))
    dialect = Detector().detect(sample[:20_000], delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def _is_padded(start: str, delimiter: str) -> bool:
    """Whether spaces stand between a delimiter and a quoted cell."""
    inner = f"[^{delimiter}\n]"
    return bool(re.search(f'[{delimiter}] +"{inner}|{inner}" +[{delimiter}\n]', start))


def _lines(text: IO[str], tell: Callable[[], None]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        if number % BLOCK == 0:
            tell()
        if "\0" in line or (not line.isascii() and re.search("[\udc80-\udcff]", line)):
            raise ModelError(
                f"Line {number:,} is not text in the encoding of the rest. "
                "Data is CSV or TSV in UTF-8, UTF-16 or Windows-1252, or an .xlsx workbook."
            )
        if len(line) == LONGEST_LINE:
            raise ModelError(f"Line {number:,} has over {LONGEST_LINE:,} characters.")
        # Old programs mark the end of a file.
        yield line.removesuffix("\x1a")


def _records(lines: Iterator[str], delimiter: str, padded: bool) -> Records:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=not padded)
    line = 1
    try:
        for cells in reader:
            yield line, list(map(unguarded, cells)) if "'" in "".join(cells) else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ModelError(
            f"Line {line:,} cannot be read ({error}). Look there for a quotation mark "
            "that is not closed, or not doubled inside a quoted cell."
        ) from None


def _read_workbook(file: IO[bytes], progress: Progress) -> Sheet:
    import openpyxl

    with _workbook_faults():
        # No member is ever unpacked beyond the size that it declares.
        size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        DATA_BYTES.check(size, "The unpacked workbook has")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        for page in pages:
            if any(any(cells) for _, cells in _rows(page, progress)):
                sheet = gather(_squared(_rows(page, progress)))
                if len(pages) > 1:
                    sheet.notices.append(f"Only the worksheet '{page.title}' was read.")
                return replace(sheet, blank_lines=())
    raise ModelError("The workbook is empty.")


@contextmanager
def _workbook_faults() -> Iterator[None]:
    """The library has no error of its own for a damaged file, and warns of styles that it skips."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ModelError, MemoryError):
        raise
    except Exception as error:
        raise ModelError(
            f"The file is damaged, or is not an .xlsx workbook ({error}). Save it as .xlsx or CSV."
        ) from None


def _rows(page: Any, progress: Progress) -> Records:
    expected, cells = page.max_row or 2**20, 0
    # Some programs declare a wrong size, and the rows beyond it would be lost.
    page.reset_dimensions()
    rows = page.iter_rows(values_only=True)
    for line in count(1):
        with _workbook_faults():
            row = next(rows, None)
        if row is None:
            return
        cells += len(row) or 1
        if line % 64 == 0:
            DATA_CELLS.check(cells, "The data has at least")
            progress(min(line / expected, 1), "Reading")
        yield line, list(map(_cell_text, row))


def _squared(records: Records) -> Records:
    """A workbook's row stops at its last cell, which does not mean that any is lacking."""
    first = list(islice(records, 64))
    width = max(len(cells) for _, cells in first)
    for line, cells in chain(first, records):
        width = max(width, len(cells))
        yield line, cells and cells + [""] * (width - len(cells))


def _cell_text(value: object) -> str:
    """As the spreadsheet shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
