"""How much of the gradient reaches the first of eight layers, with each activation?"""

import numpy as np

from chalknet import Client

inputs = np.random.default_rng(0).uniform(-2, 2, (200, 2))
targets = inputs[:, 0] * inputs[:, 1] > 0

with Client() as client:
    for activation in ("sigmoid", "tanh", "relu"):
        hidden = [{"units": 16, "activation": activation}] * 8
        network = client.create(data={"inputs": inputs, "targets": targets}, layers=[*hidden, {}])
        layers = network.backward(inputs, targets)["layers"]
        first, last = layers[0], layers[7]
        share = np.abs(first["delta"]).mean() / np.abs(last["delta"]).mean()
        print(f"{activation}: the first layer's delta is {share:.2g} times the eighth's")
