"""`relprof serve`, as a process."""

import os
import signal
import subprocess
import sys

import httpx

from relprof.cli.app import run


def test_the_demo_serves_the_sample_and_leaves_nothing_behind(tmp_path):
    command = [sys.executable, "-c", "from relprof.cli import main; main()", "serve", "--demo", "--port", "0"]
    environment = os.environ | {"TMPDIR": str(tmp_path), "RELPROF_TOKEN": "sesame"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            url = child.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                assert http.get("/api/store").status_code == 401
                found = http.get("/api/users/sea-stories/recommendations", auth=("", "sesame")).json()
            assert len(found["recommendations"]) == 10
            assert list(tmp_path.iterdir())
        finally:
            child.send_signal(signal.SIGTERM)
        assert "Traceback" not in child.stderr.read()
    assert child.returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_missing_store_is_not_made(tmp_path, capsys):
    assert run(["serve", "--port", "0", "--db", str(tmp_path / "typo.db")]) != 0
    assert "There is no store" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
