"""Routes that read and set weights and biases."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from chalknet.api import examples
from chalknet.api.dependencies import Owned, Readable, Server
from chalknet.api.views import NetworkView, numbers_response, view
from chalknet.lab import edits
from chalknet.lab.edits import Address, LayerValues
from chalknet.lab.spec import MOST_ITEMS, Model

router = APIRouter(prefix="/networks/{id}", tags=["Weights"])


class Weights(Model):
    """Each layer's weights, with one row per input and one column per unit, and its biases."""

    layers: list[LayerValues] = Field(max_length=MOST_ITEMS, fail_fast=True)


class Parameter(Address):
    """One weight or bias, and its value."""

    value: float


@router.get("/weights", response_model=Weights)
async def read_weights(live: Readable, server: Server) -> Response:
    """Read every weight and bias. A layer without biases reports zeros."""
    parameters = live.run.parameters
    layers = [
        {"weights": weights, "biases": biases[0]}
        for weights, biases in zip(parameters.weights, parameters.biases, strict=True)
    ]
    answer = partial(numbers_response, {"layers": layers})
    return await server.workshop.scheduler.now(answer, 500 * parameters.vector.size)


@router.put("/weights")
async def set_weights(live: Owned, body: Annotated[Weights, examples.WEIGHTS]) -> NetworkView:
    """Set the weights and biases. Training goes on from them."""
    await live.edit(lambda network: edits.set_weights(network, body.layers))
    return view(live)


@router.get("/parameter")
async def read_parameter(live: Readable, address: Annotated[Address, Query()]) -> Parameter:
    """Read one weight, or without `source` one bias."""
    value = address.find(live.run.problem, live.run.parameters)
    return Parameter(**dict(address), value=float(value))


@router.put("/parameter")
async def set_parameter(live: Owned, body: Annotated[Parameter, examples.PARAMETER]) -> NetworkView:
    """Set one weight or bias, and leave the others as training has them."""
    await live.edit(lambda network: edits.set_parameter(network, body, body.value))
    return view(live)
