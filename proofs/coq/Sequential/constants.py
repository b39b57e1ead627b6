"""The radius and the thresholds that the sequential algorithm evaluates."""

from olive_verified.schedules import sequential

from ...coq_text import COQ, constants_file, letters


def text():
    delta, stream, share, log_many, n, risk, variance, reach, rate, weight = letters(
        "delta stream share log_many n risk variance reach l weight"
    )
    epsilon, horizon, kappa, cut, rank, zeta, least, patience = letters(
        "epsilon H kappa j M zeta least patience"
    )
    definitions = {
        "stream_share": sequential.stream_share(delta, stream),
        "log_risk": sequential.log_risk(share, log_many, COQ),
        "rate": sequential.rate(n, risk, COQ),
        "stretch": sequential.stretch(rate),
        "radius": sequential.radius(variance, reach, rate, COQ),
        "residual_reach": sequential.residual_reach(weight),
        "least_error": sequential.least_error(epsilon, horizon),
        "cut_width": sequential.cut_width(kappa, cut, patience, COQ),
        "cuts_per_level": sequential.cuts_per_level(rank, zeta, least, patience, COQ),
    }
    return constants_file(definitions)
