"""Exact results for one or two players who remember everything."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning import plugins
from cardsim.errors import CardsimError
from cardsim.games.pelmanism.game import GAME, TURN, PelmanismRules, kind_sizes
from cardsim.games.pelmanism.solver.states import (
    CLEAR,
    MOST_UNSEEN,
    Second,
    State,
    first_cards,
    known_cards,
    second_cards,
    start_of,
    states_of,
    unseen_cards,
)
from cardsim.games.pelmanism.solver.tactics import best_play
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Scenario


class Style(NamedTuple):
    """How a perfect memory is used."""

    crafty: bool = False
    fights: bool = False  # when behind, it will not sit out a stalemate


def check_solvable(rules: PelmanismRules) -> None:
    """Refuse rules that the states cannot describe."""
    sizes = kind_sizes(rules)
    if max(sizes) > MOST_UNSEEN:
        raise CardsimError(
            f"Pelmanism is calculated for at most {MOST_UNSEEN} cards of a kind, and these rules have"
            f" {max(sizes)}. Try --set decks=1 or --set pairs=N, or simulate."
        )
    # Every miss but the last makes another kind known, and at worst a wasted turn follows each.
    if rules.stalemate < (enough := 2 * len(sizes) + 4):
        raise CardsimError(
            f"stalemate={rules.stalemate} may cut a game short, which is not calculated."
            f" Set it to {enough} or more, or simulate."
        )


def style_of(player: Player) -> Style | None:
    """The style of a built-in strategy that forgets nothing."""
    answer, built_in = player.answers[TURN], plugins.installed(GAME)
    if answer.strategy in built_in["crafty"] and not answer.arguments["rate"]:
        return Style(True, answer.arguments["fight"])
    return Style() if answer.strategy in built_in["perfect"] else None


def mean_turns(sizes: Sequence[int]) -> Fraction:
    """The turns that a perfect memory needs to clear the table alone."""
    turns = {CLEAR: Fraction(0)}

    def after_no_match(state: State, partners: int) -> Fraction:
        ways = second_cards(state, partners)
        total = sum(cards * (turns[after] + (outcome is Second.GIFT)) for cards, outcome, after in ways)
        return Fraction(total) / unseen_cards(state)

    for state in states_of(sizes)[1:]:
        ways = first_cards(state)
        total = sum(
            n * (after_no_match(after, left) if left % 2 else turns[after]) for n, left, after in ways
        )
        turns[state] = 1 + Fraction(total) / unseen_cards(state)
    return turns[start_of(sizes)]


class Flow:
    """The chance of a two-player game, carried forward by state, seat to play, and the starter's lead."""

    def __init__(self, rules: PelmanismRules, styles: Sequence[Style]) -> None:
        sizes = kind_sizes(rules)
        self.styles, self.wastes, self.pairs = styles, best_play(rules), sum(sizes) // 2
        self.leads = np.arange(-self.pairs, self.pairs + 1)
        self.endings = np.zeros((self.pairs + 1, len(self.leads)))  # [pairs left, lead]
        self.waiting: dict[State, Floats] = defaultdict(lambda: np.zeros((2, len(self.leads))))
        self.waiting[start_of(sizes)][0, self.pairs] = 1
        for state in reversed(states_of(sizes)[1:]):
            if state in self.waiting:
                for seat, chances in enumerate(self._after_passes(state, self.waiting.pop(state))):
                    self._take_turn(state, seat, chances)
        self.endings[0] = self.waiting[CLEAR].sum(axis=0)

    def _after_passes(self, state: State, chances: Floats) -> Floats:
        """Who turns an unseen card. If neither will, the game ends."""
        passes = [style.crafty and self.wastes[*state, 0] for style in self.styles]
        if not any(passes):
            return chances
        behind = self.leads < 0, self.leads > 0
        plays = np.array([style.fights & lags for style, lags in zip(self.styles, behind, strict=True)])
        if not all(passes):
            plays[:] = np.logical_not(passes)[:, None]
        self.endings[(unseen_cards(state) + known_cards(state)) // 2] += chances.sum(axis=0) * ~plays.any(
            axis=0
        )
        return np.asarray(chances.sum(axis=0) * plays)

    def _take_turn(self, state: State, seat: int, chances: Floats) -> None:
        for cards, left, after in first_cards(state):
            reached = chances * (cards / unseen_cards(state))
            if left % 2 == 0:
                self._score(after, seat, reached)
            elif self.styles[seat].crafty and self.wastes[*after, left]:
                self.waiting[after][1 - seat] += reached
            else:
                self._turn_another(after, left, seat, reached / unseen_cards(after))

    def _turn_another(self, state: State, partners: int, seat: int, each_card: Floats) -> None:
        for cards, outcome, after in second_cards(state, partners):
            if outcome is Second.MISS:
                self.waiting[after][1 - seat] += cards * each_card
            else:
                self._score(after, seat if outcome is Second.PAIR else 1 - seat, cards * each_card)

    def _score(self, state: State, seat: int, chances: Floats) -> None:
        """This seat takes a pair, and plays on."""
        step = -1 if seat else 1  # reversed for seat 2, whose pairs lower the lead
        self.waiting[state][seat, ::step][1:] += chances[::step][:-1]

    def results(self, seat: int) -> list[float]:
        """This seat's share of wins, its square, its pairs, the starter's lead, and the stalemates."""
        ours, taken = self.leads * (-1 if seat else 1), self.pairs - np.arange(self.pairs + 1)[:, None]
        share = (np.sign(ours) + 1) / 2
        measured = share, share**2, (taken + ours) / 2, self.leads, taken < self.pairs
        return [float((self.endings * each).sum()) for each in measured]


def two_players(rules: PelmanismRules, ours: Style, theirs: Style, seat: int | None) -> Exact:
    """The share of games won, from one seat or from each equally."""
    often = [0.5, 0.5] if seat is None else [1.0 - seat, float(seat)]
    orders = (ours, theirs), (theirs, ours)
    flows = {order: Flow(rules, order) for order in {orders[each] for each in range(2) if often[each]}}
    by_seat = np.array([flows[orders[each]].results(each) if often[each] else [0] * 5 for each in range(2)])
    win, square, pairs, lead, stalemates = np.dot(often, by_seat).tolist()
    return Exact(
        mean=win,
        sd=max(square - win**2, 0) ** 0.5,
        figures={"pairs_taken": pairs, "stalemates": stalemates, "starter_lead": lead},
        breakdowns={
            "win_by_seat": list(zip(often, by_seat[:, 0].tolist(), strict=True)),
            "pairs_by_seat": list(zip(often, by_seat[:, 2].tolist(), strict=True)),
        },
    )


def exact(scenario: Scenario) -> Exact:
    """The Result by calculation."""
    rules: PelmanismRules = scenario.rules
    if rules.players > 2:
        raise CardsimError(
            f"Pelmanism is calculated for 1 or 2 players, not {rules.players}. Leave out --exact."
        )
    check_solvable(rules)
    styles = []
    for player in (scenario.player, scenario.against)[: rules.players]:
        if (style := style_of(player)) is None:
            raise CardsimError(
                f"Only perfect, and crafty that forgets nothing, can be calculated: not {player.text}."
                " Leave out --exact to simulate it."
            )
        styles.append(style)
    if rules.players == 2:
        return two_players(rules, styles[0], styles[1], scenario.seat)
    sizes = kind_sizes(rules)
    return Exact(float(mean_turns(sizes)), figures={"pairs_taken": sum(sizes) / 2, "stalemates": 0})
