"""Any relprof learner as a scikit-learn classifier of one reader's items. docs/evaluate.md shows it in use."""

from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.index import Floats
from relprof.data.items import ItemId
from relprof.data.scale import Scale
from relprof.errors import InputError
from relprof.extras import require
from relprof.learners import as_learner
from relprof.learners.base import Learner
from relprof.profile import Profile

require("sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

_SETTING = "learner__"


class ProfileClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier of one reader's items, by any learner.

    `X` holds item ids, and `y` whether each is liked: True and False, 1 and 0, or 1 and -1. To learn from the ratings
    themselves, as most learners prefer, give `X` a second column that holds them.

    Args:
        catalog: The items.
        learner: A name or a configured learner. Its settings are parameters too, as in `learner__max_clauses`.
        scale: The lowest and highest rating.
        like_from: The lowest rating that is a like. By default a like is above the middle.
        community: Other readers' ratings. It needs `user`.
        user: The reader's name in `community`, so that their held-out ratings are left out of it.

    Attributes:
        profile_: The fitted `Profile`.
        classes_: The labels of a dislike and of a like.

    Example:
        >>> from relprof import sample
        >>> from relprof.sklearn import ProfileClassifier
        >>> rated = sample.ratings()["sea-stories"]  # (item, stars) pairs
        >>> model = ProfileClassifier(sample.catalog(), "bayes").fit(rated, [stars > 3 for _, stars in rated])
        >>> model.predict(["62", "3"]).tolist()  # Treasure Island and Emma
        [True, False]
        >>> model.partial_fit(["1"], [False]).decision_function(["62"]).shape
        (1,)
    """

    def __init__(
        self,
        catalog: Catalog,
        learner: str | Learner = "default",
        *,
        scale: tuple[float, float] = (1, 5),
        like_from: float | None = None,
        community: Community | None = None,
        user: ItemId | None = None,
    ) -> None:
        self.catalog, self.learner = catalog, learner
        self.scale, self.like_from = scale, like_from
        self.community, self.user = community, user

    def __sklearn_clone__(self) -> Self:
        """Shares the catalogue and the community, of which scikit-learn would make a deep copy for every fit."""
        return type(self)(**self.get_params(deep=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name.

        Args:
            deep: Whether to include the learner's settings, as `learner__NAME`.
        """
        return super().get_params(deep) | (_settings(as_learner(self.learner)) if deep else {})

    def set_params(self, **params: Any) -> Self:
        """Change parameters, and give the classifier back.

        Args:
            **params: Those of the constructor, or the learner's settings as `learner__NAME`.
        """
        settings = {name: params.pop(name) for name in list(params) if name.startswith(_SETTING)}
        super().set_params(**params)
        if settings:
            learner = as_learner(self.learner)
            known = _settings(learner)
            for name in settings.keys() - known.keys():
                raise InputError(f"{learner.name} has no parameter {name!r}. It has {', '.join(known) or 'none'}.")
            self.learner = replace(learner, **{name.removeprefix(_SETTING): value for name, value in settings.items()})
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Learn a new profile.

        Args:
            X: Item ids, or ids and ratings in two columns.
            y: Whether each is liked.
        """
        return self._learn(self._new_profile(), X, y, _classes(y))

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn more ratings. The result is that of one `fit` on all of them.

        Args:
            X: Item ids, or ids and ratings in two columns.
            y: Whether each is liked.
            classes: Both labels. It is read on the first call only, and by default they follow from `y`.
        """
        if hasattr(self, "profile_"):
            return self._learn(self.profile_, X, y, self.classes_)
        return self._learn(self._new_profile(), X, y, _classes(y if classes is None else classes))

    def decision_function(self, X: Any) -> Floats:
        """The profile's scores, which are not probabilities.

        Args:
            X: Item ids. A second column is ignored.
        """
        check_is_fitted(self)
        return self.profile_.score(_columns(X)[0])

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of a like or a dislike for each item.

        Args:
            X: Item ids. A second column is ignored.
        """
        check_is_fitted(self)
        return self.classes_[self.profile_.predict(_columns(X)[0]).astype(int)]

    def _new_profile(self) -> Profile:
        if self.community and self.user is None:
            raise InputError("With a community, give user=: the reader's name in it, or any name that is not in it.")
        return Profile(self.catalog, self.learner, self.scale, self.community, like_from=self.like_from, user=self.user)

    def _learn(self, profile: Profile, X: Any, y: Any, classes: NDArray[Any]) -> Self:
        (items, stars), labels = _columns(X), np.ravel(y)
        if len(labels) != len(items):
            raise InputError(f"X has {len(items)} items, and y has {len(labels)} labels.")
        if not np.isin(labels, classes).all():
            raise InputError(f"The classes are {classes.tolist()}, and y holds {np.unique(labels).tolist()}.")
        profile.rate_many(zip(items, _ratings(items, stars, labels == classes[1], profile.scale), strict=True))
        self.profile_: Profile = profile
        self.classes_: NDArray[Any] = classes
        return self


def _settings(learner: Learner) -> dict[str, Any]:
    return {_SETTING + field.name: getattr(learner, field.name) for field in fields(learner)}


def _classes(y: Any) -> NDArray[Any]:
    """Both labels, the like second, even if `y` has only one."""
    found = np.unique(y)
    for pair in ((0, 1), (-1, 1)):
        if set(found.tolist()) <= set(pair):
            return np.array(pair, found.dtype)
    raise InputError(
        f"y must say whether each item is liked, as True and False, 1 and 0, or 1 and -1. It holds "
        f"{found[:6].tolist()}. Stars go in a second column of X, and y is then such as `stars > 3`."
    )


def _columns(X: Any) -> tuple[list[Any], list[Any] | None]:
    table = np.array(X, object)
    if table.ndim == 1:
        table = table.reshape(-1, 1)
    if table.ndim != 2 or table.shape[1] not in (1, 2):
        raise InputError(f"X must hold item ids, or ids and ratings in two columns. Its shape is {table.shape}.")
    # A numeric array with half stars in it makes floats of the ids.
    items = [int(item) if isinstance(item, float) and item.is_integer() else item for item in table[:, 0]]
    return items, table[:, 1].tolist() if table.shape[1] == 2 else None


def _ratings(items: list[Any], stars: list[Any] | None, liked: NDArray[np.bool_], scale: Scale) -> list[float]:
    if stars is None:
        return np.where(liked, scale.high, scale.low).tolist()
    try:
        ratings = [float(rating) for rating in stars]  # beside ids, numpy makes text of them
    except (TypeError, ValueError) as error:
        raise InputError(f"The second column of X must hold ratings: {error}.") from None
    for item, rating, like in zip(items, ratings, liked, strict=True):
        if scale.is_like(scale.checked(rating)) != like:
            raise InputError(
                f"y says that {item!r} is {'' if like else 'not '}liked, but on a scale of {scale} its rating of "
                f"{rating:g} says otherwise. Set scale= or like_from=."
            )
    return ratings
