"""The input phase for a table: from the user's own cells to the numbers that the network sees."""

import numpy as np

from chalknet.data.scaling import Field
from chalknet.lab.steps.subject import Explanation, Subject
from chalknet.lab.steps.terms import NEURONS_DRAWN, Equation, Parts, Term, window


def explain_scaling(of: Subject) -> Explanation:
    dataset = of.worked.problem.dataset
    inputs, targets = of.worked.as_written(of.row)
    equations = []
    for seen in window(of.worked.x.shape[1], of.address.source or 0, NEURONS_DRAWN):
        parts: Parts = []
        if scaling := dataset.input_scaling:
            column = scaling.column[seen]
            parts = _scaled(dataset.fields[column], inputs[column], scaling.level[seen])
        equations.append(Equation(result=of.term("x", 0, of.row, seen), parts=parts))

    outcome = dataset.outcomes[0]
    if dataset.task == "regression":
        target = Equation(result=of.term("y", 0, of.row, 0), parts=_scaled(outcome, targets[0], -1))
    else:
        right = int(targets.argmax() if dataset.task == "classes" else targets[0])
        y = of.term("y", 0, of.row, right if of.worked.problem.picks_one_class else 0)
        said = f"{outcome.name} is {outcome.levels[right]}"
        target = Equation(result=y, parts=[Term(name="given", text=said, value=y.value)])

    sentence = "Numbers are scaled by the training mean and spread. A category is 1 or 0."
    if dataset.image_side or dataset.picture:
        sentence = "Each value is scaled, so that the network sees numbers no larger than 1."
    return Explanation(title="What goes in?", sentence=sentence, equations=[*equations, target])


def _scaled(field: Field, value: float, level: int) -> Parts:
    name = field.name
    if np.isnan(value):
        name, value = f"{name} (missing, so filled)", field.fill
    if field.levels:
        is_level = int(value) == level
        said = f"{name} {'is' if is_level else 'is not'} {field.levels[level]}"
        return [Term(name="given", text=said, value=float(is_level), places=0)]
    given = Term(name="given", text=name, value=value)
    if field.centre == 0.0:
        return [given, " / ", Term(name="scale", value=field.scale)]
    mean, spread = Term(name="mean", value=field.centre), Term(name="spread", value=field.scale)
    return ["(", given, " − ", mean, ") / ", spread]
