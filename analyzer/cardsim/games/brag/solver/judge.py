"""What a perfect opponent takes from any strategy.

The strategy plays every hand down every line of betting that an opponent could choose, with its chance and
memory just as they would be in a real deal. Counting where it goes gives its ranges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import call
from cardsim.compiler.primitives.rng import Ints, stream_key, word
from cardsim.engine.playing.answers import BoundAnswer
from cardsim.games.brag.game import BET, FIRST_STAKE, BragRules, Terms, Turn, may_see, see_cost
from cardsim.games.brag.hands import class_of, percentile_of
from cardsim.games.brag.solver.response import Opponent, Progress, Response, part_of
from cardsim.games.brag.solver.showdown import Field
from cardsim.games.brag.solver.tree import ROOT, Tree
from cardsim.model.cards import Cards
from cardsim.model.estimate import Estimate
from cardsim.model.player import Player
from cardsim.model.strategy import CHANCE, MEMORY, SEAT

# A strategy that uses chance plays each hand this often for the opponent to learn from, and as often again,
# in batches, for the opponent to be scored on.
PLAYS = 80
PLAYS_IF_SLOW = 8
BATCHES = 8
STEPS_A_CALL = 20_000_000


class Probe(NamedTuple):
    """A strategy in a seat, and the count of where it goes."""

    terms: Terms
    seat: int
    code: int
    data: int
    key: int
    plays: int
    states: Ints  # [its turns so far, word]: its chance and memory
    addresses: Ints  # of those states
    bets: Ints
    lines: NDArray[np.bool_]  # the nodes that the opponent may go to
    rows: Ints  # [node]: for each of the strategy's own moves, its row of `counts`
    counts: NDArray[np.uint8]  # [row, hand]
    at_hand: Ints  # the hand being played, in case the strategy fails


class Verdict(NamedTuple):
    """What a perfect opponent takes a deal. If the strategy uses chance, that is an estimate from below."""

    taken: Estimate
    ceiling: float  # what it takes on the plays that it learnt from, which errs on the high side


def _ask(tree: Tree, probe: Probe, node: int, cards: int, strength: int) -> int:
    terms, taken = probe.terms, tree.depth[node]
    stake, circuit = FIRST_STAKE if node == ROOT else tree.move[node], taken // 2
    for index in range(probe.states.shape[1]):
        probe.states[circuit + 1, index] = probe.states[circuit, index]
    turn = Turn(
        cards=Cards(cards),
        hand_class=class_of(strength),  # type: ignore[arg-type]
        percentile=percentile_of(strength),
        seat=probe.seat,
        players=2,
        still_in=2,
        pool=tree.paid[node, 0] + tree.paid[node, 1],
        paid=tree.paid[node, probe.seat],
        stake=stake,
        max_stake=terms.max_stake,
        may_see=may_see(terms, taken),
        see_cost=see_cost(terms, stake),
        circuit=circuit,
        circuits=terms.circuits,
        bets=probe.bets[:taken],
        blind=False,
        blind_seats=0,
        price=1,
    )
    return call(probe.code, turn, probe.addresses[circuit + 1], probe.data)


def _play_every_line(tree: Tree, hands: Field, probe: Probe, hand: int) -> None:
    node = ROOT
    while node < len(tree.end):
        taken = tree.depth[node]
        if node != ROOT:
            ours = taken % 2 != probe.seat
            if ours and probe.bets[taken - 1] == tree.move[node]:
                probe.counts[probe.rows[node], hand] += 1
            elif not ours and probe.lines[node]:
                probe.bets[taken - 1] = tree.move[node]
            else:
                node = tree.end[node]
                continue
        if tree.actor[node] == probe.seat:
            probe.bets[taken] = _ask(tree, probe, node, hands.cards[hand], hands.strengths[hand])
        node += 1


@kernel
def _play_hands(tree: Tree, hands: Field, probe: Probe, start: int, stop: int) -> None:
    for hand in range(start, stop):
        probe.at_hand[0] = hand
        for play in range(probe.plays):
            probe.states[0, CHANCE] = word(probe.key, hand * probe.plays + play)
            _play_every_line(tree, hands, probe, hand)


class Judge:
    """Sets a perfect opponent on one strategy."""

    def __init__(self, rules: BragRules, player: Player, tree: Tree, hands: Field) -> None:
        self._terms, self._tree, self._hands = Terms.of(rules), tree, hands
        self._answer = BoundAnswer(player.answers[BET], rules)
        self._code = self._answer.compiled()
        strategy = self._answer.answer.strategy
        self._words = MEMORY + strategy.words
        self.samples = "rng" in strategy.supplied
        self._plays = PLAYS_IF_SLOW if self._answer.slow else PLAYS

    def _ranges(self, response: Response, batch: int, plays: int, progress: Progress) -> Opponent:
        tree, hands, size = self._tree, self._hands, len(self._hands.cards)
        seat = 1 - response.seat
        rows = np.cumsum(tree.depth % 2 != seat, dtype=np.int64)
        states = np.zeros((self._terms.circuits + 1, self._words), np.int64)
        states[:, SEAT] = seat
        probe = Probe(
            self._terms,
            seat,
            self._code,
            self._answer.data,
            stream_key(batch, f"judging seat {seat}"),
            plays,
            states,
            states.ctypes.data + states.strides[0] * np.arange(len(states), dtype=np.int64),
            bets=np.zeros(2 * self._terms.circuits, np.int64),
            lines=response.lines,
            rows=rows,
            counts=np.zeros((rows[-1] + 1, size), np.uint8),
            at_hand=np.zeros(1, np.int64),
        )
        step = 10 if self._answer.slow else max(1, STEPS_A_CALL // (len(tree.end) * plays))
        for start in range(0, size, step):
            try:
                _play_hands(tree, hands, probe, start, min(start + step, size))
            except RuntimeError:
                # Compiled code cannot say what went wrong, so let Python meet the same hand.
                hand, slowly = int(probe.at_hand[0]), probe._replace(code=self._answer.interpreted())
                _play_hands.py_func(tree, hands, slowly, hand, hand + 1)
                raise
            progress(start / size)
        return lambda node: probe.counts[rows[node]] / plays

    def _taken(self, response: Response, batch: int, plays: int, progress: Progress) -> float:
        ranges = self._ranges(response, batch, plays, part_of(progress, 0, 1 / 2))
        return response.profit(ranges, part_of(progress, 1 / 2, 1 / 2))

    def verdict(self, seat: int, progress: Progress) -> Verdict:
        """The verdict on the strategy when it sits in this seat."""
        response = Response(self._tree, self._hands, 1 - seat)
        if not self.samples:
            taken = self._taken(response, 0, 1, progress)
            return Verdict(Estimate(taken), taken)
        ceiling = self._taken(response, 0, self._plays, part_of(progress, 0, 1 / 2))
        response.commit()
        scoring, plays = part_of(progress, 1 / 2, 1 / 2), self._plays // BATCHES
        scores = [
            self._taken(response, batch + 1, plays, part_of(scoring, batch / BATCHES, 1 / BATCHES))
            for batch in range(BATCHES)
        ]
        return Verdict(Estimate.of_samples(np.array(scores)), ceiling)


def average(verdicts: list[Verdict]) -> Verdict:
    """The verdict for a strategy that takes these seats equally often."""
    taken, ceilings = zip(*verdicts, strict=True)
    se = float(np.hypot.reduce([each.se for each in taken])) / len(taken)
    mean = sum(each.mean for each in taken) / len(taken)
    return Verdict(
        Estimate.from_trials(mean, se, BATCHES) if se else Estimate(mean), sum(ceilings) / len(taken)
    )
