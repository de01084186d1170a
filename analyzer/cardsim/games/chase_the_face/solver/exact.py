"""Whole games between two players, exactly: a Markov chain over who deals and the lives that are left."""

from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cardsim.algorithms.odds import Script, chances_of
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.playing.answers import checked_answer
from cardsim.errors import CardsimError
from cardsim.games.chase_the_face.game import SWAP, ChaseRules, Turn, is_safe
from cardsim.games.chase_the_face.solver import duel
from cardsim.games.chase_the_face.solver.duel import DEALER, FIRST, Choice
from cardsim.model.cards import Card, rank_of
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Scenario, breakdown_of

BOTH = 3  # the set of both places


class State(NamedTuple):
    """The start of a round."""

    place: int  # of the strategy under study
    lives: tuple[int, ...]  # by place


class Swapper:
    """A player, who is asked how often they would swap."""

    def __init__(self, player: Player, rules: ChaseRules) -> None:
        self.answer, self.showdown = player.answers[SWAP].under(rules), rules.showdown
        self.table = self.answer.table(rules)
        if {"memory", "seat_state"} & set(self.answer.strategy.supplied):
            raise self._refusal("it keeps a memory")

    def _refusal(self, reason: str) -> CardsimError:
        name = self.answer.strategy.name
        return CardsimError(f"Strategy '{name}' cannot be calculated exactly, for {reason}. Simulate it.")

    def _swaps(self, turn: Turn, rng: Script) -> int:
        offered: dict[str, Any] = {"rng": rng, "table": self.table}
        try:
            return checked_answer(self.answer, turn, {n: offered[n] for n in self.answer.strategy.supplied})
        except CardsimError as error:
            if "Uniform" in str(error.__cause__):
                raise self._refusal("it does more with rng.random() than compare it") from None
            raise

    def chance(self, choice: Choice, lives: tuple[int, ...]) -> float:
        """The chance of swapping."""
        place, card, gave_up, kings = choice
        safe, shown = is_safe(self.showdown, card, gave_up), np.array(lives)
        turn = Turn(Card(card), rank_of(card), Card(gave_up), safe, place, 2, kings, choice.swapped, shown)
        chances = chances_of(partial(self._swaps, turn))
        if chances is None:
            raise self._refusal("its use of chance can go too many ways")
        return chances.get(True, 0.0)


def _round(rules: ChaseRules, ours: Swapper, theirs: Swapper, state: State) -> Floats:
    """The chance of each ending, by [rank dealt to the strategy under study, the places that lose a life]."""

    def chance(choice: Choice) -> float:
        return (ours if choice.place == state.place else theirs).chance(choice, state.lives)

    by_card = duel.outcomes(rules, duel.policy_of(chance, float)).sum(axis=1 - state.place) / duel.DEALS
    if state.lives == (1, 1):  # a round that would leave nobody in costs nothing
        by_card[:, [0, BOTH]] = by_card[:, [BOTH, 0]]
    return np.asarray(by_card.reshape(-1, 4, BOTH + 1).sum(axis=1)[1:])


def _chain(states: list[State], endings: Floats) -> tuple[Floats, Floats]:
    """How often each state leads to each, in all, and the chance of winning at once from each."""
    numbers = {state: number for number, state in enumerate(states)}
    steps, wins = np.zeros((len(states), len(states))), np.zeros(len(states))
    for number, (place, lives) in enumerate(states):
        for lost, chance in enumerate(endings[number]):
            left = [lives[each] - (lost >> each & 1) for each in (FIRST, DEALER)]
            if all(left):
                steps[number, numbers[State(1 - place, (left[DEALER], left[FIRST]))]] += chance
            elif left[place]:
                wins[number] += chance
    return np.linalg.inv(np.eye(len(states)) - steps).astype(float), wins


def exact(scenario: Scenario) -> Exact:
    """The share of games won, with all that a simulation would measure."""
    rules: ChaseRules = scenario.rules
    if rules.players > 2:
        raise CardsimError(
            f"Chase the Face can be calculated exactly for 2 players, not {rules.players}."
            " Add --players 2, or leave out --exact to simulate it."
        )
    ours, theirs = Swapper(scenario.player, rules), Swapper(scenario.against, rules)
    states = [
        State(p, lives) for p in (FIRST, DEALER) for lives in product(range(1, rules.lives + 1), repeat=2)
    ]
    rounds = np.array([_round(rules, ours, theirs, state) for state in states])
    visits, wins = _chain(states, rounds.sum(axis=1))

    seats = np.array([1 / 2, 1 / 2] if scenario.seat is None else np.eye(2)[scenario.seat])
    starts = [states.index(State(seat, (rules.lives, rules.lives))) for seat in (FIRST, DEALER)]
    won = seats * (visits[starts] @ wins)
    # The rounds of an average game, by [place, rank dealt, the places that lose], and those of them lost.
    played = ((seats @ visits[starts])[:, None, None] * rounds).reshape(2, -1, *rounds.shape[1:]).sum(axis=1)
    lost = played * np.array([[each >> place & 1 for each in range(BOTH + 1)] for place in range(2)])[:, None]
    return Exact(
        mean=float(won.sum()),
        sd=float(won.sum() * (1 - won.sum())) ** 0.5,
        figures={
            "round_loss": lost.sum() / played.sum(),
            "dealer_edge": (played[..., 1 << FIRST].sum() - played[..., 1 << DEALER].sum()) / played.sum(),
        },
        breakdowns={
            "win_by_seat": breakdown_of(seats, won),
            "loss_by_seat": breakdown_of(played.sum(axis=(1, 2)), lost.sum(axis=(1, 2))),
            "loss_by_card": breakdown_of(played.sum(axis=(0, 2)), lost.sum(axis=(0, 2))),
        },
    )
