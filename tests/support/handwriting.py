"""The ten digits as pen strokes on a unit square, with y downward. They were written as curves."""

import numpy as np

Stroke = list[tuple[float, float]]


def _arc(x: float, y: float, across: float, down: float, start: int, end: int) -> Stroke:
    angles = np.radians(np.linspace(start, end, 16))
    return [(x + across * np.cos(angle), y - down * np.sin(angle)) for angle in angles]


DIGITS: list[list[Stroke]] = [
    [_arc(0.5, 0.5, 0.27, 0.4, 90, 450)],
    [[(0.52, 0.1), (0.48, 0.9)]],
    [[*_arc(0.5, 0.32, 0.23, 0.22, 160, -30), (0.25, 0.9), (0.8, 0.9)]],
    [_arc(0.47, 0.29, 0.23, 0.19, 150, -90) + _arc(0.47, 0.69, 0.27, 0.21, 90, -150)],
    [[(0.35, 0.1), (0.25, 0.58), (0.78, 0.55)], [(0.68, 0.15), (0.62, 0.9)]],
    [[(0.75, 0.1), (0.35, 0.1), (0.3, 0.45), *_arc(0.46, 0.66, 0.27, 0.24, 110, -150)]],
    [_arc(0.65, 0.68, 0.37, 0.58, 95, 180) + _arc(0.51, 0.71, 0.23, 0.19, 180, 540)],
    [[(0.22, 0.12), (0.78, 0.1), (0.42, 0.9)]],
    [_arc(0.5, 0.28, 0.2, 0.18, -90, 270) + _arc(0.5, 0.68, 0.23, 0.22, 90, -270)],
    [[*_arc(0.5, 0.3, 0.22, 0.2, 0, 360), (0.62, 0.9)]],
]


def unsteady(digit: int, rng: np.random.Generator) -> list[list[list[float]]]:
    """Return a digit that is slanted, stretched, shaken, resized and moved."""
    shape = np.array([[rng.uniform(0.8, 1.2), 0], [rng.uniform(-0.25, 0.1), 1]])
    size, place = rng.uniform(20, 300), rng.uniform(0, 500, 2)
    shaken = (stroke + rng.normal(0, 0.01, (len(stroke), 2)) for stroke in DIGITS[digit])
    return [(stroke @ shape * size + place).tolist() for stroke in shaken]
