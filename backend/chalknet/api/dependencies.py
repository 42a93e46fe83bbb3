"""What the routes are handed: the server's parts, and the network that the path names."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from chalknet.lab.limits import Limits
from chalknet.lab.live_network import LiveNetwork
from chalknet.lab.workshop import Workshop
from chalknet.store.networks import NetworkStore


@dataclass(frozen=True)
class Services:
    """The parts of a running server."""

    limits: Limits
    store: NetworkStore
    workshop: Workshop


async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    services.workshop.scheduler.hurry()
    return services


Server: TypeAlias = Annotated[Services, Depends(_services)]

_bearer = HTTPBearer(
    scheme_name="Network key",
    description="The `key` that came with the network when it was created or forked.",
    auto_error=False,
)


async def require_key(
    id: str,
    server: Server,
    credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> None:
    """Let only the holder of the network's key pass."""
    if credentials is None:
        raise HTTPException(
            401,
            "This call changes the network, so it needs the header 'Authorization: Bearer <key>'.",
            {"WWW-Authenticate": "Bearer"},
        )
    await server.workshop.authorize(id, credentials.credentials)


async def _readable(id: str, server: Server) -> AsyncIterator[LiveNetwork]:
    async with server.workshop.use(id) as live:
        yield live


Readable: TypeAlias = Annotated[LiveNetwork, Depends(_readable)]


async def _owned(_: Annotated[None, Depends(require_key)], live: Readable) -> LiveNetwork:
    return live


Owned: TypeAlias = Annotated[LiveNetwork, Depends(_owned)]
