"""Reading a JSON body. A large one would hold the interpreter for seconds, so a worker reads it."""

from contextlib import suppress
from typing import Any

import numpy as np
from fastapi import HTTPException, Request
from pydantic_core import from_json

from chalknet.formats.workers import run_apart
from chalknet.lab.limits import Limits

LARGEST_HERE = 4_000_000  # bytes, which take a few dozen milliseconds
MATRICES = ("inputs", "targets", "weights")
MOST_LISTED = 10_000


def _parse(body: bytes) -> Any:
    return from_json(body.removeprefix(b"\xef\xbb\xbf"))


def _with_arrays(value: Any, depth: int = 4) -> Any:
    """Turn large matrices into arrays, which come back from the worker in one piece."""
    if isinstance(value, list) and depth and value and isinstance(value[0], dict):
        return [_with_arrays(item, depth - 1) for item in value]
    if isinstance(value, dict) and depth:
        for name, item in value.items():
            value[name] = _as_array(item) if name in MATRICES else _with_arrays(item, depth - 1)
    return value


def _as_array(rows: Any) -> Any:
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(rows, list) and len(rows) * len(rows[0] if rows else ()) > MOST_LISTED:
            matrix = np.array(rows, np.float64)
            if matrix.ndim == 2 and np.isfinite(matrix).all():
                return matrix
    return rows


def _parse_large(body: bytes) -> Any:
    return _with_arrays(_parse(body))


async def read_json(body: bytes, limits: Limits) -> Any:
    try:
        if len(body) <= LARGEST_HERE:
            return _parse(body)
        return await run_apart(limits, _parse_large, body)
    except ValueError as error:
        raise HTTPException(
            422, f"The body is not valid JSON, or is cut short: {error}."
        ) from error
    except MemoryError as error:
        raise HTTPException(413, "The body has too many parts to read into memory.") from error


class JsonRequest(Request):
    async def json(self) -> Any:
        return await read_json(await self.body(), self.app.state.services.limits)
