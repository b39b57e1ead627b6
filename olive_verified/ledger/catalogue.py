"""A suite as it is declared: `suite.toml`, and the claims in `claims/`."""

import graphlib
import importlib
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType
from typing import Any

from olive_verified.errors import InputError, UndecidedError, one_of, short_repr, suggestion, warn
from olive_verified.files import read_text
from olive_verified.ledger.records import Link, Role

PACKAGE = Path(__file__).resolve().parent.parent
BUILT_IN = "olive:"
"""What stands before a built-in claim's id, and its checks' files, in another suite."""

# Both gravest first.
ERRATUM_KINDS = ("false-as-printed", "gap", "typo")
SEVERITIES = ("error", "slip", "edge-case")

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_ESCAPED_WORD = re.compile(r"(?<!\\)\\[bfnrt][a-z]+")
_PART_GROUPS = ("parts", "supporting", "unchecked")
_SUITE_KEYS = {
    **dict.fromkeys(("title", "description", "main_claim", "figures"), str),
    "checks": list,
    "chapters": dict,
    "texts_read": dict,
}
_CLAIM_KEYS = {
    **dict.fromkeys(("title", "statement", "source"), str),
    "rests_on": list,
    "cited": bool,
    "errata": dict,
    **dict.fromkeys(_PART_GROUPS, dict),
}
_ERRATUM_KEYS = {
    **dict.fromkeys(("kind", "severity", "witness", "correction"), str),
    **dict.fromkeys(("affects_main_theorem", "artefact"), bool),
}
_TYPE_NAMES = {str: "text", list: "a list of texts", bool: "true or false", dict: "a table"}


@dataclass(frozen=True)
class Erratum:
    """A fault of the printed statement. An `artefact` may come from our copy of the text."""

    name: str
    kind: str
    witness: str
    correction: str
    affects_main_theorem: bool = False
    artefact: bool = False
    severity: str | None = None

    @property
    def grade(self) -> str:
        """Its severity, or its kind if nobody has graded it."""
        return self.severity or self.kind


@dataclass(frozen=True)
class Claim:
    """A statement. `parts` and `unchecked` make up the whole of it; `supporting` are extras."""

    id: str
    title: str
    statement: str
    source: str
    rests_on: tuple[str, ...] = ()
    cited: bool = False
    parts: Mapping[str, str] = field(default_factory=dict)
    supporting: Mapping[str, str] = field(default_factory=dict)
    unchecked: Mapping[str, str] = field(default_factory=dict)
    errata: tuple[Erratum, ...] = ()
    """Gravest first, and artefacts last."""
    chapter: str = ""
    text_read: str | None = None
    """Which version of the source its errata were found in."""

    @property
    def grade(self) -> str | None:
        """That of its gravest erratum, artefacts aside."""
        return next((erratum.grade for erratum in self.errata if not erratum.artefact), None)


@dataclass(frozen=True)
class Suite:
    """A folder of claims and checks. `claims` ends with the built-in ones that they rest on."""

    root: Path
    claims: Mapping[str, Claim]
    title: str
    description: str = ""
    main_claim: str | None = None
    checks: tuple[str, ...] = (".",)
    figures: str | None = None


def built_in_root(package: Path = PACKAGE) -> Path:
    """The paper's suite: inside an installed package, or beside a checkout's."""
    for root in (package / "_checks", package.parent):
        if (root / "suite.toml").is_file():
            return root
    raise UndecidedError(f"the checks are missing from {package}. Install olive-verified again.")


def suite_module(root: Path, name: str) -> ModuleType:
    """Import a module of the suite in `root`, without putting the suite on the path."""
    package = ModuleType(f"_suite_{abs(hash(root))}")
    package.__path__ = [str(root)]
    sys.modules.setdefault(package.__name__, package)
    return importlib.import_module(f"{package.__name__}.{name}")


def load_suite(folder: str | os.PathLike[str] | None = None) -> Suite:
    """The suite in `folder`, or the paper's. Dangling ids and cycles are errors."""
    root = built_in_root() if folder is None else Path(folder)
    path = root / "suite.toml"
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long.)
        hint = "Name the folder that holds it, or start one with `olive-verified init`."
        raise InputError(str(root), "this is not a folder with a suite.toml", hint)
    settings = _read_toml(path, "olive.suite/1")
    for key in sorted(settings.keys() - _SUITE_KEYS):
        warn(f"{path}: {short_repr(key)} is ignored. The keys are {', '.join(_SUITE_KEYS)}.")
        del settings[key]
    settings = _checked(settings, _SUITE_KEYS, ["title"], str(path))
    chapters = settings.pop("chapters", {"Theorems": ["theorem*"]})
    chapters = _checked(chapters, dict.fromkeys(chapters, list), [], f"{path}.chapters")
    texts = _texts(settings.pop("texts_read", {}), f"{path}.texts_read")
    claims = _arranged(_read_claims(root / "claims"), chapters, texts)
    if folder is not None:
        claims |= _built_in_foundations(claims)
    for claim in claims.values():
        for other in claim.rests_on:
            _find(claims, other, f"{claim.id}: rests_on")
    try:
        graphlib.TopologicalSorter({c.id: c.rests_on for c in claims.values()}).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(reversed(error.args[1]))
        raise InputError(cycle, "these claims rest on each other", "Break the cycle.") from None
    suite = Suite(root.resolve(), claims, **settings)
    if suite.main_claim is not None:
        _find(claims, suite.main_claim, f"{path}.main_claim")
    for name in suite.checks:
        if not (root / name).is_dir() or not (root / name).resolve().is_relative_to(suite.root):
            raise InputError(f"{path}.checks", f"{short_repr(name)} is no folder of the suite")
    return suite


def load_claims(suite: str | os.PathLike[str] | None = None) -> Mapping[str, Claim]:
    """A suite's claims by id, chapter by chapter."""
    return load_suite(suite).claims


def with_foundations(claims: Mapping[str, Claim], ids: Iterable[str]) -> dict[str, Claim]:
    """The claims named, and all that they rest on."""
    waiting = [_find(claims, name, "claim") for name in ids]
    reached = set()
    while waiting:
        claim = waiting.pop()
        if claim.id not in reached:
            reached.add(claim.id)
            waiting += [claims[other] for other in claim.rests_on]
    return {name: claim for name, claim in claims.items() if name in reached}


def check_link(claims: Mapping[str, Claim], link: Link, place: str) -> None:
    """Refuse a check that names something undeclared, or another suite's."""
    if link.claim.startswith(BUILT_IN):
        raise InputError(place, f"{link.claim} has checks of its own", "Name it in rests_on.")
    claim = _find(claims, link.claim, place)
    if link.role is Role.WITNESS:
        noun, names = "erratum", [erratum.name for erratum in claim.errata]
        may_be_bare = False
    else:
        noun, names = "part", [*claim.parts, *claim.supporting]
        may_be_bare = link.role is not Role.EVIDENCE or not claim.parts
    if link.part in names or (link.part is None and may_be_bare):
        return
    cause = f"{claim.id} has no {noun} {short_repr(link.part)} that can be checked"
    if link.part is None:
        cause = f"the mark must say which {noun} of {claim.id} it means"
    choices = ", ".join(f"{claim.id}/{name}" for name in names)
    raise InputError(place, cause, f"Use one of {choices}." if names else "Declare it first.")


def _find(claims: Mapping[str, Claim], name: str, place: str) -> Claim:
    if name in claims:
        return claims[name]
    hint = f"{suggestion(name.lower(), claims)} `verify --list` shows them all."
    raise InputError(place, f"there is no claim {short_repr(name)}", hint)


def _built_in_foundations(claims: Mapping[str, Claim]) -> dict[str, Claim]:
    missing = {o: c.id for c in claims.values() for o in c.rests_on if o not in claims}
    if not missing:
        return {}
    built_in = {
        BUILT_IN + name: replace(
            claim,
            id=BUILT_IN + name,
            rests_on=tuple(BUILT_IN + other for other in claim.rests_on),
            chapter="From olive-verified",
        )
        for name, claim in load_claims().items()
    }
    for other, name in missing.items():
        _find({**claims, **built_in}, other, f"{name}: rests_on")
    return with_foundations(built_in, missing)


def _arranged(
    claims: Mapping[str, Claim], chapters: Mapping[str, list[str]], texts: Mapping[str, str]
) -> dict[str, Claim]:
    """The claims by chapter, then the others, then the cited; lemma-2 before lemma-10."""
    found: dict[str, list[Claim]] = {h: [] for h in (*chapters, "Other claims", "Cited results")}
    for name in sorted(claims, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name)):
        headings = (h for h, names in chapters.items() if any(fnmatchcase(name, n) for n in names))
        heading = next(headings, "Cited results" if claims[name].cited else "Other claims")
        text = next((text for pattern, text in texts.items() if fnmatchcase(name, pattern)), None)
        found[heading].append(replace(claims[name], chapter=heading, text_read=text))
    return {claim.id: claim for chapter in found.values() for claim in chapter}


def _read_toml(path: Path, form: str) -> dict[str, Any]:
    text = read_text(path)
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at, lines = re.search(r"\(at line (\d+), column \d+\)$", str(error)), text.split("\n")
        hint = f"That line is {short_repr(lines[int(at[1]) - 1])}." if at else ""
        raise InputError(str(path), f"this is not TOML ({error})", hint) from None
    if (found := tables.pop("format", None)) != form:
        cause = "it names no format" if found is None else f"unknown format {short_repr(found)}"
        raise InputError(str(path), cause, f'Begin with format = "{form}".')
    # LaTeX's \theta is a tab and "heta" in double quotes. JSON spells that tab in the same way.
    escaped = set(_ESCAPED_WORD.findall(json.dumps(tables, default=str)))
    if words := sorted(escaped.intersection(_ESCAPED_WORD.findall(text))):
        warn(f"{path}: TOML reads an escape in {', '.join(words)}. Put LaTeX in single quotes")
    return tables


def _read_claims(folder: Path) -> dict[str, Claim]:
    claims: dict[str, Claim] = {}
    homes: dict[str, str] = {}
    for path in sorted(folder.rglob("[!.]*.[tT][oO][mM][lL]")):  # Editors leave hidden copies.
        for name, table in _read_toml(path, "olive.claims/1").items():
            place = f"{path}: {name}"
            if name in claims:
                raise InputError(place, f"{homes[name]} declares it too", "Keep one of them.")
            claims[name], homes[name] = _claim(name, table, place), path.name
    if not claims:
        raise InputError(str(folder), "no claim is declared", "Add one, in a .toml file there.")
    return claims


def _claim(name: str, table: Any, place: str) -> Claim:
    keys = _checked(table, _CLAIM_KEYS, ["title", "statement", "source"], place)
    keys |= {group: _texts(keys.get(group, {}), f"{place}.{group}") for group in _PART_GROUPS}
    part_names = [part for group in _PART_GROUPS for part in keys[group]]
    if len(set(part_names)) < len(part_names):
        raise InputError(place, "two parts have the same name", "Rename one.")
    errata = [_erratum(n, e, f"{place}.errata.{n}") for n, e in keys.pop("errata", {}).items()]
    for word in (name, *part_names, *(erratum.name for erratum in errata)):
        if not _NAME.fullmatch(word):
            raise InputError(
                place, f"{short_repr(word)} is not a name", "Use small letters, digits and hyphens."
            )
    if keys.get("cited") and (keys["parts"] or keys["unchecked"]):
        raise InputError(place, "a cited claim has only supporting parts", "Move them there.")
    return Claim(name, **keys, errata=tuple(sorted(errata, key=_gravity)))


def _gravity(erratum: Erratum) -> tuple[bool, int, int]:
    severity = SEVERITIES.index(erratum.severity or SEVERITIES[0])
    return erratum.artefact, severity, ERRATUM_KINDS.index(erratum.kind)


def _erratum(name: str, table: Any, place: str) -> Erratum:
    keys = _checked(table, _ERRATUM_KEYS, ["kind", "witness", "correction"], place)
    one_of(keys["kind"], f"{place}.kind", ERRATUM_KINDS)
    one_of(keys.get("severity", SEVERITIES[0]), f"{place}.severity", SEVERITIES)
    return Erratum(name, **keys)


def _texts(table: Mapping[str, Any], place: str) -> dict[str, Any]:
    return _checked(table, dict.fromkeys(table, str), [], place)


def _checked(
    table: Any, types: Mapping[str, type], required: Iterable[str], place: str
) -> dict[str, Any]:
    """The table with each text on one line, however the file wrapped it, and lists as tuples."""
    if not isinstance(table, dict):
        raise InputError(place, f"expected a table, found {short_repr(table)}")
    for key, value in table.items():
        if key not in types:
            raise InputError(place, f"unknown key {short_repr(key)}", f"Use {', '.join(types)}.")
        mixed = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        if not isinstance(value, types[key]) or mixed:
            raise InputError(f"{place}.{key}", f"expected {_TYPE_NAMES[types[key]]}")
        if value == "":
            raise InputError(f"{place}.{key}", "it is empty", "Fill it in.")
        if isinstance(value, str | list):
            is_text = isinstance(value, str)
            table[key] = " ".join(table[key].split()) if is_text else tuple(dict.fromkeys(value))
    for key in required:
        if key not in table:
            raise InputError(place, f"{key} is missing", "Add it.")
    return table
