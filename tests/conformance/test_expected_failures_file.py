import pytest

from olive_verified.conformance.expected import read_expected_failures
from olive_verified.errors import InputError

HEAD = '{"format": "olive.expected-failures/1",\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": "olive.expected-failures/2", "owners": {}}', "is newer than"),
        (HEAD + '// Mine.\n"cases": {}}', "line 2, column 1: .*That line is '// Mine.'"),
        (HEAD + '"cases": {"a": "b",\n}}', "no comma before a closing bracket"),
    ],
)
def test_a_refusal_names_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_expected_failures(write(text))
