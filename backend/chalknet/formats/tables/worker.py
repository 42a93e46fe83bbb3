"""Reading in another process, so that a large or broken file cannot stall or end the server."""

import sys

from anyio import BrokenWorkerProcess, to_process

from chalknet.data.table import Table
from chalknet.formats.tables.options import ReadOptions
from chalknet.lab.errors import RefusedError
from chalknet.lab.limits import Limits

BYTES_PER_CELL, BASE_BYTES = 40, 2**30
TOO_LARGE = (
    "The file could not be read in the memory that the limit max_cells allows. In a workbook, "
    "remove stray cells far from the table, or save it as CSV."
)


async def read_apart(content: bytes, options: ReadOptions, limits: Limits) -> Table:
    """Read a table in a worker process."""
    try:
        return await to_process.run_sync(_read, content, options, limits, cancellable=True)
    except (BrokenWorkerProcess, MemoryError) as error:
        raise RefusedError(TOO_LARGE) from error


def _read(content: bytes, options: ReadOptions, limits: Limits) -> Table:
    # Imported here, so that only the worker loads the readers' libraries.
    from chalknet.formats.tables.reader import read_table  # noqa: PLC0415

    if sys.platform == "linux":
        import resource  # noqa: PLC0415

        # A workbook with two far-apart cells is tiny, but is unpacked into the whole rectangle.
        most = BASE_BYTES + BYTES_PER_CELL * limits.max_cells
        resource.setrlimit(
            resource.RLIMIT_DATA, (most, resource.getrlimit(resource.RLIMIT_DATA)[1])
        )
    return read_table(content, options, limits)
