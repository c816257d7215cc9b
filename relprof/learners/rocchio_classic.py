"""Rocchio's method: Eq. 3 of Degemmis et al., and Eq. 7 and 8 of Kim et al."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats
from relprof.errors import check_count
from relprof.learners.base import Model
from relprof.learners.linear import GeneralizedModel, Generalizer, Hyperplane, Sample, unit
from relprof.learners.settings import check_choice, check_number


@dataclass(frozen=True)
class RocchioClassic(Generalizer):
    """Rocchio's original, on all slots as one text.

    Args:
        beta: The weight, in a class's prototype, of the mean of that class.
        gamma: The weight of the mean of the other class, which is subtracted.
        prototypes: With 2, an item goes to the closer one. With 1 there is only that of the likes, without its
            negative weights.
        idf: What document frequencies are counted over: "catalog" or "ratings".

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.RocchioClassic(prototypes=1))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> all(keyword.weight > 0 for keyword in profile.keywords())
        True
    """

    name: ClassVar[str] = "rocchio-classic"
    beta: float = 16
    gamma: float = 4
    prototypes: int = 2
    idf: str = "catalog"

    def __post_init__(self) -> None:
        check_number("beta", self.beta, 0, above=True)
        check_number("gamma", self.gamma, 0)
        check_count("prototypes", self.prototypes, 1, 2)
        check_choice("idf", self.idf, ("catalog", "ratings"))

    def start(self, history: History) -> Model:
        return (CloserPrototype if self.prototypes == 2 else GeneralizedModel)(history, self)

    def prototype(self, sample: Sample, liked: Flags, weights: Floats, idf: Floats) -> Floats:
        values: Floats = sample.values
        rescale: Floats | float = 1.0
        if self.idf == "ratings":
            own_idf = np.log((sample.size + 1) / sample.by_column())
            values = (1 + np.log(sample.counts, dtype=float)) * own_idf[sample.places]
            values /= np.sqrt(sample.by_item(values * values))[sample.owners]
            # The items to be scored carry the catalogue's idf, which this trades for the ratings' own.
            rescale = np.divide(own_idf, idf, out=np.zeros(len(idf)), where=idf > 0)
        likes, dislikes = (
            sample.by_column(values * (weights * side / (side.sum() or 1))[sample.owners]) for side in (liked, ~liked)
        )
        vector = self.beta * likes - self.gamma * dislikes
        if self.prototypes == 1:
            return vector.clip(0) * rescale
        return (unit(vector) - unit(self.beta * dislikes - self.gamma * likes)) * rescale


class CloserPrototype(GeneralizedModel):
    """The score is one cosine less the other, so it needs no threshold."""

    def fit(self) -> Hyperplane:
        return Hyperplane(self.generalization())
