"""A scikit-learn MLP or a PyTorch Sequential as a spec. Neither library is imported."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chalknet.client.connection import ChalknetError

FROM_SKLEARN = {"identity": "linear", "logistic": "sigmoid"} | {
    name: name for name in ("tanh", "relu", "softmax")
}
# Each module's activation, and the settings with which it is the same function.
FROM_TORCH: dict[str, tuple[str, dict[str, tuple[object, ...]]]] = {
    **{name: (name.lower(), {}) for name in ("Tanh", "Sigmoid", "ReLU", "SiLU")},
    "LeakyReLU": ("leaky_relu", {"negative_slope": (0.01,)}),
    "ELU": ("elu", {"alpha": (1.0,)}),
    "Softplus": ("softplus", {"beta": (1,), "threshold": (20,)}),
    "Softmax": ("softmax", {"dim": (1, -1, None)}),
}


def spec_of(model: Any, inputs: Any, targets: Any) -> dict[str, Any]:
    """Return a spec whose start weights are the model's, on these rows."""
    inputs, targets = (np.asarray(getattr(a, "detach", lambda a=a: a)()) for a in (inputs, targets))
    inputs = inputs.reshape(len(inputs), -1)
    if hasattr(model, "hidden_layer_sizes"):
        spec, classes = _from_sklearn(model, len(inputs)), getattr(model, "classes_", None)
    elif "Sequential" in (kind.__name__ for kind in type(model).__mro__):
        spec = {"layers": _torch_layers(model)}
        classes = _torch_classes(spec["layers"][-1], targets)
    else:
        raise ChalknetError(
            f"Expected a scikit-learn MLP or a PyTorch Sequential, but got {type(model).__name__}. "
            "From a pipeline, give the last step, and the inputs as that step sees them."
        )
    data = {"inputs": inputs, "targets": targets, "task": "regression" if classes is None else None}
    outputs = len(spec["layers"][-1]["weights"].T)
    if classes is not None and targets.size == len(targets):
        marks = targets.reshape(-1, 1) == classes
        if not marks.any(axis=1).all():
            raise ChalknetError(f"Each target must be one of the model's classes, {classes}.")
        data["targets"] = marks[:, -outputs:]
        if classes.tolist() != [*range(len(classes))]:
            data["class_names"] = [str(name) for name in classes]
    elif classes is not None and spec["layers"][-1]["activation"] == "sigmoid":
        data["task"] = "binary"
    return spec | {"name": type(model).__name__, "data": data}


def _from_sklearn(model: Any, rows: int) -> dict[str, Any]:
    if not hasattr(model, "coefs_"):
        raise ChalknetError("This model has no weights yet. Fit it first.")
    if model.out_activation_ not in FROM_SKLEARN:
        raise ChalknetError(f"Chalknet has no {model.out_activation_} output.")
    names = [*[model.activation] * (len(model.coefs_) - 1), model.out_activation_]
    batch = min(200 if model.batch_size == "auto" else model.batch_size, rows)
    with_momentum = "nesterov" if model.nesterovs_momentum else "momentum"
    descent = with_momentum if model.momentum else "sgd"
    return {
        "layers": [
            {"units": len(b), "activation": FROM_SKLEARN[name], "weights": W, "biases": b}
            for W, b, name in zip(model.coefs_, model.intercepts_, names, strict=True)
        ],
        "training": {
            "loss": "cross_entropy" if hasattr(model, "classes_") else "half_squared",
            "optimizer": descent if model.solver == "sgd" else "adam",
            "learning_rate": model.learning_rate_init,
            "batch_size": batch,
            "shuffle": model.shuffle,
            "l2": model.alpha / batch,  # scikit-learn divides its penalty by the batch size
        },
    }


def _modules(model: Any) -> Iterator[Any]:
    for module in model:
        yield from _modules(module) if type(module).__name__ == "Sequential" else [module]


def _torch_layers(model: Any) -> list[dict[str, Any]]:
    layers: list[dict[str, Any]] = []
    for module in _modules(model):
        kind = type(module).__name__
        activation, settings = FROM_TORCH.get(kind, (None, {}))
        usual = all(getattr(module, name) in values for name, values in settings.items())
        if kind == "Linear":
            weights = module.weight.detach().cpu().double().numpy().T
            layers.append(
                {"units": module.out_features, "activation": "linear", "weights": weights}
            )
            layers[-1] |= {"bias": "none"} if module.bias is None else {"biases": module.bias}
        elif activation and usual and layers and layers[-1]["activation"] == "linear":
            layers[-1]["activation"] = activation
        elif kind == "Dropout" and layers:
            layers[-1]["dropout"] = module.p
        elif kind != "Identity" and (kind != "Flatten" or layers):
            raise ChalknetError(
                f"{module!r} has no counterpart here. Expected Linear layers, each followed by "
                f"Dropout or by one of {', '.join(FROM_TORCH)} with its default settings."
            )
    if not layers:
        raise ChalknetError("This Sequential has no Linear layer.")
    return layers


def _torch_classes(output: dict[str, Any], targets: Any) -> Any:
    """Return the classes, if any. Logits get the activation that PyTorch's loss would apply."""
    units, is_column = output["units"], targets.size == len(targets)
    zero_or_one = np.isin(targets, (0, 1)).all()
    if not (zero_or_one or (is_column and units > 1)):
        return None
    if output["activation"] == "linear":
        one_class = units > 1 and (is_column or (targets.sum(axis=1) == 1).all())
        output["activation"] = "softmax" if one_class else "sigmoid"
    return np.arange(max(2, units))
