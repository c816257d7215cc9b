"""What facts have worked out. Only the latest readers keep it, since it takes megabytes for each."""

import threading
from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

_MOST_GROUPS = 24  # a reader has two or three

_lock = threading.RLock()
_latest: WeakKeyDictionary["MemoGroup", None] = WeakKeyDictionary()  # the oldest first


class MemoGroup:
    """The memos of one history, which are emptied together once enough others have been written to since."""

    def __init__(self) -> None:
        self._memos: WeakValueDictionary[int, Memo] = WeakValueDictionary()

    def memo(self) -> "Memo":
        memo = Memo(self)
        with _lock:
            self._memos[id(memo)] = memo
        return memo

    def touch(self) -> None:
        with _lock:
            _latest.pop(self, None)
            _latest[self] = None
            while len(_latest) > _MOST_GROUPS:
                del _latest[oldest := next(iter(_latest))]
                for memo in list(oldest._memos.values()):
                    memo.clear()


class Memo(dict[Hashable, Any]):
    def __init__(self, group: MemoGroup) -> None:
        self._group = group

    def __setitem__(self, key: Hashable, value: Any) -> None:
        if not self:
            self._group.touch()
        super().__setitem__(key, value)
