"""The first moves that `solve --hand` ranks: the most promising passes, or the first card."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from cardsim.core.cards import card_names, holds, only
from cardsim.core.estimate import Row
from cardsim.core.game import Scenario
from cardsim.core.tally import RESULT, VALUE, Tally
from cardsim.games.black_maria import law
from cardsim.games.black_maria.views import Deal
from cardsim.games.tricks.asking import named_cards
from cardsim.games.tricks.trick import first_trick

SHORTLIST = 8
EACH_PLAN = 2  # of the shortlist, kept for playing safe and for shooting the moon
ATTEMPT = 0.15  # a move that shoots the moon this often relies on it
HEAT_DEALS = 250_000  # played in each heat, by all its passes together
HEAT_SEED = -1  # no user's seed, so the shortlist is scored on other deals than those that chose it


def first_cards(deal: Deal, hand: int) -> dict[str, int]:
    """The cards that a hand may lead, or play to the lowest club if that must be led."""
    trick = first_trick(only(deal.players) - 1, 0)
    if deal.lowest_club_opens and not holds(hand, law.lowest_club(deal)):
        return named_cards("Play", law.legal_cards(deal, law.after(deal, trick, law.lowest_club(deal)), hand))
    return named_cards("Lead", law.legal_cards(deal, trick, hand))


def passes(hand: int, number: int) -> list[int]:
    """Every pass that can be made from a hand."""
    return list(map(sum, combinations([only(card) for card in range(60) if holds(hand, card)], number)))


def _heats(scenario: Scenario, hand: int, kept: int, cost: Callable[[Tally], int]) -> list[int]:
    """The passes that come through heats on common deals, best first. Each heat keeps the best quarter."""
    from cardsim.core.runner import Match

    match, left, played = Match(scenario), passes(hand, scenario.rules.pass_cards), 0
    totals = dict.fromkeys(left, 0)
    while len(left) > kept:
        deals = np.arange(played, played + HEAT_DEALS // (len(left) * len(match.heroes)), dtype=np.int64)
        for cards in left:
            match.scenario = replace(scenario, given=(hand, cards))
            totals[cards] += cost(match.play(HEAT_SEED, deals))
        left = sorted(left, key=totals.__getitem__)[: max(len(left) // 4, kept)]
        played += len(deals)
    return left


def promising_passes(scenario: Scenario, hand: int) -> dict[str, int]:
    """The best passes. Where a moon may be shot, they include the best for a moon and the best for safety."""

    def penalty(tally: Tally) -> int:
        return int(tally.sums[RESULT, VALUE])

    def misses(tally: Tally) -> int:
        return -int(tally.sums[-1, VALUE])  # the last measure counts our moons

    def taken(tally: Tally) -> int:
        return penalty(tally) - int(scenario.rules.total) * misses(tally)  # as if a moon were no escape

    chosen = _heats(scenario, hand, SHORTLIST, penalty)
    if scenario.rules.moon:
        plans = [cards for cost in (taken, misses) for cards in _heats(scenario, hand, EACH_PLAN, cost)]
        others = [cards for cards in chosen if cards not in plans]
        chosen = list(dict.fromkeys([*plans, *others]))[:SHORTLIST]
    return {f"Pass {card_names(cards)}": cards for cards in chosen}


def about_the_moon(found: Sequence[tuple[Scenario, Row]]) -> str:
    """Whether the best move is a moon attempt, and what the best of the other plan scores."""
    ranked = sorted(found, key=lambda each: each[1].result.mean)
    attempts = [each for each in ranked if each[1].figures["moon"].mean >= ATTEMPT]
    safe = [each for each in ranked if each not in attempts]
    if not attempts:
        return f"None of these is a moon attempt: each shoots it in under {ATTEMPT:.0%} of deals."
    (scenario, row), leads = attempts[0], attempts[0] is ranked[0]
    attempt = (
        f"{scenario.label} is a moon attempt: it shoots in {row.figures['moon'].text(percent=True)} of deals"
        f" against {scenario.against.text}, and scores {row.result.text()}. Opponents who defend better would"
        " make that worse."
    )
    if not safe:
        return f"{attempt} So is every other move here."
    other = f"{safe[0][0].label}, which scores {safe[0][1].result.text()}"
    return f"{attempt} The best safe move is: {other}." if leads else f"The best move plays safe. {attempt}"
