"""Which two measurements tell penguin species apart best?"""

from itertools import combinations

from chalknet import Client

MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
SPLITS = 5
pairs = list(combinations(MEASUREMENTS, 2))

with Client() as client:
    sweep = client.sweep(
        {"data": "penguins"},  # or the path of your own file, with a "target" beside it
        vary={"data.columns": pairs, "data.seed": range(SPLITS)},
        epochs=60,
    )

accuracies = sweep.metric("test_accuracy").reshape(len(pairs), SPLITS).mean(axis=1)
for accuracy, pair in sorted(zip(accuracies, pairs, strict=True), reverse=True):
    print(f"{accuracy:.1%}  {' and '.join(pair)}")
