"""The first moves that `solve --hand` ranks: the most promising passes, or the first card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from cardsim.games.black_maria import law
from cardsim.games.black_maria.views import Deal
from cardsim.games.tricks.asking import named_cards
from cardsim.games.tricks.trick import first_trick
from cardsim.model.cards import card_names, holds, only
from cardsim.model.estimate import Row
from cardsim.model.game import Scenario
from cardsim.model.tally import RESULT, VALUE

SHORTLIST = 8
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


def promising_passes(scenario: Scenario, hand: int) -> dict[str, int]:
    """The passes that come through heats on common deals, each of which keeps the best quarter.

    Where a moon may be shot, the best for safety and the best for a moon are always kept too.
    """
    from cardsim.engine.playing.runner import Match

    match, rules, played = Match(scenario), scenario.rules, 0
    left = passes(hand, rules.pass_cards)
    penalties, moons = Counter[int](), Counter[int]()
    while len(left) > SHORTLIST:
        deals = np.arange(played, played + HEAT_DEALS // (len(left) * len(match.heroes)), dtype=np.int64)
        for cards in left:
            match.scenario = replace(scenario, given=(hand, cards))
            sums = match.play(HEAT_SEED, deals).sums
            penalties[cards] += sums[RESULT, VALUE]
            moons[cards] += sums[-1, VALUE] if rules.moon else 0  # the last measure counts them
        kept = max(len(left) // 4, SHORTLIST)
        each_plan = kept // 4 if rules.moon else 0
        safest = sorted(left, key=lambda cards: penalties[cards] + rules.total * moons[cards])[:each_plan]
        boldest = sorted(left, key=lambda cards: -moons[cards])[:each_plan]
        left = list(dict.fromkeys([*safest, *boldest, *sorted(left, key=penalties.__getitem__)]))[:kept]
        played += len(deals)
    return {f"Pass {card_names(cards)}": cards for cards in left}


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
