"""The first moves that `solve --hand` ranks: the most promising passes, or the first card."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from cardsim.core.cards import card_names, holds, only
from cardsim.core.game import Scenario
from cardsim.core.tally import RESULT, VALUE
from cardsim.games.black_maria import law
from cardsim.games.black_maria.views import Deal
from cardsim.games.tricks.asking import named_cards
from cardsim.games.tricks.trick import first_trick

SHORTLIST = 8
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
    """The passes that come through heats on common deals, each of which keeps the best quarter."""
    from cardsim.core.runner import Match

    match, left, played = Match(scenario), passes(hand, scenario.rules.pass_cards), 0
    totals = dict.fromkeys(left, 0)
    while len(left) > SHORTLIST:
        deals = np.arange(played, played + HEAT_DEALS // (len(left) * len(match.heroes)), dtype=np.int64)
        for cards in left:
            match.scenario = replace(scenario, given=(hand, cards))
            totals[cards] += match.play(HEAT_SEED, deals).sums[RESULT, VALUE]
        left, played = (
            sorted(left, key=totals.__getitem__)[: max(len(left) // 4, SHORTLIST)],
            played + len(deals),
        )
    return {f"Pass {card_names(cards)}": cards for cards in left}
