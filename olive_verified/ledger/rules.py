"""What a check must do besides passing: a pytest plugin that the marks install by themselves."""

import re
import warnings
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import hypothesis
import pytest

from olive_verified.ledger.catalogue import check_link, load_claims
from olive_verified.ledger.records import NOT_ASKED_FOR, Check, Count, Link, Role, Verdict
from olive_verified.ledger.tools import Observed, observing

_claims_in = cache(load_claims)
_RETURNED = "Expected None, but|Test functions should return None"


@dataclass(eq=False)
class Rules:
    """The run's settings, and what the running check has shown so far."""

    scale: int = 1
    seed: int = 0
    counts: dict[str, Count] = field(default_factory=dict)
    observed: Observed = field(default_factory=Observed)
    _by_fixture: dict[str, Observed] = field(default_factory=dict)

    def install(self, config: pytest.Config | None = None) -> None:
        """Join the pytest session that is under way, if there is one."""
        # An entry point would load Hypothesis into every pytest run, and can be switched off.
        config = config or pytest.mark._config
        if config is not None and not config.pluginmanager.is_registered(self):
            config.addinivalue_line("markers", "ledger: a check of a claim in the ledger")
            config.pluginmanager.register(self, "olive-verified-rules")

    @pytest.hookimpl(tryfirst=True)  # Before any fixture looks for an optional tool.
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.counts, self.observed = {}, Observed()
        check = declared(item)
        root = next((up for up in item.path.parents if (up / "suite.toml").is_file()), None)
        for link in check.links if root else ():
            check_link(_claims_in(root), link, f"{check.file}:{check.line}")
        if not check.is_wanted(item.config.getoption("ledger_optional", ())):
            pytest.skip(f"{NOT_ASKED_FOR} pass --ledger-optional={min(check.tools)}")

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, object, object]:
        with observing() as self._by_fixture[fixturedef.argname]:
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        check = declared(item)
        if check.links:  # pytest only warns of `return 1 == 2`, and drops filters after each test.
            warnings.filterwarnings("error", _RETURNED)
        with observing(check.tools, proof=_is_proof(check)) as self.observed:
            # A shared fixture runs once, and counts for each check that uses it.
            for name in self._by_fixture.keys() & getattr(item, "fixturenames", ()):
                self.observed.ran |= self._by_fixture[name].ran
                self.observed.accepted |= self._by_fixture[name].accepted
            if is_property(item):
                self.observed.ran.add("hypothesis")
            yield

    # Not in the wrapper above, which a first `nontrivial` would install too late for its own test.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when != "call":
            return
        reasons = [link.reason for link in declared(item).links if link.reason]
        rejected = call.excinfo is not None and _is_rejection(call.excinfo.value, reasons)
        returned = call.excinfo is not None and re.match(_RETURNED, str(call.excinfo.value))
        if call.excinfo is None or rejected or returned:
            fault = self._fault(item, accepted_falsehood=bool(reasons) and not rejected)
            fault = "the check returned a value. Assert it instead" if returned else fault
            try:
                call.excinfo = None
                if fault:
                    pytest.fail(fault, pytrace=False)
            except pytest.fail.Exception:
                call.excinfo = pytest.ExceptionInfo.from_current()

    def _fault(self, item: pytest.Item, accepted_falsehood: bool) -> str | None:
        check = declared(item)
        roles = {link.role for link in check.links}
        if accepted_falsehood:
            return "the false neighbour was not rejected"
        if _is_proof(check) and is_property(item):
            return 'generated cases prove nothing. Use kind="tested"'
        if _is_proof(check) and not self.observed.accepted:
            return (
                "the evidence is of kind proved, but no prover accepted anything while it ran. "
                "Use olive_verified.ledger.proving, or another kind"
            )
        by_fixture = self.observed.accepted and Role.FALSE_NEIGHBOUR not in roles
        if roles and _is_empty(item) and not by_fixture:
            return "the check's body is empty, so it shows nothing"
        if Role.EVIDENCE in roles and is_property(item) and not self.counts:
            return "the property never called nontrivial(label, happened)"
        for label, count in self.counts.items():
            if not count.nontrivial:
                return f"none of {count.cases} cases was non-trivial: {label}"
        return None


# Not a fixture: `cases` is needed at import, and Hypothesis refuses per-test fixtures.
RULES = Rules()


def declared(item: pytest.Item) -> Check:
    """The test as a check that has yet to run."""
    links: list[Link] = [link for mark in item.iter_markers("ledger") for link in mark.args]
    line = (item.location[1] or 0) + 1
    return Check(item.nodeid, item.nodeid.partition("::")[0], line, tuple(links))


def is_property(item: pytest.Item) -> bool:
    """Whether Hypothesis generates the test's cases."""
    return isinstance(item, pytest.Function) and hypothesis.is_hypothesis_test(item.function)


def _is_proof(check: Check) -> bool:
    return any(link.kind is Verdict.PROVED for link in check.links)


def _is_rejection(error: BaseException, reasons: list[str]) -> bool:
    # pytest appends the asserted expression to a message, and that is no part of the reason.
    message = re.split(r"(?:^|\n)assert ", str(error))[0]
    matches = [re.search(reason, message) for reason in reasons]
    return isinstance(error, AssertionError) and bool(matches) and all(matches)


def _is_empty(item: pytest.Item) -> bool:
    """Whether the test takes no fixture, and uses no name, so that it cannot fail."""
    code = getattr(getattr(item, "function", None), "__code__", None)
    if code is None or code.co_names or code.co_freevars:
        return False
    return set(code.co_varnames) <= {"self"}
