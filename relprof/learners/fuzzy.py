"""The 18 Mamdani rules by which RKEF judges a term: Table 1 of Kim et al.

Their Figure 1 is lost, so the membership functions are ones that give their worked example.
"""

from itertools import product

import numpy as np

from relprof.data.index import Floats

CENTRES = {"Z": 0.1, "S": 0.2, "M": 0.4, "L": 0.7, "X": 0.85, "XX": 1.0}

# For a small and then a large NTF. Rows are a small, medium and large NDF, and columns likewise NIDF.
_RULES = (
    (("Z", "Z", "S"), ("Z", "M", "L"), ("S", "L", "X")),
    (("Z", "S", "M"), ("S", "L", "X"), ("M", "X", "XX")),
)


def infer(ntf: Floats, ndf: Floats, nidf: Floats) -> dict[str, Floats]:
    """How far each term belongs to each output set. All three inputs run from 0 to 1."""
    repeated = 1 - ntf / 0.64, (ntf - 0.25) / 0.75
    spread, rare = ((1 - x / 0.35, 1 - np.abs(x - 0.5) / 0.35, (x - 0.65) / 0.35) for x in (ndf, nidf))
    degrees = {name: np.zeros_like(ntf) for name in CENTRES}  # which also cuts the lines above off at 0
    for row, column in product(range(3), repeat=2):
        both = np.minimum(spread[row], rare[column])
        for table, third in zip(_RULES, repeated, strict=True):
            degree = degrees[table[row][column]]
            np.maximum(degree, np.minimum(both, third), out=degree)
    return degrees


def importance(ntf: Floats, ndf: Floats, nidf: Floats) -> Floats:
    """TW, the centre of gravity of what the rules infer."""
    degrees = infer(ntf, ndf, nidf)
    return np.divide(sum(CENTRES[name] * degree for name, degree in degrees.items()), sum(degrees.values()))
