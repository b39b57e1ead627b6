"""The logarithm of Fact 3's ratio of volumes."""

from olive_verified import todd

from ...coq_text import COQ, constants_file, letters


def text():
    dim, beta = letters("d beta")
    definitions = {
        "todd_log_ratio": todd.log_volume_ratio(dim, beta, COQ),
        "todd_log_ratio_1": todd.log_volume_ratio(1, beta, COQ),
    }
    return constants_file(definitions)
