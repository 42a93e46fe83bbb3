import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.helpers import layers


def test_an_empty_request_gives_a_whole_network(server):
    created = server.http.post("/api/networks").json()
    assert created["spec"]["data"]["name"] == "circle"
    assert created["spec"]["precision"] == "float64"
    assert (created["epoch"], created["updates"], created["running"]) == (0, 0, False)
    assert set(created["metrics"]) == {"train_loss", "test_loss", "train_accuracy", "test_accuracy"}
    read = server.http.get(f"/api/networks/{created['id']}").json()
    assert read | {"key": created["key"]} == created


def test_answers_repeat_neither_rows_nor_start_weights(server):
    network = server.create(
        data={"inputs": [[12345.0, 1, 2], [0, 0, 1]], "targets": [0.5, 2]},
        layers=[{"weights": [[0.54321], [0], [0]], "bias": "none"}],
    )
    answer = network.request("GET")
    assert "12345" not in str(answer.json()["spec"])
    assert "54321" not in str(answer.json()["spec"])
    assert answer.json()["parameters"] == 3
    assert answer.json()["metrics"]["test_loss"] is answer.json()["metrics"]["test_r2"] is None


def test_everything_in_the_catalog_can_be_used(server):
    catalog = server.http.get("/api/catalog").json()
    specs = [
        *({"data": {"name": each["name"]}} for each in catalog["datasets"]),
        *({"data": {"features": [each["name"]]}} for each in catalog["features"]),
        *({"training": {"optimizer": each["name"]}} for each in catalog["optimizers"]),
        *({"layers": layers(2, init=each["name"])} for each in catalog["initializers"]),
        *(
            {
                "data": {"name": "blobs", "classes": 3},
                "layers": [{"activation": output}],
                "training": {"loss": loss["name"]},
            }
            for loss in catalog["losses"]
            for output in loss["outputs"]
        ),
    ]
    assert len(specs) > 60
    for spec in specs:
        assert server.create(**spec).train(epochs=1)["epoch"] == 1


def test_train_counts_from_where_it_stands_and_reports_each_epoch(server):
    network = server.create(data={"samples": 100, "test_fraction": 0}, training={"batch_size": 30})
    assert network.train(updates=6)["epoch"] == 1
    trained = network.train(epochs=3)
    assert [(row["epoch"], row["updates"]) for row in trained["history"]] == [
        (2, 8),
        (3, 12),
        (4, 16),
    ]
    assert trained["history"][-1] == {"epoch": 4, "updates": 16, **trained["metrics"]}
    assert network.get("/history")["history"][2:] == trained["history"]


@pytest.mark.parametrize(
    ("until", "is_met"),
    [
        ({"test_accuracy": 0.98}, lambda row: row["test_accuracy"] >= 0.98),
        ({"train_loss": 0.1}, lambda row: row["train_loss"] <= 0.1),
    ],
)
def test_until_stops_at_the_first_epoch_that_meets_it(server, until, is_met):
    *before, last = server.create().train(epochs=1000, until=until)["history"]
    assert is_met(last)
    assert not any(map(is_met, before))


def test_forward_and_backward_agree_with_the_weights_and_change_nothing(server):
    network = server.create(data={"features": ["x1", "x1*x2"]}, layers=layers(3, dropout=0.5))
    network.train(epochs=1)
    before = network.get(), network.weights()
    passes = network.post("/backward", inputs=[[1, 2], [-3, 0.5]], targets=[1, 0])["layers"]
    x = np.array([[1, 2], [-3, -1.5]])
    for layer, values in zip(passes, before[1], strict=True):
        assert_allclose(layer["z"], x @ values["weights"] + values["biases"])
        assert_allclose(layer["grad_weights"], x.T @ layer["delta"])
        assert_allclose(layer["grad_biases"], np.sum(layer["delta"], axis=0))
        x = np.array(layer["a"])
    assert network.post("/forward", inputs=[[1, 2], [-3, 0.5]])["outputs"] == x.tolist()
    assert (network.get(), network.weights()) == before


def test_the_penalty_is_in_the_weight_gradients_and_nowhere_else(server):
    network = server.create(layers=[{"weights": [[2], [-3]], "biases": [5]}])
    batch = {"inputs": [[1, 1], [0, 2], [3, 1]], "targets": [0, 1, 0]}
    plain = network.post("/backward", **batch)
    network.patch(training={"l1": 0.1, "l2": 0.01})
    penalized = network.post("/backward", **batch)
    added = np.subtract(*(each["layers"][0].pop("grad_weights") for each in (penalized, plain)))
    assert_allclose(added, [[0.12], [-0.13]])
    assert penalized == plain


@pytest.mark.parametrize(
    ("data", "inputs", "labels"),
    [
        ({"name": "and"}, [[1, 1], [0, 1]], [1, 0]),
        ({"name": "half_adder"}, [[1, 1], [0, 1]], [[0, 1], [1, 0]]),
        ({"name": "blobs", "classes": 3}, [[-2, -2], [2.7, -0.7], [-0.7, 2.7]], [0, 1, 2]),
        ({"inputs": [0, 1], "targets": [-1, 1]}, [0, 1], [-1, 1]),
        ({"name": "plane"}, [[0, 0]], None),
    ],
)
def test_predict_labels(server, data, inputs, labels):
    network = server.create(data=data)
    network.train(epochs=200)
    assert network.post("/predict", inputs=inputs)["labels"] == labels


@pytest.mark.parametrize(
    ("data", "rest"),
    [
        ({"name": "spiral", "classes": 3, "features": ["sin(x1)", "x2^2"]}, []),
        ({"name": "sine"}, []),
        ({"inputs": [[0, 10, 2], [1, 30, 4]], "targets": [5, 6]}, [3]),
    ],
)
def test_the_surface_is_the_prediction_on_a_grid(server, data, rest):
    network = server.create(data=data)
    surface = network.get("/surface?resolution=4")
    points = [[x, y, *rest] for y in surface["y"] for x in surface["x"]]
    inputs = [point[:1] for point in points] if data.get("name") == "sine" else points
    predicted = network.post("/predict", inputs=inputs)["outputs"]
    assert_allclose(np.reshape(surface["values"], (len(points), -1)), predicted)


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_weights_travel_exactly(server, precision):
    source, target = (server.create(seed=seed, precision=precision) for seed in (1, 2))
    trained = source.train(epochs=3)
    assert target.call("PUT", "/weights", layers=source.weights())["metrics"] == trained["metrics"]
    assert target.weights() == source.weights()


def test_one_parameter_is_read_and_set_alone(server):
    network = server.create()
    expected = network.weights()
    expected[1]["weights"][4][2], expected[0]["biases"][3] = 7.5, -2.0
    network.call("PUT", "/parameter", layer=2, source=4, unit=2, value=7.5)
    network.call("PUT", "/parameter", layer=1, unit=3, value=-2)
    assert network.weights() == expected
    assert network.get("/parameter?layer=2&source=4&unit=2")["value"] == 7.5


def test_new_layers_start_over_and_undo_brings_the_training_back(server):
    network = server.create()
    network.train(epochs=7)
    weights = network.weights()
    changed = network.call("PUT", "/layers", layers=layers(2))
    assert (changed["epoch"], changed["parameters"]) == (0, 9)
    assert changed["undo"] == "2-5-3-1 on Circle, epoch 7"
    assert network.post("/undo")["epoch"] == 7
    assert network.weights() == weights
    assert server.create().request("POST", "/undo").status_code == 409


def test_a_fork_goes_on_bit_for_bit_and_on_its_own(server):
    original = server.create(layers=layers(4, dropout=0.2))
    original.train(updates=13)
    copy = original.fork()
    assert copy.key != original.key
    copy.train(epochs=3)
    assert original.get()["updates"] == 13
    original.train(epochs=3)
    assert copy.weights() == original.weights()


def test_delete(server):
    network, other = server.create(), server.create(name="Stays")
    assert network.request("DELETE").status_code == 204
    assert network.request("GET").status_code == network.request("DELETE").status_code == 404
    listed = server.http.post("/api/networks/summaries", json={"ids": [network.id, other.id]})
    assert [summary["name"] for summary in listed.json()] == ["Stays"]


def test_every_example_in_the_docs_works(server):
    document = server.http.get("/openapi.json").json()

    def examples(operation):
        content = operation.get("requestBody", {}).get("content", {})
        return content.get("application/json", {}).get("examples", {})

    first_spec = examples(document["paths"]["/api/networks"]["post"])["small_network"]["value"]
    upload = document["paths"]["/api/tables"]["post"]["requestBody"]["content"]["text/csv"]
    assert server.upload(upload["example"])["rows"] == 4
    tried = 0
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for name, example in examples(operation).items():
                spec = {"data": {"name": name[4:]}} if name.startswith("for_") else first_spec
                network = server.create(**spec)
                if path.endswith("/entries"):
                    network.call("PUT", "/challenge", test_loss=1)
                body = json.loads(json.dumps(example["value"]).replace("{id}", network.id))
                url = path.replace("{id}", network.id)
                answer = server.http.request(method, url, json=body, headers=network.headers)
                assert answer.is_success, (path, answer.text)
                tried += 1
    assert tried > 15
