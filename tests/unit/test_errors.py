import errno

import pytest

from cuda_matrix.model.errors import InfrastructureError, one_cell
from cuda_matrix.support.secrets import hide_credentials


@pytest.mark.parametrize(
    ("error", "cause", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "disk", "No space left"),
        (KeyError("odd"), "unknown", "cuda-matrix itself failed at test_errors.py"),
    ],
)
def test_any_error_in_one_cell_becomes_that_cell_s_result(error, cause, words):
    with pytest.raises(InfrastructureError) as trouble, one_cell():
        raise error
    assert (trouble.value.cause, words in trouble.value.reason) == (cause, True)


@pytest.mark.parametrize(
    "url",
    [
        "https://me:s3cret@example.org/simple",
        "https://me:p@s3cret@example.org/simple",
        "https://example.org/t/s3cret/simple",
        "https://example.org/simple?token=s3cret",
    ],
)
def test_credentials_are_hidden(url):
    assert hide_credentials(f"see {url} now") == "see https://example.org/simple now"


@pytest.mark.parametrize("reason", ["It failed: no such host", "It failed: no such host."])
def test_the_advice_is_a_sentence_of_its_own(reason):
    assert (
        InfrastructureError("network", reason, "Retry.").in_full
        == "It failed: no such host. Retry."
    )
