"""From an uploaded file to a table."""

from itertools import count

from chalknet.data.table import Table, compact, folded
from chalknet.formats.tables import pictures
from chalknet.formats.tables.columns import ColumnReader
from chalknet.formats.tables.layout import find_grid
from chalknet.formats.tables.options import ReadOptions, quoted
from chalknet.formats.tables.roles import with_roles
from chalknet.formats.tables.sheets import open_sheet
from chalknet.lab.errors import RefusedError
from chalknet.lab.limits import Limits

MOST_NOTES = 40


def read_table(content: bytes, options: ReadOptions, limits: Limits) -> Table:
    """Read delimited text, a workbook or a picture, or refuse it with the line and the cause."""
    if pictures.SIGNATURE.match(content):
        return pictures.read_picture(content, options.name or "Picture", limits)
    if not content:
        raise RefusedError("The file is empty. Send its bytes as the body of the request.")
    notes: list[str] = []
    sheet = open_sheet(content, options, limits, notes)
    grid = find_grid(sheet, options.header, limits, notes)

    # A margin or a last separator makes a column with no name and no cells.
    used = [
        (name, text)
        for name, text in zip(grid.names, grid.columns, strict=True)
        if name or text.strip("\0 ")
    ]
    if len(used) < 2:
        raise RefusedError("Only one column has cells, and a table needs an input and a target.")
    names = _distinct([name for name, _ in used], notes)
    reader = ColumnReader(options, sheet.separator, grid.lines, notes)
    columns, values = reader.read(names, [text for _, text in used])
    columns = with_roles(columns, values, [bool(name) for name, _ in used])
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"There are {len(notes) - MOST_NOTES:,} more notes like these."]
    return Table(options.name or "Table", tuple(columns), compact(values), tuple(notes))


def _distinct(names: list[str], notes: list[str]) -> list[str]:
    taken: dict[str, str] = {}
    copies = count(2)
    for number, given in enumerate(names, start=1):
        name = first_choice = given or f"column {number}"
        while folded(name) in taken:
            name = f"{first_choice} ({next(copies)})"
        if name != first_choice:
            notes.append(f"{quoted(first_choice)} names two columns, so one is now {quoted(name)}.")
        taken[folded(name)] = name
    return list(taken.values())
