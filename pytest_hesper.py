"""Hesper's pytest plugin. See docs/testing.md.

pytest loads this in every project of the environment, some of which have an `engine` of their
own. So it lives outside that package, and imports it only for a test that asks.
"""

import re
import sys
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from engine.core.world import World
    from engine.testing.screenshots import Screenshots


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add `--hesper-update`."""
    parser.getgroup("hesper").addoption(
        "--hesper-update",
        action="store_true",
        help="Write the reference screenshots that are missing or differ.",
    )


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    """Draw the difference between two masks."""
    masks = sys.modules.get("engine.assets.images.mask")
    kind = getattr(masks, "Mask", ())
    if op != "==" or not (isinstance(left, kind) and isinstance(right, kind)):
        return None
    from engine.testing.masks import mask_difference

    return mask_difference(left, right)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(call: "pytest.CallInfo[None]") -> None:
    """Add the cure to the error of a test that slipped in using the engine."""
    if call.excinfo and "engine.core.store.esper_context" in sys.modules:
        from engine.runtime.mistakes.cures import cure_for

        if cure := cure_for(call.excinfo.value):
            call.excinfo.value.add_note(cure)


@pytest.fixture
def world() -> "World":
    """An empty Hesper World, with seed 0."""
    from engine.core.world import World

    return World()


@pytest.fixture
def assert_screenshot(request: pytest.FixtureRequest) -> "Screenshots":
    """Call it with a Hesper Simulation to compare its picture with a reference file."""
    from engine.testing.screenshots import Screenshots

    test = request.node.nodeid.partition("::")[2]
    return Screenshots(
        request.path.parent / "screenshots" / request.path.stem,
        re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02X}", test.replace("::", "-")),
        update=request.config.getoption("--hesper-update"),
    )
