"""The coach of `cardsim play`: each move of a hand, by the exact solver."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardsim.errors import CardsimError
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.decisions import banking, is_built_in, keeps_to_rule
from cardsim.games.twenty_one.findings.banker import of_the_bank
from cardsim.games.twenty_one.findings.hand import valued
from cardsim.games.twenty_one.findings.reasons import hand_reason
from cardsim.games.twenty_one.round.bags import HI_LO, bag_of, values_in
from cardsim.games.twenty_one.views import Bank, Hand
from cardsim.model.advice import Ranking, Valued
from cardsim.model.cards import RANK_NAMES
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Scenario

History = Sequence[tuple[Any, int | None]]
AFTER_A_SPLIT = 0.01  # the error allowed for valuing a split hand as a first one
_KING = 13


def _as_they_came(history: History) -> tuple[list[int], list[int]]:
    """The hand's cards in order, and the moves that drew those after the second."""
    view, cards, moves = history[-1][0], list[int](), list[int]()
    for earlier, move in reversed(history[:-1]):
        if view.cards > 2 and type(earlier) is type(view):
            cards, moves, view = [*values_in(view.held - earlier.held), *cards], [move or 0, *moves], earlier
    return [*values_in(view.held), *cards], moves


def _meets(scenario: Scenario, bank: str) -> bool:
    return not keeps_to_rule(scenario.player) and is_built_in(banking(scenario.player), bank)


def _without_the_seen(scenario: Scenario, view: Any, shown: int) -> tuple[Any, str]:
    """From a shoe, the cards that have gone are left out, as a perfect memory would.

    The equilibrium would have to be solved again for every hand, so it keeps to the whole shoe.
    """
    rules, gone = scenario.rules, values_in(view.seen - (bag_of(shown) if shown else 0))
    if gone and rules.packs and rules.in_sittings and not _meets(scenario, "equilibrium"):
        with suppress(CardsimError):  # too few are left for the solver
            before = rules.removed.split() if rules.removed != "none" else []
            names = [RANK_NAMES[_KING if value == 10 else value] for value in gone]
            removed = " ".join(before + _spread(names))
            return rules.changed({"removed": removed}), "without the cards that you have seen"
    return rules, "as if from a fresh shuffle"


def _spread(names: list[str]) -> list[str]:
    """A view does not tell the ten-cards apart, so they are taken from each rank in turn."""
    tens = names.count("K")
    return [name for name in names if name != "K"] + [("K", "Q", "J")[n % 3] for n in range(tens)]


def _of_a_hand(scenario: Scenario, history: History) -> Ranking:
    view, words = history[-1][0], scenario.rules.WORDS
    ranks, came_by = _as_they_came(history)
    if ranks[:2] == [10, 10] and not view.pair:
        ranks[1] = _KING
    shown = view.dealer if isinstance(view, casino.Hand) else view.banker
    rules, shoe = _without_the_seen(scenario, view, shown)
    found = valued(rules, ranks, shown, None if keeps_to_rule(scenario.player) else scenario.player, came_by)
    _, worth, mix = found.ways[0]
    # An equilibrium's own moves come first, and none of them is a mistake.
    ranked = sorted(
        worth.keys() & scenario.game.decisions[0].moves(view),
        key=lambda move: (-mix.get(move, 0), -worth[move], words.move(move)),
    )
    losses = {move: 0.0 if move in mix else max(worth[ranked[0]] - worth[move], 0.0) for move in ranked}
    stake = getattr(view, "first_stake", 0) or _bet(history)
    error = AFTER_A_SPLIT if view.split else 0.0
    moves = [
        Valued(
            move,
            words.move(move),
            Estimate(stake * worth[move]),
            Estimate(stake * losses[move], margin=stake * error),
            reason=hand_reason(rules, found, ranks, shown, ranked[0], move),
        )
        for move in ranked
    ]
    how = f"Calculated {shoe}, with best play from here on."
    if view.split:
        how += " A hand from a split is valued as a first hand."
    if mix and stake > rules.min_stake:
        how += " The banker is taken to play as against the least stake."
    asked = {"hand": ",".join(RANK_NAMES[rank] for rank in ranks)}
    if shown:
        asked[words.bank] = RANK_NAMES[shown]
    if rules is not scenario.rules:
        asked["removed"] = rules.removed
    return Ranking(moves, how, question=asked)


def _bet(history: History) -> int:
    return next((move or 0 for view, move in reversed(history) if isinstance(view, casino.Bet)), 1)


def _of_insurance(scenario: Scenario, history: History) -> Ranking:
    view, shoe = history[-1][0], scenario.rules.shoe
    gone = values_in(view.held + view.seen) if view.decks else []
    chance = (sum(shoe[9:]) - gone.count(10)) / (sum(shoe) - len(gone))
    worth = {0: 0.0, 1: _bet(history) * (3 * chance - 1) / 2}
    why = f"{chance:.0%} of the unseen cards are ten-cards, and insurance needs a third"
    moves = [
        Valued(move, ("no", "yes")[move], Estimate(value), Estimate(max(worth.values()) - value), reason=why)
        for move, value in sorted(worth.items(), key=lambda each: -each[1])
    ]
    return Ranking(moves, "Calculated from the cards that you have seen.")


def judge(scenario: Scenario, history: History) -> Ranking | None:
    """The moves of a hand or of the bank, or insurance. Stakes are not judged."""
    view = history[-1][0]
    if isinstance(view, casino.Insurance):
        return _of_insurance(scenario, history)
    if isinstance(view, Bank):
        with suppress(CardsimError):  # such as punters whose play cannot be calculated
            return of_the_bank(scenario, view)
    # A banker who replies is solved for a strategy, and a person has none.
    if isinstance(view, Hand | casino.Hand) and not _meets(scenario, "best-reply"):
        with suppress(CardsimError):  # such as a banker whose play cannot be calculated
            return _of_a_hand(scenario, history)
    return None


def running_count(rules: Any, view: Any) -> tuple[str, int] | None:
    """By Hi-Lo, of every card that has been seen since the shuffle. None unless there is a shoe to count."""
    if not (rules.in_sittings and rules.packs and hasattr(view, "seen")):
        return None
    seen = values_in(view.seen + getattr(view, "held", 0))
    return "What is the running count by Hi-Lo?", int(sum(HI_LO[value - 1] for value in seen))
