"""OLIVE as one would write it for a Gymnasium environment, with no adapter around it.

Try it: python3 script.py
"""

import numpy as np


def olive(env, task):
    """Algorithm 1. The comments give its lines."""
    q = np.array(task["q"])  # q[function, level, context, action]
    N, H, _, K = q.shape
    policy, value = q.argmax(axis=3), q.max(axis=3)
    rng = np.random.default_rng(0)

    def collect(episodes, f, uniform_level=None):
        played = []
        for _ in range(episodes):
            x, _ = env.reset()
            for h in range(H):
                a = rng.integers(K) if h == uniform_level else policy[f, h, x]
                following, r, _, _, _ = env.step(a)
                played.append((x, a, r))
                x = following
        x, a, r = np.reshape(played, (episodes, H, 3)).T  # Each is indexed [level, episode].
        return x.astype(int), a.astype(int), r

    def residuals(f, h, x, r):
        following = value[f, h + 1, x[h + 1]] if h + 1 < H else 0
        return value[f, h, x[h]] - r[h] - following

    def estimate(f, h, x, a, r):
        return np.mean(K * (a[h] == policy[f, h, x[h]]) * residuals(f, h, x, r))

    starts = [env.reset()[0] for _ in range(task["n_est"])]  # 1
    prediction = value[:, 0, starts].mean(axis=1)  # 2
    survivors = list(range(N))  # 3
    while survivors:  # 4
        chosen = max(survivors, key=lambda f: prediction[f])  # 5
        x, _, r = collect(task["n_eval"], chosen)  # 6
        errors = [residuals(chosen, h, x, r).mean() for h in range(H)]  # 7
        if sum(errors) <= 5 * task["epsilon"] / 8:  # 8
            return chosen  # 9
        level = np.argmax(errors)  # 11: the largest always qualifies
        batch = collect(task["n"], chosen, level)  # 12
        survivors = [f for f in survivors if abs(estimate(f, level, *batch)) <= task["phi"]]  # 14
    return None


if __name__ == "__main__":
    from olive_verified.conformance import check_script

    report = check_script(olive, max_failures=1)
    for failure in report.failures:
        print(f"FAILED {failure.case}\n{failure.message}")
    print(f"{len(report.having('passed'))} cases passed. Verdict: {report.verdict}")
    raise SystemExit(report.verdict != "passed")
