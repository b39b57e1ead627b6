"""The pytest plugin for checks: the profiles, the seed and the optional tools, as options."""

import secrets

import hypothesis
import pytest
from hypothesis.internal.conjecture import providers

from olive_verified.ledger.records import SCALES, TOOLS
from olive_verified.ledger.rules import RULES, is_property

_SEED = pytest.StashKey[int | None]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ledger")
    group.addoption(
        "--ledger-profile",
        choices=list(SCALES),
        default="default",
        help="deep: a hundred times as many cases, with a fresh seed",
    )
    group.addoption("--ledger-seed", type=int, help="the seed of all generated cases")
    group.addoption(
        "--ledger-optional",
        action="append",
        choices=TOOLS,
        default=[],
        help="also run the optional checks that use this tool",
    )


def pytest_configure(config: pytest.Config) -> None:
    RULES.install(config)
    profile, seed = config.getoption("ledger_profile"), config.getoption("ledger_seed")
    if seed is None and profile == "deep":
        seed = secrets.randbits(32)
    config.stash[_SEED] = seed
    RULES.scale, RULES.seed = SCALES[profile], seed or 0
    hypothesis.settings.register_profile(
        "olive-verified",
        hypothesis.settings.get_profile("default"),  # Not the one that a CI variable selects.
        max_examples=100 * RULES.scale,
        derandomize=seed is None,
        database=None,
        deadline=None,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
        report_multiple_bugs=False,
    )
    hypothesis.settings.load_profile("olive-verified")
    # Hypothesis also draws constants from whatever local source happens to be imported. The cases
    # would then differ between a checkout and a wheel, and between one file and the whole suite.
    patch = pytest.MonkeyPatch()
    patch.setattr(providers, "is_local_module_file", lambda _: False, raising=False)
    config.add_cleanup(patch.undo)


def pytest_report_header(config: pytest.Config) -> list[str]:
    seed = config.stash[_SEED]
    return [] if seed is None else [f"ledger: repeat with --ledger-seed={seed}"]


def pytest_runtest_setup(item: pytest.Item) -> None:
    seed = item.config.stash[_SEED]
    if seed is not None and isinstance(item, pytest.Function) and is_property(item):
        hypothesis.seed(seed)(item.function)
