// An OLIVE that plays its own episodes, through the messages reset and step. For Node 18 or later.
// Try it: olive-verified check -- node script.js
//
// The algorithm is a generator: it yields each message, and is resumed with the observation.

function* olive({ q, epsilon, phi, n_est, n_eval, n }) {
  const horizon = q[0].length;
  const actions = q[0][0][0].length;
  const value = (f, h, x) => (h < horizon ? Math.max(...q[f][h][x]) : 0);
  const greedy = (f, h, x) => q[f][h][x].indexOf(value(f, h, x));
  const residual = (f, h, { x, r, next }) => value(f, h, x) - r - value(f, h + 1, next);
  const mean = (items, term) => items.reduce((sum, item) => sum + term(item), 0) / items.length;

  // Episodes that follow f. With a uniform level, each ends there: nothing later is read.
  function* collect(episodes, f, uniformLevel) {
    const batch = [];
    while (batch.length < episodes) {
      const steps = [];
      let { x } = yield { op: "reset" };
      for (let h = 0; h <= (uniformLevel ?? horizon - 1); h++) {
        const a = h === uniformLevel ? Math.floor(Math.random() * actions) : greedy(f, h, x);
        const { x: next, r } = yield { op: "step", action: a };
        steps.push({ x, a, r, next });
        x = next;
      }
      batch.push(steps);
    }
    return batch;
  }

  const starts = [];
  while (starts.length < n_est) starts.push((yield { op: "reset" }).x);
  const promise = q.map((_, f) => mean(starts, (x) => value(f, 0, x)));
  let queue = q.map((_, f) => f).sort((f, g) => promise[g] - promise[f]);

  while (queue.length > 0) {
    const leader = queue[0];
    const trial = yield* collect(n_eval, leader);
    const errors = q[0].map((_, h) => mean(trial, (steps) => residual(leader, h, steps[h])));
    if (errors.reduce((sum, error) => sum + error) <= (5 * epsilon) / 8) return leader;

    const h = errors.indexOf(Math.max(...errors));
    const probe = (yield* collect(n, leader, h)).map((steps) => steps[h]);
    const weighted = (f) => (s) => (s.a === greedy(f, h, s.x) ? actions * residual(f, h, s) : 0);
    queue = queue.filter((f) => Math.abs(mean(probe, weighted(f))) <= phi);
  }
  return null;
}

let run;
function answer(message) {
  if (message.op === "hello") {
    return { op: "hello", name: "tutorial script (JavaScript)", supports: ["script"] };
  }
  if (message.op === "script") run = olive(message);
  const { done, value } = run.next(message);
  return done ? { op: "return", function: value } : value;
}

import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    console.log(JSON.stringify(answer(JSON.parse(line))));
  });
});
