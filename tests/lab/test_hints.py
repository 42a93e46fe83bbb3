import pytest

from chalknet.data.builtin import BUILTIN_SETS
from chalknet.lab.hints import hints
from tests.support.helpers import layers
from tests.support.lab import create, train

TROUBLES = {
    "dead_relu": ({"layers": layers(4, activation="relu", biases=[-50, -50, 0, 0])}, 1),
    "saturation": ({"layers": layers(4, init="normal", init_scale=30)}, 1),
    "vanishing_gradients": ({"layers": layers(*[4] * 8, activation="sigmoid")}, 1),
    "identical_neurons": (
        {"layers": [{"init": "zeros", "activation": "sigmoid"}, {"init": "zeros"}]},
        20,
    ),
    "no_gradient": ({"layers": layers(2, activation="step")}, 1),
    "too_small": ({"data": {"name": "spiral"}, "layers": layers(2)}, 500),
    "overfitting": (
        {"data": {"name": "moons", "samples": 60, "noise": 0.5}, "layers": layers(10, 10)},
        600,
    ),
}


@pytest.mark.parametrize("kind", TROUBLES)
def test_each_trouble_gets_its_hint(kind):
    spec, epochs = TROUBLES[kind]
    assert hints(train(create(**spec), epoch=epochs).run)[0].kind == kind


def test_a_hint_quotes_the_real_count():
    (hint,) = hints(create(**TROUBLES["dead_relu"][0]).run)
    assert "layer 1: 2 of 4" in hint.message


def test_a_linear_network_is_told_why_it_stalls():
    (hint,) = hints(train(create(data={"name": "xor_gate"}, layers=layers()), epoch=600).run)
    assert "straight lines" in hint.message


@pytest.mark.parametrize("name", BUILTIN_SETS)
def test_a_healthy_run_gets_no_hints(name):
    network = create(data={"name": name})
    assert hints(network.run) == []
    for epoch in (10, 40, 80, 150):
        network = train(network, epoch=epoch)
        assert hints(network.run) == []
