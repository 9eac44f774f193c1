"""One headless Chromium and one Firefox for this folder, and tabs that are watched for trouble."""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import pytest

from boxsolve import play_page
from tests.extras import absent
from tests.jobs.play.firefox import Firefox
from tests.jobs.play.tab import Tab

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
_TIMEOUT_MS = 60_000
_running = ExitStack()


@cache
def _browser():
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        absent('the browser tests need Playwright: pip install ".[browser]"')
    names = [os.environ["BOXSOLVE_CHROMIUM"]] if os.environ.get("BOXSOLVE_CHROMIUM") else _NAMES
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        absent("the browser tests need chromium on PATH, or its path in BOXSOLVE_CHROMIUM")
    expect.set_options(timeout=_TIMEOUT_MS)
    playwright = _running.enter_context(sync_playwright())
    return _running.enter_context(playwright.chromium.launch(executable_path=program, args=_QUIET))


@cache
def _firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None or find_spec("websockets") is None:
        absent('the Firefox tests need firefox on PATH, and pip install ".[browser]"')
    return Firefox(program, _running, _TIMEOUT_MS / 1000)


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(nextitem):
    """Playwright keeps an event loop running in this thread, which other tests must not meet."""
    if nextitem is None or nextitem.path.parent != Path(__file__).parent:
        _running.close()
        _browser.cache_clear()
        _firefox.cache_clear()


@pytest.fixture
def visit():
    """Open a page's file in a new, offline profile. An error or a request fails the test."""
    browser, trouble = _browser(), []

    def watch(page):
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))

    def open_file(path, *, before="", real_clock=False, **options):
        options = {"reduced_motion": "reduce", **options}
        profile = profiles.enter_context(browser.new_context(offline=True, **options))
        profile.set_default_timeout(_TIMEOUT_MS)
        profile.on("page", watch)
        profile.on("request", lambda it: it.is_navigation_request() or trouble.append(it.url))
        if before:
            profile.add_init_script(before)
        if not real_clock:  # time passes only when a test says so, however slow the machine
            profile.clock.install(time=0)
            profile.clock.pause_at(3600)
        return Tab(profile, path.as_uri(), trouble, real_clock)

    with ExitStack() as profiles:
        yield open_file
    assert trouble == []


@pytest.fixture
def play(visit, tmp_path):
    """Open a page of puzzles: `play(CHAMBER).keys("DDDCB")`."""
    numbers = count()

    def open_puzzles(*puzzles, title=None, classic=False, **options):
        path = tmp_path / f"page{next(numbers)}.html"
        play_page(puzzles, path, title=title, classic=classic)
        return visit(path, **options)

    return open_puzzles


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def in_each_browser(request, tmp_path):
    """Open a page in a tab that is worked only by `run`, `click`, `keys` and `another`."""
    numbers = count()
    visit = request.getfixturevalue("visit") if request.param == "chromium" else None

    def open_page(puzzles, *, screen=(1280, 800), **options):
        path = tmp_path / f"page{next(numbers)}.html"
        play_page(puzzles, path, **options)
        if visit:
            size = dict(zip(("width", "height"), screen, strict=True))
            return visit(path, real_clock=True, viewport=size)
        return profiles.enter_context(_firefox().tab(path.as_uri(), screen))

    with ExitStack() as profiles:
        yield open_page
