"""The manual as a site, built by the commands that the architecture page gives."""

import re
import shutil
import subprocess
import sys

import pytest

import engine
from docs.site.gather import ROOT, gather
from engine.tools.bundle.web.server import serving
from tests.browser import Visit

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("zensical", reason="needs the extra 'docs'")
    folder = tmp_path_factory.mktemp("site")
    gather(folder / "build/pages")
    shutil.copy(ROOT / "zensical.toml", folder)
    (folder / "engine").symlink_to(ROOT / "engine")
    command = [sys.executable, "-m", "zensical", "build", "--strict"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "build/manual"


def test_the_reference_has_every_public_name(site):
    pages = "".join(page.read_text("utf-8") for page in site.glob("api/*.html"))
    described = set(re.findall(r'<h2 id="engine[\w.]*\.(\w+)"', pages))
    assert sorted(set(engine.__all__) - described) == []


def test_a_search_finds_guide_and_reference_and_no_other_host_is_asked(site, chromium):
    with serving(site) as address, chromium.new_context() as context:
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        visit = Visit(context.new_page(), address)
        visit.page.locator(".md-search__button").click()
        visit.page.get_by_placeholder("Search").fill("raycast")
        for found in "docs/collisions.html", "api/collision.html":
            visit.page.locator(f"a[href*='{found}?h=raycast']").first.wait_for()
    assert [url for url in visit.requests if not url.startswith((address, "blob:"))] == []
    assert visit.errors == []
