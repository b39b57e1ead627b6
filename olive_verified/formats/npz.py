"""NumPy archives. Shapes are checked from the headers before any data is read or unpacked."""

import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from olive_verified.arrays import NEGLIGIBLE, Array, element, numeric
from olive_verified.errors import InputError, short_repr, suggestion, warn
from olive_verified.files import unreadable
from olive_verified.formats.request import Request
from olive_verified.functions.optimal import MAX_EXACT_VALUES, MAX_VALUES
from olive_verified.functions.table import (
    Table,
    in_unit_interval,
    peaks,
    warn_if_axes_may_be_swapped,
)
from olive_verified.numbers import parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.markov import (
    level_from_arrays,
    model_array,
    process_from_levels,
    reward_array,
    unrounded_singles,
)
from olive_verified.processes.process import MAX_HORIZON

MAX_MODEL_VALUES = 2**27
"""The most values in an array other than `q`."""

MAX_TRANSITIONS = 2**24
"""The most non-zero transition probabilities, over the levels that have their own."""

MAX_EXPANSION = 200
"""An archive may unpack to this many times its size, or to `_ANY_EXPANSION` bytes."""

_ANY_EXPANSION = 2**29
_WIDENED = 2**22
"""A `q` of single precision with more values than this stays so, to spare a copy."""

_NAMES = (
    *("start", "transition", "transition_by_level", "reward", "reward_by_level"),
    *("q", "features"),
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    tokenize.TokenError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)

Shape = tuple[int, ...]


def read_npz(path: str, request: Request) -> Problem:
    """The problem in an archive, with its rewards mapped into Assumption 1."""
    exact = request.exact
    try:
        size = Path(path).stat().st_size
    except OSError as error:
        raise unreadable(path, error) from None
    with _undamaged("the archive"), zipfile.ZipFile(path) as archive:
        members = _members(archive, size)
        shapes = {name: _shape(archive, name, member) for name, member in members.items()}
        transition, reward = _one_of("transition", shapes), _one_of("reward", shapes)
        horizon = _checked_horizon(shapes, request)
        _check_shapes(shapes, transition, reward, horizon, exact)
        request.check_fit(horizon, has_class="q" in shapes)
        request.check_size(horizon * math.prod(shapes[transition][-3:-1]))
        arrays = {name: _array(archive, name, member) for name, member in members.items()}

    own_levels = horizon if "_by_level" in transition + reward else 1
    moving = np.count_nonzero(arrays[transition]) * (
        own_levels if transition == "transition" else 1
    )
    parse_integer(
        moving, f"{transition}, the number of non-zero values", least=0, most=MAX_TRANSITIONS
    )

    def part(name: str, h: int) -> tuple[Array, str]:
        by_level = name.endswith("_by_level")
        return (model[name][h], element(name, h)) if by_level else (model[name], name)

    model = {
        transition: model_array(arrays.pop(transition), transition, exact=exact),
        reward: reward_array(arrays.pop(reward), reward, exact=exact),
    }
    levels = []
    for h in range(own_levels):
        (moves, moves_name), (pay, pay_name) = part(transition, h), part(reward, h)
        levels.append(level_from_arrays(moves, pay, names=(moves_name, pay_name)))
    start = model_array(arrays["start"], "start", exact=exact)
    process = process_from_levels(start, levels * (horizon // own_levels))
    table = _table(arrays["q"], exact) if "q" in arrays else None
    features = _features(arrays["features"], exact) if "features" in arrays else None
    problem = Problem.rescaled(process, table, features=features)
    if "q" in arrays and (problem.units.scale, problem.units.offset) != (1, 0):
        warn("the rewards were mapped into Assumption 1, and q is taken to be in the mapped units")
    return problem


@contextmanager
def _undamaged(place: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            place,
            f"it is damaged, or NumPy did not write it ({short_repr(error, 100)})",
            "Save it again with numpy.savez.",
        ) from None


def _members(archive: zipfile.ZipFile, size: int) -> dict[str, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        folder, _, file = member.filename.rpartition("/")
        if member.is_dir() or folder.startswith("__MACOSX") or file == ".DS_Store":
            continue
        name = file.removesuffix(".npy")
        if name not in _NAMES:
            raise InputError(
                "the archive", f"unknown array {short_repr(name)}", suggestion(name, _NAMES)
            )
        if name in members:
            raise InputError(name, "the archive holds it twice", "Keep one.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(name, "NumPy does not compress like this", "Use numpy.savez.")
        members[name] = member
    unpacked = sum(member.file_size for member in members.values())
    if unpacked > max(_ANY_EXPANSION, MAX_EXPANSION * size):
        raise InputError(
            "the archive",
            f"its {size:,} bytes would unpack to {unpacked:,}, past the limit of "
            f"{MAX_EXPANSION} times as many",
            "If that is meant, save it uncompressed, with numpy.savez.",
        )
    return members


def _shape(archive: zipfile.ZipFile, name: str, member: zipfile.ZipInfo) -> Shape:
    with _undamaged(name), archive.open(member) as file:
        first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        stored = member.file_size - file.tell()
    if dtype.kind not in "biuf":
        held = "Python objects, which are never unpickled" if dtype.hasobject else f"{dtype} values"
        raise InputError(name, f"it holds {held}", "Save an array of real numbers.")
    limit = MAX_VALUES if name == "q" else MAX_MODEL_VALUES
    parse_integer(math.prod(shape), f"{name}, the number of values", most=limit)
    if stored != math.prod(shape) * dtype.itemsize:
        raise InputError(
            name, f"its {stored:,} bytes do not fit its shape {shape}", "Save it again."
        )
    return shape


def _array(archive: zipfile.ZipFile, name: str, member: zipfile.ZipInfo) -> Array:
    with _undamaged(name), archive.open(member) as file:
        array: Array = npy.read_array(file, allow_pickle=False)
    if not array.dtype.isnative:
        array = array.byteswap(inplace=True).view(array.dtype.newbyteorder())
    return array


def _one_of(name: str, shapes: dict[str, Shape]) -> str:
    present = [key for key in (name, f"{name}_by_level") if key in shapes]
    if len(present) != 1:
        raise InputError(
            "the archive",
            f"it has {'both' if present else 'neither'} of '{name}' and '{name}_by_level'",
            "Give exactly one.",
        )
    return present[0]


def _checked_horizon(shapes: dict[str, Shape], request: Request) -> int:
    """The arrays' own horizon if they have one, and otherwise the one given."""
    for name, axis in (("transition_by_level", 0), ("reward_by_level", 0), ("q", 1)):
        if name in shapes:
            length = shapes[name][axis] if axis < len(shapes[name]) else 1
            return parse_integer(length, f"{name}, the number of levels", most=MAX_HORIZON)
    return request.needed_horizon


def _check_shapes(
    shapes: dict[str, Shape], transition: str, reward: str, horizon: int, exact: bool
) -> None:
    if "start" not in shapes:
        raise InputError("the archive", "the array 'start' is missing", "Add it.")
    sizes = {"H": horizon}
    layouts = {
        "start": ["S"],
        transition: ["SKS" if transition == "transition" else "HSKS"],
        reward: ["SK", "SKS"] if reward == "reward" else ["HSK", "HSKS"],
    }
    for name, allowed in (layouts | {"q": ["NHSK"], "features": ["SKd", "HSKd"]}).items():
        if (shape := shapes.get(name)) is None:
            continue
        axes = next((axes for axes in allowed if len(axes) == len(shape)), None)
        known = ", ".join(f"{axis} = {length}" for axis, length in sizes.items())
        if axes is None or any(
            sizes.setdefault(a, n) != n for a, n in zip(axes, shape, strict=True)
        ):
            needed = " or ".join(f"[{','.join(axes)}]" for axes in allowed)
            hint = f"It needs {needed}, with {known}."
            if name in ("transition", "reward"):
                hint += f" With a leading H axis, name it {name}_by_level."
            raise InputError(name, f"its shape is {shape}", hint)
        if exact:
            parse_integer(
                math.prod(shape), f"{name}, the number of exact values", most=MAX_EXACT_VALUES
            )


def _features(features: Array, exact: bool) -> Array:
    """The features. Single precision would leave Q* just outside their span."""
    if exact or features.dtype != np.float32:
        return features
    if (simple := unrounded_singles(features)) is None:
        warn(
            f"features has single precision, whose rounding is above {NEGLIGIBLE:g}, so the linear "
            "class may miss Q*. Save it as float64"
        )
    return features if simple is None else simple


def _table(q: Array, exact: bool) -> Table:
    """The functions. `q` is ours, so it is mended in place and the table is a view of it."""
    single = q.dtype == np.float32
    if not single:
        q = q.astype(np.float64, copy=False)
    tolerance = max(NEGLIGIBLE, 4 * float(np.finfo(q.dtype).eps))
    if not in_unit_interval(peaks(q)) and -tolerance <= q.min() and q.max() <= 1 + tolerance:
        q.clip(0, 1, out=q)
        q += 0  # This undoes negative zeros.
    if exact:
        q = numeric(q, "q", exact=True)
    elif single:
        simple = unrounded_singles(q) if q.size <= _WIDENED else None
        if simple is None:
            warn(
                f"q has single precision, whose rounding is above {NEGLIGIBLE:g}, so ranks and "
                "validity will reflect it. Save it as float64"
            )
        if q.size <= _WIDENED:
            q = q.astype(np.float64) if simple is None else simple
    warn_if_axes_may_be_swapped(
        q,
        "[function, level]",
        "If q is indexed by level first, save q.swapaxes(0, 1). If the reading is right, "
        "`convert` the archive, and the problem file will load without this warning",
    )
    return Table(q.swapaxes(0, 1), level_first=True)
