"""Chalknet: a neural-network playground that shows every number."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chalknet.client import ChalknetError, Client, Network, Sweep

__all__ = ["ChalknetError", "Client", "Network", "Sweep"]


def __getattr__(name: str) -> Any:
    # The server is in this package too, and should not have to load the client.
    if name in __all__:
        return getattr(import_module("chalknet.client"), name)
    raise AttributeError(f"module 'chalknet' has no attribute {name!r}")
