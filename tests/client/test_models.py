"""Other libraries' models give the same answers once they are loaded."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline

from chalknet import ChalknetError

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X = np.random.default_rng(0).normal(size=(50, 3))


@pytest.mark.parametrize(
    ("activation", "y"),
    [
        ("relu", np.array(["ant", "bee", "cat"])[X.argmax(axis=1)]),
        ("logistic", np.where(X[:, 0] > 0, 4, 2)),
        ("tanh", X.argmax(axis=1)),
        ("identity", (X > 0).astype(int)),
    ],
)
def test_a_classifier(client, activation, y):
    model = MLPClassifier((5, 4), activation, max_iter=30, random_state=0).fit(X, y)
    network = client.from_model(model, X, y)
    outputs = network.predict(X)
    assert_allclose(outputs, model.predict_proba(X)[:, -outputs.shape[1] :])
    assert network.classify(X).astype(str).tolist() == model.predict(X).astype(str).tolist()
    assert network.metrics["train_accuracy"] == model.score(X, y)


@pytest.mark.parametrize("y", [X[:, 0] * 9, X[:, :2], (X[:, 0] > 0) * 1.0])
def test_a_regressor_goes_on_learning_as_it_would(client, y):
    settings = {"solver": "sgd", "momentum": 0, "alpha": 0.5, "batch_size": 20, "shuffle": False}
    model = MLPRegressor(hidden_layer_sizes=[5], max_iter=3, random_state=0, **settings).fit(X, y)
    network = client.from_model(model, X[:40], y[:40]).train(epochs=1)
    model.partial_fit(X[:40], y[:40])
    assert_allclose(network.predict(X), model.predict(X).reshape(50, -1))


@pytest.mark.parametrize(
    ("model", "reason"), [(MLPRegressor(), "Fit it"), (make_pipeline(MLPRegressor()), "last step")]
)
def test_what_cannot_be_loaded_is_explained(client, model, reason):
    with pytest.raises(ChalknetError, match=reason):
        client.from_model(model, X, X[:, 0])


@pytest.mark.pytorch
def test_a_sequential(client):
    import torch  # noqa: PLC0415
    from torch import nn  # noqa: PLC0415

    torch.manual_seed(0)
    kinds = [nn.ReLU, nn.Tanh, nn.Sigmoid, nn.SiLU, nn.LeakyReLU, nn.ELU, nn.Softplus, nn.Identity]
    blocks = [nn.Sequential(nn.Linear(3, 3), kind()) for kind in kinds]
    model = nn.Sequential(
        nn.Flatten(), *blocks, nn.Dropout(0.2), nn.Linear(3, 3, bias=False)
    ).eval()
    x = torch.tensor(X, dtype=torch.float32)
    logits = model(x).detach()
    assert_allclose(client.from_model(model, x, x).predict(x), logits, atol=1e-6)

    classifier = client.from_model(model, x, x.argmax(1))
    assert_allclose(classifier.predict(x), logits.softmax(1), atol=1e-6)
    loss = nn.functional.cross_entropy(logits, x.argmax(1)).item()
    assert classifier.metrics["train_loss"] == pytest.approx(loss)

    single = nn.Sequential(nn.Linear(3, 1))
    labels = client.from_model(single, x, x[:, 0] > 0).classify(x)
    assert labels.tolist() == (single(x)[:, 0] > 0).tolist()
    for other in (nn.LeakyReLU(0.2), nn.BatchNorm1d(3)):
        with pytest.raises(ChalknetError, match="has no counterpart"):
            client.from_model(nn.Sequential(nn.Linear(3, 3), other), x, x)
