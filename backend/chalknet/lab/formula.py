"""A target function that the user types, such as sin(x1) * x2.

simpleeval walks the parsed formula, and may use only the names, functions and operators listed
here. Nothing is compiled or run as Python.
"""

import ast
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from simpleeval import FunctionNotDefined, InvalidExpression, NameNotDefined, SimpleEval

from chalknet.arrays import Array
from chalknet.lab.errors import RefusedError

FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt")},
    **{name: getattr(np, name) for name in ("abs", "sign", "floor")},
    **{"ln": np.log, "min": np.minimum, "max": np.maximum},
}
OPERATORS: dict[type, Callable[..., Array]] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: np.power, ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive},
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
}
NODES = (ast.Expr, ast.Name, ast.Constant, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Call)
SPELLINGS = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*", "π": "pi"}
    | {"₁": "1", "₂": "2", "≤": "<=", "≥": ">=", "\n": " "}
)
ALLOWED = f"A formula has x1, x2, numbers, pi, e, + - * / ^ % < > and {', '.join(FUNCTIONS)}."


def _python_spelling(formula: str) -> str:
    text = re.sub(r"^\s*(y|f\([^()]*\))\s*=", "", formula.lower().translate(SPELLINGS))
    return re.sub(r"\bx\b", "x1", text).strip()


def inputs_of(formula: str) -> int:
    """A formula without x2 is a curve."""
    return 2 if re.search(r"\bx2\b", _python_spelling(formula)) else 1


def _in_floats(function: Any) -> Callable[..., Array]:
    # Python's whole numbers grow without bound, and NumPy takes a spare argument as its output.
    def call(*values: Any) -> Array:
        if len(values) != function.nin:
            count = "one number" if function.nin == 1 else "two numbers"
            raise InvalidExpression(f"{function.__name__} takes {count}.")
        if any(isinstance(value, str | bytes) or value is None for value in values):
            raise TypeError
        return function(*(np.asarray(value, np.float64) for value in values))

    return call


def evaluate(formula: str, inputs: Array) -> Array:
    """Return the value for each row: NaN where it has none, and booleans for a comparison."""
    evaluator = SimpleEval(
        operators={node: _in_floats(function) for node, function in OPERATORS.items()},
        functions={name: _in_floats(function) for name, function in FUNCTIONS.items()},
        names={"pi": np.pi, "e": np.e} | dict(zip(("x1", "x2"), inputs.T, strict=False)),
    )
    evaluator.nodes = {node: evaluator.nodes[node] for node in NODES}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_python_spelling(formula), mode="eval").body
            values = np.broadcast_to(evaluator.eval(formula, tree), len(inputs))
        if values.dtype.kind not in "bif":
            raise TypeError
    except SyntaxError as error:
        raise RefusedError(
            f"data.formula: “{formula}” cannot be read. Write each product with *, as in 2*x1, "
            "use decimal points, and close each bracket."
        ) from error
    except (NameNotDefined, FunctionNotDefined) as error:
        name = error.name if isinstance(error, NameNotDefined) else error.func_name
        raise RefusedError(f"data.formula: “{name}” is not known. {ALLOWED}") from error
    except (InvalidExpression, KeyError, TypeError, ValueError) as error:
        why = str(error) if type(error) is InvalidExpression else ALLOWED
        raise RefusedError(f"data.formula: “{formula}” cannot be worked out. {why}") from error
    return values
