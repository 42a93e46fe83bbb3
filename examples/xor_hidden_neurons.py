"""How often does XOR need a third hidden neuron? Two are enough on paper."""

from chalknet import Client

SEEDS = 100

with Client() as client:
    sweep = client.sweep(
        {"data": "xor_gate"},
        vary={"layers.0.units": [2, 3, 4, 8], "seed": range(SEEDS)},
        epochs=1000,
    )

for group in sweep.groups:
    units = group["values"]["layers.0.units"]
    print(f"{units} hidden neurons: solved from {group['solved']} of {SEEDS} starts")
