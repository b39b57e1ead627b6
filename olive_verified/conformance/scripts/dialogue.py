"""One scenario being played by a script. Each batch goes to the referee once it is complete."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NoReturn

from olive_verified.conformance.cases.case import Playthrough, Position, Scenario
from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.messages import Message, integer, malformed, quoted
from olive_verified.conformance.randomness import ActionTests, SeedTest
from olive_verified.conformance.referee import BATCHES, Referee
from olive_verified.conformance.rules import Broken, broken
from olive_verified.conformance.scripts.batches import (
    MAX_UNUSED_RESETS,
    EvaluationBatch,
    ExplorationBatch,
    FirstBatch,
    NotPermitted,
    PlayedEpisode,
)

_MISCOUNTED = "batches are told apart by counting episodes, so check the size of the one before"


class ScriptDialogue(Dialogue):
    """A dialogue of `reset`, `step` and `return`. Each raises `Broken` at a wrong step."""

    referee: Referee

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        assert scenario.episodes is not None
        self.task = {**scenario.opening, "op": "olive"}
        self.referee = Referee(self.task)
        self._provider = scenario.episodes()
        self._action_tests, self._seed_test = ActionTests(self.referee.functions), SeedTest()
        self._current: FirstBatch | EvaluationBatch | ExplorationBatch = FirstBatch(self.referee)
        self._playing: tuple[PlayedEpisode, Playthrough] | None = None
        self._unused_resets = 0
        self._alike: list[int] = []
        """Permitted functions that the last evaluation could not tell apart. They are equal."""

    def answer(self, message: object) -> Message | None:
        """See `Dialogue`."""
        fields = message if isinstance(message, Mapping) else {}
        if fields.get("op") == "reset":
            return {"op": "observation", "x": self.reset(fields.get("seed"))}
        if fields.get("op") == "step":
            x, r, terminated = self.step(fields.get("action"))
            return {"op": "observation", "x": x, "r": r, "terminated": terminated}
        if fields.get("op") != "return":
            permitted = 'an object whose "op" is "reset", "step" or "return"'
            raise malformed(f"the message {quoted(message)}", permitted)
        self._return(fields)
        return None

    def reset(self, seed: object) -> int:
        """The first context of a new episode."""
        try:
            self._end_episode()
            if seed is not None:
                self._seed_test.observe(_index(seed, "seed", float("inf")))
        except Broken as error:
            self._fail(error)
        if self._playing is None:
            batch, stage = self._current, self.referee.stage
            t = len(self.referee.rounds) - (stage == "decide")
            play = self._provider(Position(stage, t, batch.count, batch.function, batch.level))
            self._playing = PlayedEpisode([next(play)[0]]), play
        return self._playing[0].x[0]

    def step(self, action: object) -> tuple[int, float, bool]:
        """The next context, the reward, and whether this was step H."""
        functions = self.referee.functions
        try:
            if self._playing is None or len(self._playing[0].a) == functions.horizon:
                raise malformed("it called step with no episode under way", "a reset")
            (episode, play), a = self._playing, _index(action, "action", functions.actions)
            self._current.act(len(episode.a), episode.x[-1], a)
        except (Broken, NotPermitted) as error:
            self._fail(error)
        x, r = play.send(a)
        episode.a.append(a)
        episode.r.append(r)
        if not (terminated := len(episode.a) == functions.horizon):
            episode.x.append(x)
        return x, r, terminated

    def _end_episode(self) -> None:
        """Count the episode under way. One with no step is offered again, except on line 1."""
        if self._playing is None:
            return
        episode, referee = self._playing[0], self.referee
        if episode.a or referee.stage == "start":
            self._playing, self._unused_resets = None, 0
            self._current.add(episode)
            if self._current.complete:
                self._submit()
                self._begin_next_batch()
            return
        self._unused_resets += 1
        if self._unused_resets > MAX_UNUSED_RESETS:
            found = f"it called reset {self._unused_resets + 1} times with no step between"
            if not referee.rounds and not self._current.count:
                n_est = referee.sizes["n_est"]
                raise broken("first-batch", found, f"a step, after n_est = {n_est} first contexts")
            raise broken(BATCHES[referee.stage][1], found, "a step in each episode")

    def _submit(self) -> None:
        request = {"op": "collect", **vars(self._current.request())}
        reply = {"op": "episodes", "episodes": self._current.entries()}
        violation = self.referee.request(request) or self.referee.reply(reply)
        assert violation is None
        self.heard.append(request)
        self.replies.append(reply)

    def _begin_next_batch(self) -> None:
        self._alike = self._current.candidates if isinstance(self._current, EvaluationBatch) else []
        if self.referee.stage == "choose":
            self._current = EvaluationBatch(self.referee)
        else:
            self._current = ExplorationBatch(self.referee, self._action_tests)

    def _return(self, message: Mapping[str, Any]) -> None:
        if self._playing and (self._playing[0].a or self.referee.stage == "start"):
            try:
                self._end_episode()
            except Broken as error:
                self._fail(error)
        if count := self._current.count:
            (name, rule), size = BATCHES[self.referee.stage], self.referee.batch_size
            found = f"it returned after {count} of the {name} = {size} episodes of a batch"
            self.heard.clear()
            raise Broken(
                self.referee.end(broken(rule, found, "a whole batch", _MISCOUNTED).violation)
            )
        self.heard.append(message)
        if integer(message.get("function")) in self._alike:
            message = {"op": "return", "function": self._alike[0]}
        if violation := self.referee.request(message):
            raise Broken(violation)

    def _fail(self, error: Broken | NotPermitted) -> NoReturn:
        """End the run, and say in which episode."""
        count, stage = self._current.count, self.referee.stage
        place = f"in episode {count + 1} of {self._current.name},"
        hints = []
        if isinstance(error, Broken):
            self.heard.clear()  # No request for a batch stands for this fault.
            found = f"{place} {error.violation.found}"
            violation = self.referee.end(replace(error.violation, found=found))
            hints.append(violation.hint)
        else:
            request = {"op": "collect", "episodes": self.referee.batch_size, **error.request}
            self.heard.append(request)
            one = {key: min(v) if isinstance(v, frozenset) else v for key, v in request.items()}
            refused = self.referee.request(one, seen=f"{place} {error.seen}")
            assert refused is not None
            violation = refused
            hints.append(error.hint)
        if stage != "start" and count == 0 and violation.rule not in ("protocol", "fresh-episodes"):
            hints.append(_MISCOUNTED)
        raise Broken(replace(violation, hint="; ".join(filter(None, hints)))) from None


def _index(value: Any, name: str, size: float) -> int:
    """An action or a seed, as any kind of integer."""
    try:
        index: int | None = operator.index(value)
    except TypeError:
        index = integer(value)
    if index is None or not 0 <= index < size:
        top = f" to {size - 1}" if size < float("inf") else ""
        given = quoted(value if index is None else index)
        raise malformed(f"it gave the {name} {given}", f"a whole number from 0{top}")
    return index
