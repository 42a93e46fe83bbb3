"""Records what PyTorch computes, for the engine's tests to match. It needs PyTorch installed.

python scripts/record_pytorch.py > tests/fixtures/pytorch.json
"""

import json
from functools import partial
from typing import Any

import torch
from torch.nn import functional

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)

RATE, L2, UPDATES = 0.05, 0.01, 12
OPTIMIZERS = {
    "sgd": torch.optim.SGD,
    "momentum": partial(torch.optim.SGD, momentum=0.9),
    "nesterov": partial(torch.optim.SGD, momentum=0.9, nesterov=True),
    "adagrad": torch.optim.Adagrad,
    "rmsprop": torch.optim.RMSprop,
    "adam": torch.optim.Adam,
}
ACTIVATIONS = {
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": torch.relu,
    "leaky_relu": functional.leaky_relu,
    "elu": functional.elu,
    "softplus": functional.softplus,
    "silu": functional.silu,
    "sine": torch.sin,
    "softmax": partial(torch.softmax, dim=-1),
}

x, y = torch.randn(5, 2).round(decimals=2), torch.randn(5, 2).round(decimals=2)
start = [torch.randn(shape).round(decimals=2) for shape in [(2, 3), (3,), (3, 2), (2,)]]


def as_layers(tensors: list[Any]) -> list[dict[str, Any]]:
    return [{"weights": tensors[i].tolist(), "biases": tensors[i + 1].tolist()} for i in (0, 2)]


def train(name: str) -> list[Any]:
    """Fit 2-3-2 with tanh to five rows in batches of three, and note the first and last update."""
    w1, b1, w2, b2 = tensors = [tensor.clone().requires_grad_() for tensor in start]
    groups = [{"params": [w1, w2], "weight_decay": L2}, {"params": [b1, b2]}]
    optimizer = OPTIMIZERS[name](groups, lr=RATE)
    steps = []
    for update in range(UPDATES):
        rows = slice(3, 5) if update % 2 else slice(0, 3)
        optimizer.zero_grad()
        functional.mse_loss(torch.tanh(x[rows] @ w1 + b1) @ w2 + b2, y[rows]).backward()
        optimizer.step()
        if update + 1 in (1, 2, UPDATES):
            steps.append({"updates": update + 1, "layers": as_layers(tensors)})
    return steps


z = torch.tensor([[-3.0, -0.5, 0.0, 0.25, 4.0]])
classes, bits = torch.tensor([0, 1, 1, 0, 1]), (y > 0).double()
recording = {
    "source": f"PyTorch {torch.__version__}, by scripts/record_pytorch.py",
    "data": {"inputs": x.tolist(), "targets": y.tolist()},
    "start": as_layers(start),
    "training": {"learning_rate": RATE, "l2": L2, "batch_size": 3, "shuffle": False},
    "optimizers": {name: train(name) for name in OPTIMIZERS},
    "z": z.tolist(),
    "activations": {name: function(z).tolist() for name, function in ACTIVATIONS.items()},
    # Each loss takes the inputs above as its z: name, output activation, targets, value.
    "losses": [
        ["mse", "linear", y.tolist(), functional.mse_loss(x, y).item()],
        ["mae", "linear", y.tolist(), functional.l1_loss(x, y).item()],
        [
            *("cross_entropy", "softmax", functional.one_hot(classes).tolist()),
            functional.cross_entropy(x, classes).item(),
        ],
        [
            *("cross_entropy", "sigmoid", bits.tolist()),
            functional.binary_cross_entropy_with_logits(x, bits, reduction="sum").item() / len(x),
        ],
    ],
}
print(json.dumps(recording))
