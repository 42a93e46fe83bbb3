"""From a file's bytes to rows of text cells, for delimited text and for workbooks."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeAlias

import chardet
import clevercsv
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from chalknet.data.table import folded, plain_number
from chalknet.formats.tables.options import SEPARATORS, ReadOptions, quoted
from chalknet.lab.errors import RefusedError
from chalknet.lab.limits import Limits

Line: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What Excel writes: Unicode, and Windows' code pages for Western, Cyrillic and East Asian text.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]
SAMPLE_LINES, SAMPLE_CHARACTERS = 50, 60_000
UNPACKED_PER_FILE_BYTE = 8


@dataclass(frozen=True)
class Sheet:
    """Lines that are read as they are asked for."""

    lines: Iterator[Line]
    separator: str | None  # None in a workbook


def open_sheet(content: bytes, options: ReadOptions, limits: Limits, notes: list[str]) -> Sheet:
    """Tell the kind of file from its content, since names and content types often lie."""
    if content.startswith(WORKBOOK_SIGNATURES):
        return Sheet(_workbook_lines(_chosen_sheet(content, options, limits, notes)), None)
    text = _text_lines(content, options.encoding, notes)
    head = list(islice(text, SAMPLE_LINES))
    separator = SEPARATORS[options.separator] if options.separator else _separator(head)
    return Sheet(_cells(chain(head, text), separator), separator)


def _text_lines(content: bytes, given: str | None, notes: list[str]) -> Iterator[str]:
    encoding = given or chardet.detect(
        content, max_bytes=len(content), include_encodings=ENCODINGS
    ).get("encoding")
    if encoding is None:
        raise RefusedError(
            "This file is not a table or a picture. Expected CSV, TSV, space-separated text, xlsx, "
            "PNG or JPEG."
        )
    if not given and not encoding.lower().startswith(("utf", "ascii")):
        notes.append(f"The text was read as {encoding}. If letters look wrong, set the encoding.")
    try:
        for line in io.TextIOWrapper(io.BytesIO(content), encoding):
            yield line.replace("\0", "").replace("\ufeff", "")
    except (LookupError, ValueError) as error:
        raise RefusedError(
            f"The text cannot be read as {quoted(encoding)}. Save it as UTF-8, or set the encoding."
        ) from error


def _separator(head: list[str]) -> str:
    if head and (declared := re.fullmatch(r'"?sep=([,;\t|])"?\s*', head[0])):
        return declared[1]
    filled = [line.strip(" \n") for line in head if line.strip() and not line.startswith("#")]
    kept = max(3, SAMPLE_CHARACTERS // max(map(len, filled), default=1))
    # The last lines are the least likely to be a title. Spaces that line up columns count as one.
    sample = re.sub(" +", " ", "\n".join(line[:SAMPLE_CHARACTERS] for line in filled[-kept:]))
    dialect = clevercsv.Detector().detect(sample, list(SEPARATORS.values()), method="consistency")
    if dialect and dialect.delimiter:
        return dialect.delimiter
    return max(SEPARATORS.values(), key=lambda each: sample.count(each) * (1 + (each != " ")))


def _cells(text: Iterable[str], separator: str) -> Iterator[Line]:
    if separator == " ":
        text = (line.replace("\t", " ").strip(" \n") + "\n" for line in text)
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RefusedError(
            f"Line {number:,} has a quotation mark that is not closed where its cell ends, or a "
            f"cell of over {csv.field_size_limit():,} characters."
        ) from error


def _chosen_sheet(
    content: bytes, options: ReadOptions, limits: Limits, notes: list[str]
) -> CalamineSheet:
    try:
        if zipfile.is_zipfile(file := io.BytesIO(content)):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            what = f"bytes in the workbook, unpacked and divided by {UNPACKED_PER_FILE_BYTE},"
            limits.check("max_file_bytes", unpacked // UNPACKED_PER_FILE_BYTE, what)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        listed = ", ".join(map(quoted, names[:20]))
        wanted = [name for name in names if folded(name) == folded(options.sheet or name)]
        sheets = map(workbook.get_sheet_by_name, wanted)
        sheet = next((each for each in sheets if each.height > 1 and each.width > 1), None)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise RefusedError(
            f"This looks like a workbook, but cannot be opened ({error}). Save it as xlsx or CSV, "
            "without a password."
        ) from error
    if sheet is None:
        which = f"sheet {quoted(options.sheet)}" if options.sheet else "sheet"
        raise RefusedError(f"The workbook has no {which} with a table. Its sheets are {listed}.")
    if len(names) > 1:
        notes.append(f"The sheet {quoted(sheet.name)} was read, out of {listed}.")
    return sheet


def _workbook_lines(sheet: CalamineSheet) -> Iterator[Line]:
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        yield (
            number,
            [
                str(plain_number(cell) if isinstance(cell, float) else cell).replace("\0", "")
                for cell in cells
            ],
        )
