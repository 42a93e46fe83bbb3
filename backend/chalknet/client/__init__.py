"""The Python client. It speaks only HTTP."""

from chalknet.client.client import Client
from chalknet.client.connection import ChalknetError
from chalknet.client.network import Network
from chalknet.client.sweep import Sweep

__all__ = ["ChalknetError", "Client", "Network", "Sweep"]
