"""From the protocol's whole episodes to the reference's steps."""

from collections.abc import Sequence

import numpy as np

from olive_verified.conformance.messages import Message
from olive_verified.sampling.batch import Steps


def steps_of(episodes: Sequence[Message]) -> list[Steps]:
    """The protocol's episodes as a batch for the reference."""
    count = np.array([episode["count"] for episode in episodes])
    size = sum(episode["count"] for episode in episodes)
    x, a = (np.array([episode[key] for episode in episodes], dtype=np.intp) for key in "xa")
    r = np.array([episode["r"] for episode in episodes], dtype=float)
    horizon = x.shape[1]
    return [
        Steps(h, x[:, h], a[:, h], r[:, h], x[:, h + 1] if h + 1 < horizon else None, count, size)
        for h in range(horizon)
    ]
