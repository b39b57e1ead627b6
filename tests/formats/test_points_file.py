from fractions import Fraction

import pytest

from olive_verified.errors import InputError, OliveWarning
from olive_verified.formats.points import read_points

POINTS = [(Fraction(3, 2), -2), (Fraction(1, 4), 1000)]


@pytest.fixture
def read(tmp_path):
    def call(text, encoding="utf-8"):
        path = tmp_path / "points.csv"
        path.write_bytes(text.encode(encoding))
        return read_points(path)

    return call


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n0.25,1000",
        "x,y\r\n1.5, -2\r\n\r\n,\r\n.25, +1e3,\r\n",
        "x1;x2\n1,5;-2\n0,25;1.000\n",
        "sep=;\n1,5;-2\n0,25;1 000\n",
        "1,5\t-2\n0,25\t1000\n",
        "1.5,\t-2\n0.25,\t1000\n",
        '"x, cm","y\ncm"\n"1,5","-2"\n"0,25","1000"\n',
        '1.5,-2\n0.25,"1,000"\n',
        "3/2,−2\n1 / 4,１０００\n",
        ",0,1\n0,1.5,-2\n1,0.25,1000\n",
        "\tx\ty\n1\t1.5\t-2\n2\t0.25\t1000\n",
        "Unnamed: 0,x,y\n0,1.5,-2\n1,0.25,1000\n",
        '"x" "y"\n"1" 1.5 -2\n"2" 0.25 1000\n',
        "# x y\n1.500e+00  -2.000e+00\n2.500e-01   1.000e+03\n",
        "My points; two of them\n\nx,y\n1.5,-2\nx,y\n0.25,1000\n",
        "x[0],dim 2 (cm)\n1.5,-2\n0.25,1000\n",
        ",1.5,-2\n,0.25,1000\n",
        "x y\n1,5 -2\n0,25  1000\n",
    ],
)
def test_spellings(read, text):
    assert read(text) == POINTS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(read, encoding):
    assert read("größe,höhe\n1.5,-2\n0.25,1000\n", encoding) == POINTS


@pytest.mark.parametrize(
    "text",
    [
        ",x,y\n7,1.5,-2\n3,.25,1e3",
        "id,x,y\n1,1.5,-2\n2,.25,1e3",
        "a,1.5,-2\nb,.25,1e3",
        "x,y,note\n1.5,-2,ok\n.25,1e3,odd",
    ],
)
def test_labels_are_left_out_with_a_warning(read, text):
    with pytest.warns(OliveWarning, match="label"):
        assert read(text) == POINTS


@pytest.mark.parametrize(
    ("skipped", "named"),
    [
        ("10 cm,0 cm", "line 1 "),
        ("sqrt(50),sqrt(50)\n2*4,-2*4", "line 1 .* lines 2\\."),
        ("root2,root2", "line 1 "),
        ("½,¾", "line 1 "),
        ("2 points\nx,y", "line 1 "),
        ("x,y\n#3,4", "line 2 "),
        ("x,y\n#### 50", "line 2 "),
        ("x,y\n########", "line 2 "),
    ],
)
def test_a_skipped_row_that_may_be_a_point_is_named(read, skipped, named):
    with pytest.warns(OliveWarning, match=named):
        assert read(f"{skipped}\n1.5,-2\n0.25,1000") == POINTS


def test_a_column_that_may_count_the_rows_is_kept_with_a_warning(read):
    with pytest.warns(OliveWarning, match="numbers the rows"):
        assert read("0,5\n1,3\n2,8\n3,1\n")[3] == (3, 1)


@pytest.mark.filterwarnings("error")
def test_a_point_beside_an_empty_column_is_no_header_of_pandas(read):
    assert read(",0,1\n,1,0\n") == [(0, 1), (1, 0)]


def test_spaces_that_may_group_thousands_separate_with_a_warning(read):
    with pytest.warns(OliveWarning, match="commas are read as decimal marks"):
        assert read("100,5 200,5\n150,25 300\n") == [(100.5, 200.5), (150.25, 300)]
    assert read("x,y\n1 200,3\n4 500,6\n") == [(1200, 3), (4500, 6)]
    assert read("1 000,2\n1 500,7\n") == [(1000, 2), (1500, 7)]  # Nobody writes 000,2 for 0.2.


@pytest.mark.parametrize(
    ("text", "first"),
    [('"1,5"\n"3,4"', 1.5), ("x,y;;\n1,5;;\n3,4;;", 1.5), ("1 200;\n3 400;", 1200)],
)
def test_a_whole_row_in_one_cell_gets_a_warning(read, text, first):
    with pytest.warns(OliveWarning, match="is read as one number"):
        assert read(text)[0] == (first,)


def test_a_first_row_of_numbers_is_a_point(read):
    assert read("0,1\n1,0\n") == [(0, 1), (1, 0)]
    assert read("2\n-3\n") == [(2,), (-3,)]
    with pytest.warns(OliveWarning, match="numbers the columns"):
        assert read("0,1\n0.5,0.5\n")[0] == (0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("x,y\n", "no numbers"),
        ("1,2\n\n3\n", "line 3: has 1 values, but line 1 has 2"),
        ("x,y,z\n1,2\n", "header on line 1 has 3"),
        ("x\n1,5\n2,25\n", "commas mark decimals"),
        ("1,abc\n2,3\n", "line 1, column 2: 'abc'"),
        ("nan,inf\n2,3\n", "line 1, column 1: 'nan'"),
        ("#N/A,1\n2,3\n", "line 1, column 1"),
        ("x,y\n1,0\n########,50\n", "line 3, column 1: '########'"),
        ("####;####\n1;0\n", "line 1, column 1"),
        ("$1,2\n$3,4\n", "line 1, column 1"),
        ("1,,2\n3,4,5\n", "line 1, column 2: is empty"),
        ("1,2\nx,y\n", "line 2, column 1"),
        ("1/0,2\n", "divides by zero"),
        ("1e999999999,2\n", "exponent"),
        ("1,5;2.5\n", "another decimal mark"),
        ('"1,234",2\n', "decimals or thousands"),
        pytest.param("1,2\n" * 700_000, "600,000 cells", id="too-many"),
        pytest.param('1,2\n"' + "3" * 200_000, "line 2: is not CSV", id="open-quote"),
    ],
)
def test_faults_are_placed(read, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert "points.csv" in caught.value.place


@pytest.mark.parametrize("first", ["USD 5,USD 6", "sqrt 2,sqrt 3", "O.5,l"])
def test_digits_that_number_no_column_make_no_ordinary_header(write, first):
    with pytest.warns(OliveWarning, match="line 1"):
        assert len(read_points(write(f"{first}\n1,0\n0,1\n", "points.csv"))) == 2
