import copy
import math
import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from relprof.errors import InputError
from relprof.logic import engine
from relprof.logic.terms import compound

SCRATCHPAD = str(Path(__file__).with_name("scratchpad"))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def ask(name, *args):
    return engine.ask(SCRATCHPAD, compound(name, *args))


def fill(cache_id):
    return compound("keep", cache_id, "filled")


def run_python(program, **environment):
    """What a program prints in a process of its own, which must end cleanly."""
    prelude = f"import os, sys\nfrom relprof.logic import engine\nask = lambda text: engine.ask({SCRATCHPAD!r}, text)\n"
    command = [sys.executable, "-W", "ignore", "-c", prelude + textwrap.dedent(program)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.parametrize(
    "text", ["Shell, Halt & Length", "O'Brien", "'), halt, a('", '\\"', "a\0b\n", "📚 海", "", "null", "[]", "%p ~w"]
)
def test_text_is_only_data(text):
    assert ask("codes", text) == [ord(character) for character in text]
    assert ask("echo", text) == text


def test_broken_unicode_is_refused():
    with pytest.raises(InputError, match="not valid Unicode"):
        ask("echo", "\ud800")


def test_how_terms_become_json():
    expected = [True, None, "true", "null", "text", [], "[]", ["a", 1], {"f": ["x", []]}, {"b": 1, "c": {}}]
    assert ask("kinds") == [*expected, 2**70, math.inf]


def test_a_large_request_and_reply():
    rows = [[number, f"word {number}", number / 7] for number in range(20_000)]
    assert ask("echo", rows) == rows


@pytest.mark.parametrize("ending", ["fail", "error", "unbound", "autoload", "refuse"])
def test_a_request_that_goes_wrong_changes_nothing(ending):
    with pytest.raises(engine.Refusal if ending == "refuse" else engine.PrologError):
        ask("keep_then", ending, ending)
    assert ask("held", ending) == []
    assert ask("last", [1, 2]) == 2


def test_a_refusal_carries_its_detail():
    with pytest.raises(engine.Refusal) as caught:
        ask("keep_then", 0, "refuse")
    assert caught.value.detail == {"too_long": [3]}


def test_a_module_with_a_syntax_error_is_never_used(tmp_path):
    (tmp_path / "faulty.pl").write_text(":- module(faulty, []).\nanswer(_, ok).\nanswer( :- .\n")
    for _ in range(2):
        with pytest.raises(engine.PrologError):
            engine.ask(str(tmp_path / "faulty"), "anything")


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda number: ask("echo", number), range(1000))) == list(range(1000))


def test_a_cache_is_filled_once_and_freed_when_dropped():
    cache = engine.Cache(SCRATCHPAD)
    assert not cache.valid
    with cache.using(fill) as first, cache.using(fill) as second:
        assert first == second
    assert cache.valid
    assert ask("held", first) == ["filled"]
    del cache
    assert ask("held", first) == []


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda cache: pickle.loads(pickle.dumps(cache))])
def test_a_copy_has_a_cache_of_its_own(duplicate):
    cache = engine.Cache(SCRATCHPAD)
    cache.ask(lambda cache_id: compound("keep", cache_id, "more"), fill)
    assert duplicate(cache).ask(lambda cache_id: compound("held", cache_id), fill) == ["filled"]
    assert cache.ask(lambda cache_id: compound("held", cache_id), fill) == ["filled", "more"]


def test_an_exception_between_prolog_and_python_makes_the_cache_stale():
    cache = engine.Cache(SCRATCHPAD)
    with pytest.raises(KeyboardInterrupt), cache.using(fill) as old_id:
        ask("keep", old_id, "more")
        raise KeyboardInterrupt
    assert not cache.valid
    assert cache.ask(lambda cache_id: compound("held", cache_id), fill) == ["filled"]


@posix_only
def test_ctrl_c_at_any_moment_stops_the_request_and_undoes_it():
    program = """
        import random, signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        random.seed(0)
        for turn in range(150):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, 1e-3))
                ask("keep_then(1, spin)")
            except KeyboardInterrupt:
                assert ask(f"echo({turn})") == turn
        print(ask("held(1)"))
    """
    assert run_python(program) == "[]"


@posix_only
def test_a_fork_while_another_thread_is_busy():
    program = f"""
        import threading
        def chatter():
            while True:
                ask("echo(busy)")
        cache = engine.Cache({SCRATCHPAD!r})
        held = lambda: cache.ask(lambda id: f"held({{id}})", lambda id: f"keep({{id}}, x)")
        held()
        threading.Thread(target=chatter, daemon=True).start()
        for _ in range(10):
            if os.fork() == 0:
                os._exit(0 if not cache.valid and held() == ["x"] else 1)
            assert os.wait()[1] == 0
        print(cache.valid)
    """
    assert run_python(program) == "True"


def test_starting_prolog_leaves_the_program_as_it_was(tmp_path):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog" / "init.pl").write_text(":- writeln(init_file_ran), flush_output.\n")
    program = """
        import locale
        import relprof.logic.grammar
        before = sys.exit, locale.setlocale(locale.LC_ALL)
        assert engine.version()[0].isdigit()
        assert before == (sys.exit, locale.setlocale(locale.LC_ALL))
        print({"lark", "numpy"} & set(sys.modules))
    """
    assert run_python(program, XDG_CONFIG_HOME=str(tmp_path)) == "set()"


@pytest.mark.parametrize("first", ["import pyswip", "ask('echo(0)')"])
def test_the_host_program_can_use_pyswip_too(first):
    program = f"{first}\nfrom pyswip import Prolog\nprint(ask('echo(1)'), list(Prolog.query('X = 2')))"
    assert run_python(program) == "1 [{'X': 2}]"


@pytest.mark.parametrize("missing", ["library", "home"])
def test_a_missing_prolog_says_how_to_install_it(missing, tmp_path):
    engine.version()
    library = sys.modules["pyswip.core"]._path if missing == "home" else str(tmp_path / "libswipl.so")
    program = """
        from relprof.errors import SetupError
        for _ in range(2):
            try:
                ask("echo(1)")
            except SetupError as error:
                print(error)
    """
    printed = run_python(program, LIBSWIPL_PATH=library, SWI_HOME_DIR=str(tmp_path))
    assert printed.count("apt-get install swi-prolog-nox") == 2
