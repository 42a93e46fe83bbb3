"""An answer that a browser saves as a file."""

import re
from urllib.parse import quote

from fastapi import Response


def download(content: bytes | str, name: str, ending: str, media_type: str) -> Response:
    """Name the file after a user's text, of which only letters and digits are kept."""
    stem = re.sub(r"\W+", "-", name).strip("-")[:60] or "network"
    disposition = f"attachment; filename*=UTF-8''{quote(stem)}{ending}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
