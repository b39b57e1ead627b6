import pytest

from olive_verified.conformance.parts import PartFailure


@pytest.fixture
def fails(tmp_path):
    """Run a check that must fail, and give the failure."""

    def failure_of(check, *arguments, **options):
        with pytest.raises(PartFailure) as caught:
            check(*arguments, directory=tmp_path, **options)
        return caught.value

    return failure_of
