"""The learners, as classes. Each is imported when first asked for."""

from typing import TYPE_CHECKING

from relprof.learners.base import Keyword as Keyword
from relprof.learners.base import Learner as Learner
from relprof.learners.registry import NAMES as NAMES
from relprof.learners.registry import as_learner as as_learner
from relprof.learners.registry import class_name, learner_class
from relprof.learners.registry import from_data as from_data
from relprof.learners.registry import learner as learner
from relprof.learners.registry import summaries as summaries
from relprof.learners.registry import to_data as to_data

_CLASSES = {class_name(name): name for name in NAMES}
__all__ = ["Keyword", "Learner", "learner"]

if TYPE_CHECKING:
    from relprof.learners.bayes import Bayes as Bayes
    from relprof.learners.gis import GisRkef as GisRkef
    from relprof.learners.gis import GisRocchio as GisRocchio
    from relprof.learners.gis import GisWidrowHoff as GisWidrowHoff
    from relprof.learners.hybrid import Hybrid as Hybrid
    from relprof.learners.inthelex import Inthelex as Inthelex
    from relprof.learners.rkef import Rkef as Rkef
    from relprof.learners.rocchio import Rocchio as Rocchio
    from relprof.learners.rocchio_classic import RocchioClassic as RocchioClassic
    from relprof.learners.weighted import Default as Default
    from relprof.learners.weighted import Rules as Rules
    from relprof.learners.widrow_hoff import WidrowHoff as WidrowHoff
else:  # hidden from type checkers, which would take any misspelt name for a learner
    __all__ += _CLASSES

    def __getattr__(name: str) -> type[Learner]:
        if name not in _CLASSES:
            raise AttributeError(f"module 'relprof.learners' has no attribute {name!r}")
        return learner_class(_CLASSES[name])

    def __dir__() -> list[str]:
        return ["NAMES", *__all__]
