"""OLIVE and OLIVER behind the adapter protocol, with the standard library alone.

Try it: olive-verified check -- python3 adapter.py
"""

import json
import sys
from math import ceil, log, sqrt


def params(sizes):
    """Theorem 1."""
    H, K, M, N = (sizes[key] for key in ("horizon", "actions", "rank", "functions"))
    epsilon, delta = sizes["epsilon"], sizes["delta"]
    inner = log(6 * H * sqrt(M) * sizes["zeta"] / epsilon)
    return {
        "phi": epsilon / (12 * H * sqrt(M)),
        "n_est": ceil(32 / epsilon**2 * log(6 * N / delta)),
        "n_eval": ceil(288 * H**2 / epsilon**2 * log(12 * H**2 * M * inner / delta)),
        "n": ceil(4608 * H**2 * M * K / epsilon**2 * log(12 * N * H * M * inner / delta)),
    }


def olive(task, collect):
    """Algorithm 3, which is Algorithm 1 when theta = eta = 0. Comments give Algorithm 1's lines."""
    q = task["q"]  # q[function][level][context][action]
    H, K = len(q[0]), len(q[0][0][0])
    theta, eta = task.get("theta", 0), task.get("eta", 0)
    epsilon = task["epsilon"] + 2 * H * (3 * sqrt(task.get("rank", 1)) * (theta + eta) + eta)

    def value(f, h, episode):
        return max(q[f][h][episode["x"][h]]) if h < H else 0

    def residual(f, h, episode):
        return value(f, h, episode) - episode["r"][h] - value(f, h + 1, episode)

    def weighted_residual(f, h, episode):
        greedy = q[f][h][episode["x"][h]][episode["a"][h]] == value(f, h, episode)
        return K * residual(f, h, episode) if greedy else 0

    def mean(term, f, h, batch):
        return sum(e["count"] * term(f, h, e) for e in batch) / sum(e["count"] for e in batch)

    batch = collect(task["n_est"], None, None)  # 1
    prediction = [mean(value, f, 0, batch) for f in range(len(q))]  # 2
    survivors = list(range(len(q)))  # 3
    while survivors:  # 4
        chosen = max(survivors, key=lambda f: prediction[f])  # 5
        batch = collect(task["n_eval"], chosen, None)  # 6
        errors = [mean(residual, chosen, h, batch) for h in range(H)]  # 7
        if sum(errors) <= 5 * epsilon / 8:  # 8
            return chosen  # 9
        level = errors.index(max(errors))  # 11: the largest always qualifies
        batch = collect(task["n"], chosen, level)  # 12
        estimate = {f: mean(weighted_residual, f, level, batch) for f in survivors}  # 13
        survivors = [f for f in survivors if abs(estimate[f]) <= task["phi"] + theta]  # 14
    return None


def send(**message):
    print(json.dumps(message), flush=True)


def collect_from_checker(episodes, function, uniform_level):
    send(op="collect", episodes=episodes, function=function, uniform_level=uniform_level)
    return json.loads(sys.stdin.readline())["episodes"]


def main():
    while line := sys.stdin.readline():
        message = json.loads(line)
        if message["op"] == "hello":
            send(op="hello", name="tutorial (Python)", supports=["params", "olive", "oliver"])
        elif message["op"] == "params":
            send(op="params", **params(message))
        else:
            send(op="return", function=olive(message, collect_from_checker))


if __name__ == "__main__":
    main()
