"""The main path in Firefox. Playwright cannot drive Debian's, so this speaks Marionette, Firefox's own WebDriver."""

import json
import shutil
import socket
import subprocess
import time

import pytest

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}  # any free port, and no host but our own


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.send("NewSession", timeouts={"implicit": 30_000})

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or pytest.fail("Firefox has gone."), b":"))
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read()
        assert error is None, (arguments, error["message"])
        return result.get("value")

    def find(self, xpath):
        """Waits for it."""
        (element,) = self.send("FindElement", using="xpath", value=xpath).values()
        return element

    def press(self, name):
        xpath = f'//*[self::a or self::button][.="{name}" or starts-with(@aria-label, "{name}")]'
        while True:
            try:
                return self.send("ElementClick", id=self.find(xpath))
            except AssertionError as error:  # the page may redraw between finding a button and clicking it
                if "is stale" not in str(error):
                    raise

    def type(self, xpath, text):
        self.send("ElementSendKeys", id=self.find(xpath), text=text)

    def see(self, text):
        self.find(f'//body[contains(., "{text}")]//main[@aria-busy="false"]')


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("No firefox is on PATH.")
    (profile := tmp_path / "firefox").mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});" for pair in PREFERENCES.items()))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as line,
                line.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()


def test_the_main_path(firefox, server, store, goodreads):
    firefox.send("SetWindowRect", width=1280, height=1000)
    firefox.send("Navigate", url=server.url)
    firefox.type('//form[@class="start"]/input', "ann")
    for name, then in [("Start", "Welcome, ann"), ("4 of 5 stars", "4 stars."), ("import your library", "Choose a")]:
        firefox.press(name)
        firefox.see(then)
    firefox.type('//input[@type="file"]', str(goodreads))
    firefox.see("Are these the same?")
    for name, then in [
        ("The same: Dracula", "Matched Dracola"),
        ("For you", "Discover"),
        ("Why?", "How much you would enjoy it"),
        ("Not for me", "Dismissed"),
        ("Turn up", "Turned up"),
        ("Undo", "Undid"),
        ("History", "Imported 6 ratings"),
    ]:
        firefox.press(name)
        firefox.see(then)
    profile = store.profile("ann")
    assert (len(profile.dismissed), profile.edits, len(store.doubtful("ann"))) == (1, (), 1)
