"""NumPy archives, and arrays in pymdptoolbox's layout."""

import io
import tracemalloc
import warnings
import zipfile
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import olive_verified as ov
from olive_verified.formats.mdptoolbox import from_mdptoolbox

RNG = np.random.default_rng(0)
MOVES = RNG.dirichlet(np.ones(3), size=(4, 3, 2))  # [H, S, K, S]
PAY = RNG.normal(size=(4, 3, 2, 3))
START = np.array([0.5, 0.25, 0.25])
CHAIN = {"start": [1, 0], "transition": [[[0, 1]], [[0, 1]]], "reward": [[0.25], [0.5]]}


def induction(moves, pay, start=START, discount=1):
    values = np.zeros(len(start))
    for p, r in zip(moves[::-1], pay[::-1], strict=True):
        values = (p * (r + discount * values)).sum(axis=2).max(axis=1)
    return start @ values


@pytest.fixture
def archive(tmp_path):
    def save(how=np.savez, **arrays):
        with (tmp_path / "model.NPZ").open("wb") as file:
            how(file, **{name: array for name, array in arrays.items() if array is not None})
        return tmp_path / "model.NPZ"

    return save


@pytest.mark.parametrize("moves_vary", [False, True])
@pytest.mark.parametrize("pay_varies", [False, True])
@pytest.mark.parametrize("by_next_state", [False, True])
def test_every_layout_of_an_archive(optimum, archive, moves_vary, pay_varies, by_next_state):
    moves = MOVES if moves_vary else MOVES[[0] * 4]
    pay = (PAY if pay_varies else PAY[[0] * 4])[..., slice(None if by_next_state else 1)]
    stored = pay if by_next_state else pay[..., 0]
    arrays = {"transition_by_level": moves} if moves_vary else {"transition": moves[0]}
    arrays |= {"reward_by_level": stored} if pay_varies else {"reward": stored[0]}
    horizon = None if moves_vary or pay_varies else 4
    found = optimum(archive(start=START, **arrays), horizon=horizon)
    assert found == pytest.approx(induction(moves, pay))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("how", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", ">f4", "f2", np.longdouble])
def test_rewards_belong_to_the_step_that_earns_them(archive, dtype, how, exact):
    right, late = [[0.75, -0.0], [-0.0, 0.5]], [[0.5, 0], [0, 0.25]]
    arrays = CHAIN | {"q": np.array([right, late])[..., None]}
    arrays = {name: np.array(a, dtype=dtype, order="F") for name, a in arrays.items()}
    problem = ov.load(archive(how, **arrays), exact=exact)
    analysis = ov.analyze(problem)
    assert (list(analysis.valid), analysis.best_valid_value) == ([0], 0.75)
    assert not np.signbit(np.array(problem.table.q, dtype=float)).any()


@pytest.mark.filterwarnings("ignore:.*renormalised")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("rows", [np.full((10, 10), 0.1), RNG.dirichlet(np.ones(100), 100)])
def test_rows_that_are_off_by_rounding_are_accepted(optimum, archive, rows, dtype):
    pay = np.linspace(0, 0.5, len(rows))
    moves = rows.astype(dtype)
    path = archive(start=moves[0], transition=moves[:, None], reward=pay[:, None])
    assert optimum(path, horizon=2) == pytest.approx(rows[0] @ pay + rows[0] @ rows @ pay, abs=1e-6)


def test_single_precision_tenths_neither_break_the_bound_nor_validity(archive):
    q = np.linspace(1, 0.1, 10, dtype=np.float32).reshape(1, 10, 1, 1)
    path = archive(start=[1], transition=[[[1]]], reward=np.float32([[0.1]]), q=q)
    with warnings.catch_warnings(action="error"):
        problem = ov.load(path)
    assert (problem.units.scale, problem.units.offset) == (1, 0)
    assert list(ov.analyze(problem).valid) == [0]
    assert ov.load(path, exact=True).optimal_value == 1


@pytest.mark.filterwarnings("ignore:q has single precision")
@pytest.mark.parametrize(("dtype", "order"), [("f8", "C"), (">f8", "F"), ("f4", "C")])
def test_a_large_q_is_not_copied(archive, monkeypatch, dtype, order):
    monkeypatch.setattr("olive_verified.formats.npz._WIDENED", 1000)
    q = np.array(np.random.default_rng(1).random((50_000, 4, 3, 2)), dtype=dtype, order=order)
    q[0, :, 0, 0] = 1 + 1e-12, -1e-12, -0.0, 1
    path = archive(start=START, transition=MOVES[0], reward=np.full((3, 2), 0.125), q=q)
    tracemalloc.start()
    problem = ov.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * q.nbytes
    assert np.array_equal(np.stack(problem.table.q, axis=1), q.clip(0, 1))


@pytest.mark.filterwarnings("ignore:q has single precision")
def test_a_q_kept_in_single_precision_gives_the_results_of_a_widened_one(archive, monkeypatch):
    q = np.random.default_rng(2).random((30, 4, 3, 2), dtype=np.float32)
    path = archive(start=START, transition=MOVES[0], reward=np.abs(PAY[0]) / 16, q=q)
    widened = ov.analyze(ov.load(path), matrices=True)
    monkeypatch.setattr("olive_verified.formats.npz._WIDENED", 0)
    kept = ov.analyze(ov.load(path), matrices=True)
    assert kept.ranks == widened.ranks
    assert np.array(kept.errors) == pytest.approx(np.array(widened.errors), abs=1e-12)


def test_a_rounded_q_and_mapped_rewards_are_flagged(archive):
    q = np.random.default_rng(1).random((2, 2, 2, 1))
    with pytest.warns(ov.OliveWarning, match="single precision"):
        ov.load(archive(**CHAIN, q=q.astype(np.float32)))
    with pytest.warns(ov.OliveWarning, match="mapped units"):
        ov.load(archive(**CHAIN | {"reward": [[3], [5]]}, q=q))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("an array was unpickled",)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            {"transition": [[[0.4, 0.7]], [[0, 1]]]},
            "transition[0, 0]: the probabilities sum to 1.1",
        ),
        ({"transition": [[[0, 1]], [[np.nan, 1]]]}, "transition[1, 0, 0]"),
        ({"transition": np.eye(2)[None]}, "It needs [S,K,S], with H = 2, S = 2"),
        ({"transition": np.ones((2, 2, 1, 2))}, "name it transition_by_level"),
        ({"reward": [[1e308], [0]]}, "limit"),
        ({"reward": None}, "neither of 'reward'"),
        ({"reward_by_level": np.zeros((2, 2, 1))}, "both of 'reward'"),
        ({"start": None}, "'start' is missing"),
        ({"start": np.array([Trap(), 0])}, "never unpickled"),
        ({"start": ["1", "0"]}, "real numbers"),
        ({"start": [1j, 0]}, "real numbers"),
        ({"Q": np.zeros((1, 2, 2, 1))}, "unknown array 'Q'"),
        ({"q": np.zeros((1, 3, 2, 1))}, "the source has 3 levels"),
        ({"q": np.zeros((1, 2, 1, 2))}, "It needs [N,H,S,K]"),
        ({"q": np.zeros((0, 2, 2, 1))}, "at least 1"),
        ({"q": np.full((1, 2, 2, 1), 1.5)}, "1.5 is outside [0, 1]"),
        ({"q": np.full((1, 2, 2, 1), np.nan)}, "nan"),
    ],
)
def test_a_faulty_archive_is_refused(cli, archive, change, expected):
    result = cli("analyze", archive(**CHAIN | change), "--horizon", 2)
    assert (result.status, expected in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((10**9, 2, 2, 1), "beyond the limit"), ((10**6, 2, 2, 1), "do not fit")],
)
def test_a_header_that_claims_too_much_is_refused(archive, shape, expected):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    path = archive(**CHAIN)
    with zipfile.ZipFile(path, "a") as file:
        file.writestr("q.npy", header.getvalue())
    with pytest.raises(ov.InputError, match=expected):
        ov.load(path)


def test_an_archive_that_unpacks_too_far_is_not_unpacked(archive, monkeypatch):
    path = archive(np.savez_compressed, **CHAIN, q=np.zeros((10**5, 2, 2, 1)))
    assert len(ov.load(path).table) == 10**5
    monkeypatch.setattr("olive_verified.formats.npz._ANY_EXPANSION", 10**6)
    monkeypatch.setattr("numpy.lib.format.read_array", None)
    with pytest.raises(ov.InputError, match="would unpack to 3,200,"):
        ov.load(path)


def test_other_files_are_not_archives(archive, write, tmp_path):
    for path in (write(archive(**CHAIN).read_bytes()[:-40], "cut.npz"), write("text", "text.npz")):
        with pytest.raises(ov.InputError, match="damaged"):
            ov.load(path, horizon=2)
    with pytest.raises(ov.InputError, match="cannot be read"):
        ov.load(tmp_path / "absent.npz", horizon=2)


def object_array(matrices):
    array = np.empty(len(matrices), dtype=object)
    array[:] = [sparse.csr_matrix(matrix) for matrix in matrices]
    return array


STACKS = [
    np.asarray,
    np.ndarray.tolist,
    object_array,
    lambda matrices: tuple(sparse.coo_array(matrix) for matrix in matrices),
    lambda matrices: [sparse.dok_matrix(matrices[0]), matrices[1]],
]


@pytest.mark.parametrize("stack", STACKS)
def test_every_layout_of_pymdptoolbox(optimum, stack):
    moves, pay = MOVES[0], PAY[0]
    for given, meant in [
        (pay[:, 0, 0], pay[:, :1, :1]),
        (pay[:, 0, 0].tolist(), pay[:, :1, :1]),
        (pay[:, :, 0], pay[:, :, :1]),
        (sparse.csr_matrix(pay[:, :, 0]), pay[:, :, :1]),
        (stack(pay.swapaxes(0, 1)), pay),
    ]:
        options = {"horizon": 4, "start": START, "discount": 0.9}
        problem = from_mdptoolbox(stack(moves.swapaxes(0, 1)), given, **options)
        assert optimum(problem) == pytest.approx(induction([moves] * 4, [meant] * 4, discount=0.9))


@pytest.mark.parametrize(("start", "expected"), [(None, Fraction(9, 2)), (0, 3), (1, 6)])
def test_a_sparse_next_state_listed_twice_adds_up(optimum, start, expected):
    moves = sparse.coo_array(([1 / 3, 1 / 3, 1 / 3, 1], ([0, 0, 0, 1], [1, 1, 0, 1])))
    problem = from_mdptoolbox([moves], [[[1, 4], [0, 6]]], horizon=1, start=start, exact=True)
    assert optimum(problem) == expected


@pytest.mark.parametrize(
    ("moves", "pay", "expected"),
    [
        ([[[1, 0], [0.4, 0.7]]], [0, 0], r"transitions\[0\]\[1\].*sum to 1\.1"),
        ([sparse.csr_array((2, 2))], [0, 0], "sum to 0"),
        (MOVES[0], [0, 0, 0], r"layout is \[action\]"),
        (np.eye(2), [0, 0], "not a list of matrices"),
        ([], [], "not a list of matrices"),
        ([np.eye(2)], [0, 0, 0], "reward: its shape"),
        ([np.eye(2)], [np.eye(2)] * 2, "2 matrices"),
        ([np.eye(2)], [sparse.csr_array([[np.inf, 0], [0, 0]])], "not finite"),
    ],
)
def test_faulty_toolbox_arrays_are_refused(moves, pay, expected):
    with pytest.raises(ov.InputError, match=expected):
        from_mdptoolbox(moves, pay, horizon=2)


@pytest.mark.filterwarnings("error")
def test_as_many_functions_as_levels_get_a_warning_whose_advice_works(archive, tmp_path):
    q = np.arange(8).reshape(2, 2, 2, 1) / 8
    with pytest.warns(ov.OliveWarning, match=r"read as \[function, level\].*`convert`"):
        problem = ov.load(archive(**CHAIN, q=q))
    ov.save(problem, tmp_path / "x.json")
    assert ov.load(tmp_path / "x.json").functions.q[1][0].tolist() == [[0.25], [0.375]]
    assert len(ov.load(archive(**CHAIN, q=q[[0, 1, 1]])).functions) == 3
