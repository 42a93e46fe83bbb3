"""What the lab needs from a database. `chalknet.store` provides it."""

from typing import Protocol

from chalknet.lab.network import Network


class Record(Protocol):
    """One network's place in the archive."""

    network: Network  # as last saved
    key_hash: str

    def save(self, network: Network) -> None:
        """Store the network, whole or not at all."""


class Archive(Protocol):
    """Stored networks, by id. The calls block, and raise the errors of `chalknet.lab.errors`."""

    def add(self, network_id: str, key_hash: str, network: Network) -> Record: ...

    def open(self, network_id: str) -> Record: ...

    def key_hash(self, network_id: str) -> str: ...

    def delete(self, network_id: str) -> None: ...
