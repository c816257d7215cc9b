"""SWI-Prolog inside this process: finding it, starting it, and passing text to prolog/bridge/bridge.pl.

This is the only module that touches pyswip, and only `engine` calls it, never from a caller's thread.
"""

import atexit
import ctypes
import importlib
import importlib.util
import locale
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from relprof.errors import SetupError
from relprof.logic.terms import quote

_PACKAGE = Path(__file__).resolve().parents[1]
PROLOG_DIR = _PACKAGE / "prolog" if (_PACKAGE / "prolog").is_dir() else _PACKAGE.parent / "prolog"

HOW_TO_INSTALL = (
    "Install SWI-Prolog 9 or later: `sudo apt-get install swi-prolog-nox` on Debian or Ubuntu, "
    "`brew install swi-prolog` on macOS, or from https://www.swi-prolog.org/download/stable on Windows. "
    "The numeric learners, such as rocchio and bayes, work without it."
)
_OLDEST_VERSION = 90000
_CVT_STRING = 0x2
# Sets of examples are big integers, and some builds without GMP get these operations on them wrong.
_BIG_INTEGERS = r"""
    Bits is 1 << 200 \/ 1 << 127 \/ 1 << 64 \/ 1 << 63 \/ 1, All is (1 << 256) - 1,
    \ Bits =:= -Bits - 1, All /\ \ Bits =:= All - Bits, All xor Bits =:= All - Bits, popcount(Bits) =:= 5,
    findall(Bit, (between(0, 300, Bit), getbit(Bits, Bit) =:= 1), [0, 63, 64, 127, 200])
"""


class Swipl:
    """The running system. Making one starts it, on the calling thread."""

    def __init__(self) -> None:
        core = self._core = _start()
        atexit.unregister(core.cleanupProlog)  # it can crash at exit, and there is nothing to save
        self.version = "{}.{}.{}".format(*(core.PL_version(1) // unit % 100 for unit in (10000, 100, 1)))
        size, text = ctypes.c_size_t, ctypes.c_char_p

        def quick(name: str, result: Any, *parameters: Any) -> Any:
            # These keep the GIL: with busy threads around, each release could cost a whole time slice.
            return ctypes.PYFUNCTYPE(result, *parameters)((name, core._lib))

        self._open_frame = quick("PL_open_foreign_frame", size)
        self._discard_frame = quick("PL_discard_foreign_frame", None, size)
        self._new_terms = quick("PL_new_term_refs", size, size)
        self._put_text = quick("PL_put_chars", ctypes.c_int, size, ctypes.c_int, size, text)
        self._get_text = quick("PL_get_nchars", ctypes.c_int, size, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint)
        self._mark_buffers = quick("PL_mark_string_buffers", None, ctypes.c_void_p)
        self._release_buffers = quick("PL_release_string_buffers_from_mark", None, size)

        self.attach()
        run = core.PL_predicate("pyrun", 2, None)
        if self._call(run, _BIG_INTEGERS.encode()) is None:
            raise SetupError(
                f"This SWI-Prolog, {self.version}, gets bitwise operations on big integers wrong, and would learn "
                f"wrong theories. Use a build with GMP. {HOW_TO_INSTALL}"
            )
        # A fork while Prolog's own collector thread runs would hang the child.
        start = f"set_prolog_gc_thread(false), use_module({quote(str(PROLOG_DIR / 'bridge/bridge.pl'))}, [])"
        if self._call(run, start.encode()) is None:
            hint = "" if str(PROLOG_DIR).isascii() else " That path needs a UTF-8 locale, such as LC_ALL=C.UTF-8."
            raise SetupError(f"SWI-Prolog could not load relprof's Prolog files from {PROLOG_DIR}.{hint}")
        self._serve = core.PL_predicate("serve", 2, "bridge")

    def attach(self) -> int:
        """Give the calling thread an engine if it has none, and return its Prolog thread id."""
        thread = self._core.PL_thread_self()
        return thread if thread > 0 else self._core.PL_thread_attach_engine(None)

    def detach(self) -> None:
        self._core._lib.PL_thread_destroy_engine()

    def serve(self, command: bytes) -> bytes | None:
        """The JSON that `bridge:serve/2` gives for a command, or None if an exception got past it."""
        return self._call(self._serve, command)

    def _call(self, predicate: Any, text: bytes) -> bytes | None:
        core = self._core
        mark, length, result = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_void_p()
        self._mark_buffers(ctypes.byref(mark))
        frame = self._open_frame()
        try:
            terms = self._new_terms(2)
            self._put_text(terms, core.PL_STRING | core.REP_UTF8, len(text), text)
            if not core.PL_call_predicate(None, core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION, predicate, terms):
                return None
            self._get_text(terms + 1, ctypes.byref(length), ctypes.byref(result), _CVT_STRING | core.REP_UTF8)
            return ctypes.string_at(result, length.value)
        finally:
            self._discard_frame(frame)
            self._release_buffers(mark)


def _start() -> ModuleType:
    """Import pyswip, and undo what that does to the rest of the program."""
    if "pyswip" in sys.modules:  # the host program uses it too, and has started Prolog its own way
        return importlib.import_module("pyswip.core")
    exit_function, old_locale = sys.exit, locale.setlocale(locale.LC_ALL)
    try:
        core = _load_bindings()
        _initialise(core)
        sys.modules[core.__name__] = core
        vars(importlib.import_module("pyswip"))["core"] = core
        return core
    finally:
        sys.exit = exit_function
        locale.setlocale(locale.LC_ALL, old_locale)


def _load_bindings() -> ModuleType:
    """pyswip.core alone: importing the package would start Prolog, and run the user's own init.pl and packs."""
    package = importlib.util.find_spec("pyswip")
    if package is None or package.origin is None:
        raise SetupError("The Python package pyswip is missing. Install relprof again to get it.")
    spec = importlib.util.spec_from_file_location("pyswip.core", Path(package.origin).with_name("core.py"))
    assert spec and spec.loader
    core = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(core)
    except Exception as error:  # pyswip's own error classes, OSError and ImportError all mean this
        raise SetupError(f"This needs SWI-Prolog, which could not be loaded ({error}). {HOW_TO_INSTALL}") from error
    return core


def _initialise(core: ModuleType) -> None:
    if core.PL_version(1) < _OLDEST_VERSION:
        raise SetupError(f"The installed SWI-Prolog is too old. {HOW_TO_INSTALL}")
    home = core.SWI_HOME_DIR
    if not home or not any(Path(home).glob("boot*.prc")):  # Prolog would abort the whole process
        raise SetupError(
            f"SWI-Prolog's own files are not in {home or 'any known place'}. "
            f"If SWI_HOME_DIR is set, correct or unset it. {HOW_TO_INSTALL}"
        )
    options = ["relprof", "-q", "-f", "none", "--no-packs", "--no-signals", "--no-tty", f"--home={home}"]
    arguments = (ctypes.c_char_p * (len(options) + 1))(*(option.encode() for option in options))
    vars(core)["relprof_arguments"] = arguments  # Prolog keeps the pointer
    if not core._lib.PL_initialise(len(options), arguments):
        raise SetupError(f"SWI-Prolog did not start. {HOW_TO_INSTALL}")
