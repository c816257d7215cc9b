"""The page for everyone: axe-core's checks, and modules that import one way."""

import re
import shutil
import subprocess
import tarfile
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from playwright.sync_api import expect

import relprof.web

AXE = "axe-core@4.14.1"


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    """Its source, which npm fetches once and then keeps in its own cache."""
    if not shutil.which("npm"):
        pytest.skip("No npm is on PATH, to fetch axe-core with.")
    folder = tmp_path_factory.mktemp("axe")
    fetched = subprocess.run(["npm", "pack", "--prefer-offline", AXE], cwd=folder, capture_output=True, text=True)
    if fetched.returncode:
        pytest.skip(f"npm could not fetch {AXE}: {fetched.stderr[-200:]}")
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return package.extractfile("package/axe.min.js").read().decode()


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_serious_violation(open_tab, server, store, goodreads, axe, theme, width):
    page = open_tab(server.url, color_scheme=theme, viewport={"width": width, "height": 800}, reduced_motion="reduce")
    violations = {}

    def check(screen):
        page.settle()
        page.evaluate(f"window.axe || (() => {{{axe}}}).call(window)")
        for found in page.evaluate("axe.run({preload: false})")["violations"]:
            if found["impact"] in ("serious", "critical"):
                violations[screen, found["id"]] = [node["html"][:150] for node in found["nodes"][:3]]

    page.open("")
    check("front door")
    page.open("ann")
    page.rate(page.cards.first, 5)
    check("starters")
    page.button("About it").first.click()
    check("about it")
    page.open("ann/import")
    page.get_by_text("If the file needs explaining").click()
    page.get_by_label("Choose a file").set_input_files(goodreads)
    expect(page.locator(".doubt")).to_have_count(2)
    check("import")
    page.open("ann/rules")
    page.unfold()
    page.button("Make a rule").click()
    page.get_by_label("Name or number").fill("Jules Verne")
    page.button("Add rule").click()
    page.button("Ban:").first.click()
    expect(page.locator(".news")).to_be_visible()
    check("rules")
    page.button("Prolog").click()
    page.button("Write a rule").click()
    check("rules in Prolog")
    for view in ("recommendations", "search?q=austen", "wanted", "dismissed", "history", "compare"):
        page.open(f"ann/{view}")
        if page.cards.count():
            page.cards.first.locator(".opener").click()
            expect(page.locator(".parts").first).to_be_visible()
        check(view)
    assert violations == {}


def test_the_modules_import_in_no_circle():
    modules = Path(relprof.web.__file__).with_name("static").glob("*.js")
    imports = {path.name: re.findall(r'from "\./(.+?)"', path.read_text(encoding="utf-8")) for path in modules}
    assert set(TopologicalSorter(imports).static_order()) == imports.keys()
