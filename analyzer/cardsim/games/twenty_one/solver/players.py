"""From the players that users name to the punters and bankers that can be calculated.

A player who cannot be is refused here, with the reason.
"""

from dataclasses import replace
from functools import lru_cache, partial, reduce, wraps
from inspect import signature
from operator import or_
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Rng, stream_key, word
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.decisions import (
    INSURE,
    banking,
    is_built_in,
    keeps_to_rule,
    playing,
    staking,
)
from cardsim.games.twenty_one.round import signals
from cardsim.games.twenty_one.round.graph import CARDS, SOFT, TOTAL
from cardsim.games.twenty_one.round.signals import BLIND, field, joined, last_twist, sight_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver import equilibrium
from cardsim.games.twenty_one.solver.chances import (
    FIXED_BANKER,
    Banker,
    Banking,
    Problem,
    banking_of,
    chances_of,
    fixed_twists,
    holdings_of,
)
from cardsim.games.twenty_one.solver.hands import counts_of, tree_of
from cardsim.games.twenty_one.solver.play import Play, Punter, best_punter, follow, staking_of
from cardsim.games.twenty_one.solver.reply import best_reply
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.tabulate import (
    Asker,
    Reached,
    tabulate_insurance,
    tabulate_play,
    tabulate_stake,
)
from cardsim.games.twenty_one.views import STICK, Shown
from cardsim.model.player import Answer, Player

# A banker's function as tables, by putting every situation to it
#
# As with a punter, he is shown as little as possible, and more only when he reaches for it.

_MASKS = {
    "punter_cards": signals.DRAWN,
    "trick": signals.DRAWN,
    "stake": signals.PAID,
    "bought": signals.BUYS,
    "twisted": signals.TWISTED,
    "last_twist": signals.LAST,
    "split": signals.PAIR_SPLIT,
    "draws": signals.EVERYTHING,
    "hands": signals.DRAWN,
    "all_hands": signals.EVERYTHING,
}
_WITHHELD = frozenset({*_MASKS, "held", "shown", "first_stake", "seen"})
_MOST_QUESTIONS = 1_000_000


def _shown_by(rules: TwentyOneRules, signal: int, first_stake: int) -> Shown:
    """What the banker sees of a hand with this signal."""
    cards, stake = 2 + field(signal, signals.DRAWN), 1 + field(signal, signals.PAID)
    sums = field(signal, signals.BUYS), field(signal, signals.TWISTED), last_twist(signal)
    split, draws = field(signal, signals.PAIR_SPLIT), signal & signals.ORDER
    return Shown(cards, cards == rules.hand.trick_cards, first_stake, stake, *sums, split, draws)


class _Questions:
    """Those about unsplit hands, or about split ones, with the fields that he has reached for."""

    def __init__(self, answer: Answer, rules: TwentyOneRules, is_split: bool, read: frozenset[str]) -> None:
        self._rules, self._is_split, self._read = rules, is_split, read
        self._ask, self._holdings = Asker(answer, rules, _WITHHELD - read), holdings_of(rules)
        self._mask = reduce(or_, (mask for name, mask in _MASKS.items() if name in read), 0)
        if self._mask == signals.EVERYTHING and rules.hand.trick_cards != 5:
            raise Reached("seen")  # the draws are too many to list in order
        self.sight = sight_of(lambda draws: self._mask | signals.PAIR_SPLIT, VALUES if is_split else (0,))
        tree = tree_of(rules, self.sight)
        hands = np.flatnonzero(tree.legal[STICK] & ((tree.split > 0) == is_split))
        self.signals = np.unique(tree.signal[hands[hands > 0]])  # hand 0 is a bust
        choices = self._holdings.choices
        facts = self._holdings.facts[choices]
        bags = self._holdings.handfuls.bags[choices] if "held" in read else np.zeros_like(choices)
        own = np.stack([facts[:, TOTAL], facts[:, SOFT], facts[:, CARDS], bags], axis=1)
        self._own, self._places = np.unique(own, axis=0, return_inverse=True)
        self._shown = list(VALUES) if "shown" in read and rules.banker_shows else [0]
        self._stakes = range(1, 1 + (rules.max_stake if {"first_stake", "all_hands"} & read else 1))
        questions = (
            len(set(self.signals & self._mask)) * len(self._own) * len(self._shown) * len(self._stakes)
        )
        if questions > _MOST_QUESTIONS:
            raise Reached("seen")

    def _against(self, hand: Shown) -> Floats:
        """[column, handful]."""
        hands = 2 if self._is_split else 1
        rest = *hand, hands, np.array(hand, np.int64), self._rules.packs, 0

        def move(own: list[Any], shown: int) -> int:
            total, soft, cards, held = own
            is_possible = not (held and shown) or counts_of(np.array([held]))[0, shown - 1]
            return self._ask(total, bool(soft), cards, held, shown, *rest) if is_possible else STICK

        moves = np.array(
            [[move(own, shown) for own in self._own.tolist()] for shown in self._shown], np.float64
        )
        chosen = np.broadcast_to(moves[:, self._places.ravel()], (self._holdings.columns, self._places.size))
        return self._holdings.twists(chosen)

    def twists(self) -> list[Floats]:
        """For each first stake, or once for them all: [signal, column, handful]."""
        seen, places = np.unique(self.signals & self._mask, return_inverse=True)
        by_stake = []
        for stake in self._stakes:
            by_signal = [self._against(_shown_by(self._rules, signal, stake)) for signal in seen.tolist()]
            by_stake.append(np.array(by_signal)[places])
        return by_stake


def _answered(
    answer: Answer, rules: TwentyOneRules, is_split: bool
) -> tuple[_Questions, list[Floats], frozenset[str]]:
    read: frozenset[str] = frozenset()
    while True:
        try:
            questions = _Questions(answer, rules, is_split, read)
            return questions, questions.twists(), read
        except Reached as reached:
            if reached.args[0] == "seen":
                raise
            read |= {reached.args[0]}


def tabulate_bank(answer: Answer, rules: TwentyOneRules) -> Banker | None:
    """A banker's tables, or None if he must be asked each time."""
    try:
        parts = [_answered(answer, rules, is_split=False)]
        if rules.most_hands > 1:
            parts.append(_answered(answer, rules, is_split=True))
    except Reached:
        return None
    sight = joined(*(questions.sight for questions, _, _ in parts))
    seen = np.concatenate([questions.signals for questions, _, _ in parts])
    bankings: dict[bytes, Banking] = {}
    keys = []
    for stake in range(max(len(twists) for _, twists, _ in parts)):
        twists = np.concatenate(
            [fixed_twists(rules)[None], *(each[min(stake, len(each) - 1)] for _, each, _ in parts)]
        )
        banking = banking_of(sight, seen, twists)
        keys.append(banking.ways.tobytes() + banking.twists.tobytes())
        bankings.setdefault(keys[-1], banking)
    levels = np.eye(len(bankings))[[list(bankings).index(key) for key in keys[:1] + keys]]
    is_blind = all(read <= {"held", "shown"} for _, _, read in parts)
    return Banker(tuple(bankings.values()), levels if len(bankings) > 1 else None, is_blind)


# Either side of a player


@lru_cache(maxsize=8)
def _banker(answer: Answer, rules: TwentyOneRules) -> Banker | None:
    if is_built_in(answer, "equilibrium"):
        return equilibrium.equilibrium(rules).reply.banker
    if is_built_in(answer, "best-reply") and answer.rival:
        return best_reply(rules, punter_of(rules, answer.rival)).banker
    return tabulate_bank(answer, rules)


def banker_if_any(rules: TwentyOneRules, player: Player | None) -> Banker | None:
    """How a player banks, if that can be tabulated. Nobody at all stands for the fixed rule."""
    if player is None or keeps_to_rule(player):
        return FIXED_BANKER
    return _banker(banking(player), rules)


def banker_of(rules: TwentyOneRules, player: Player | None) -> Banker:
    """How a player banks."""
    if (banker := banker_if_any(rules, player)) is None:
        assert player
        raise CardsimError(
            f"The banker '{player.bank}' cannot be calculated exactly: it uses chance, memory, the cards"
            " seen, or more situations than can be listed. It can only be simulated."
        )
    return banker


def equilibrium_facing(rules: TwentyOneRules, banker: Player | None) -> Punter | None:
    """The punter of the equilibrium, if that is how this player banks."""
    if banker and is_built_in(banking(banker), "equilibrium"):
        return equilibrium.equilibrium(rules).punter
    return None


def _solved(rules: TwentyOneRules, answer: Answer) -> Punter | None:
    """Asking our own solved strategies about every hand would take longer than solving, to learn the same."""
    if is_built_in(answer, "equilibrium"):
        return equilibrium.equilibrium(rules).punter
    if is_built_in(answer, "optimal"):
        return best_punter(rules, banker_if_any(rules, answer.rival) or FIXED_BANKER)
    return None


@lru_cache(maxsize=8)
def _punter(play: Answer, stake: Answer, rules: TwentyOneRules) -> Punter | None:
    if rules.max_stake > 1 and is_built_in(stake, "equilibrium") and (staker := _solved(rules, stake)):
        chances = staker.staking
    elif (stakes := tabulate_stake(stake, rules)) is not None:
        chances = staking_of(stakes)
    else:
        return None
    if solved := _solved(rules, play):
        return Punter(chances, solved.moves, solved.sight)
    if (plan := tabulate_play(play, rules)) is None or plan.by_draws:
        return None
    moves = partial(follow, plan, VALUES if rules.banker_shows else range(1))
    return Punter(chances, lambda tree, stake: moves(tree))


def punter_of(rules: TwentyOneRules, player: Player) -> Punter:
    """How a player punts."""
    punter = _punter(playing(player), staking(player), rules)
    if punter and rules.insurance:
        insures = tabulate_insurance(player.answers[INSURE], rules)
        punter = None if insures is None else replace(punter, insures=insures)
    if punter and not any(punter.staking):
        raise CardsimError(f"Strategy '{player.text}' never bets, so it has no edge to calculate.")
    if punter is None:
        raise CardsimError(
            f"Strategy '{player.text}' cannot be calculated exactly: it uses chance, memory, the cards of"
            " other hands or the order of its own, so it has no fixed table of moves. It can only be"
            " simulated."
        )
    return punter


def is_best_on_both_sides(player: Player) -> bool:
    """Whether one side plays the equilibrium, and the other does too or replies to it."""
    if keeps_to_rule(player):
        return False
    punting = playing(player), staking(player)
    if is_built_in(banking(player), "best-reply"):
        return all(is_built_in(each, "equilibrium") for each in punting)
    is_best = all(is_built_in(each, "equilibrium") or is_built_in(each, "optimal") for each in punting)
    return is_best and is_built_in(banking(player), "equilibrium")


def play_of(problem: Problem, player: Player) -> Play | None:
    """A player's moves on a problem's tree. None if he uses chance, or tells more hands apart than it."""
    punter, tree = punter_of(problem.rules, player), chances_of(problem).tree
    sight = problem.banking.sight if problem.banking else BLIND
    if joined(sight, punter.sight) != sight or (moves := punter.moves(tree, 1)).ndim > 2:
        return None
    stakes = sum(stake * cards for stake, cards in punter.staking.items())
    return Play(moves.astype(np.int64), np.rint(stakes).astype(np.int64))


# A strategy that uses chance, as fixed tables that are drawn from it
#
# A hand meets each situation at most once, so tossing every coin beforehand leaves its average as it was.


def uses_chance(player: Player) -> bool:
    """Whether a punter tosses coins that only sampling can follow. The equilibrium's chances are known."""
    return any(
        "rng" in answer.strategy.supplied and not is_built_in(answer, "equilibrium")
        for answer in (playing(player), staking(player))
    )


def _tossed(answer: Answer, key: int) -> Answer:
    """The answer, with chance that follows from the key and the situation alone."""
    function = answer.strategy.function
    if "rng" not in answer.strategy.supplied:
        return answer

    @wraps(function)
    def fixed(view: Any, **arguments: Any) -> Any:
        # A view that is being tabulated notices its own `__hash__`, and would take that for peeking.
        return function(view, rng=Rng(np.array([word(key, tuple.__hash__(view))])), **arguments)

    kept = [each for each in signature(function).parameters.values() if each.name != "rng"]
    fixed.__signature__ = signature(function).replace(parameters=kept)  # type: ignore[attr-defined]
    return replace(answer, strategy=replace(answer.strategy, function=fixed))


def with_coins_tossed(player: Player, number: int) -> Player:
    """One of the fixed ways to play between which a player chooses by chance."""
    answers = {
        decision: _tossed(answer, stream_key(number, decision.name))
        for decision, answer in player.answers.items()
    }
    return replace(player, answers=answers)
