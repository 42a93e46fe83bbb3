"""Choosing the slice that maps show. It is part of the network, so followers see the same one."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from chalknet.data import scaling
from chalknet.lab.errors import RefusedError
from chalknet.lab.network import Network
from chalknet.lab.plane import Plane
from chalknet.lab.resolve_table import places
from chalknet.lab.spec import MOST_ITEMS, Model
from chalknet.lab.user_rows import read_cells


class SliceRequest(Model):
    """Inputs go by their column's name, or as x1, x2 and so on. What is left out stays."""

    x: str | None = None
    y: str | None = None
    held: dict[str, Any] = Field(
        {}, max_length=MOST_ITEMS, description="Values for the others. null is the typical one."
    )


def choose_slice(network: Network, request: SliceRequest) -> Network:
    """Change the axes, or move a held input. Naming the other axis's input swaps the two."""
    run, dataset = network.run, network.run.problem.dataset
    if dataset.width <= 2 or dataset.image_side:
        raise RefusedError("Only a table or rows with more than two inputs have a slice to choose.")
    names = [dataset.input_name(index) for index in range(dataset.width)]
    inputs = list(run.plane.inputs)
    for axis, name in enumerate((request.x, request.y)):
        if name is not None:
            (index,) = places(names, [name], "xy"[axis])
            if axis == 1 and request.x and index == inputs[0]:
                raise RefusedError(f"x and y are both “{names[index]}”. Choose two inputs.")
            if index == inputs[1 - axis]:
                inputs.reverse()
            inputs[axis] = index

    moved = dict(run.plane.moved)
    for index, cell in zip(
        places(names, [*request.held], "held"), request.held.values(), strict=True
    ):
        field = dataset.fields[index] if dataset.fields else scaling.Field(names[index])
        moved[index] = float(read_cells(field, [cell], "held")[0])
    plane = Plane(tuple(inputs), tuple(pair for pair in moved.items() if not np.isnan(pair[1])))
    return network.continued(replace(run, chosen_plane=plane))
