"""The first moves that `solve --hand` ranks: the most promising passes, or the first card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.games.black_maria.game import (
    GAME,
    PASS,
    PLAY,
    BlackMariaRules,
    Deal,
    after,
    deal_of,
    legal_cards,
    lowest_club,
)
from cardsim.games.tricks import first_trick
from cardsim.games.tricks.advice import named_cards, read_cards, require_lead
from cardsim.model.advice import FirstMoves, Position
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import card_names, holds, only
from cardsim.model.estimate import Row
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Question, Scenario
from cardsim.model.tally import VALUE

SHORTLIST = 8
ATTEMPT = 0.15  # a move that shoots the moon this often relies on it
HEAT_DEALS = 250_000  # played in each heat, by all its passes together
HEAT_SEED = -1  # no user's seed, so the shortlist is scored on other deals than those that chose it


def first_cards(deal: Deal, hand: int) -> dict[str, int]:
    """The cards that a hand may lead, or play to the lowest club if that must be led."""
    trick = first_trick(only(deal.players) - 1, 0)
    if deal.lowest_club_opens and not holds(hand, lowest_club(deal)):
        return named_cards("Play", legal_cards(deal, after(deal, trick, lowest_club(deal)), hand))
    return named_cards("Lead", legal_cards(deal, trick, hand))


def passes(hand: int, number: int) -> list[int]:
    """Every pass that can be made from a hand."""
    return list(map(sum, combinations([only(card) for card in range(60) if holds(hand, card)], number)))


def promising_passes(scenario: Scenario, hand: int) -> dict[str, int]:
    """The passes that come through heats on common deals, each of which keeps the best quarter.

    Where a moon may be shot, the best for safety and the best for a moon are always kept too.
    """
    match, rules, played = Match(scenario), scenario.rules, 0
    left = passes(hand, rules.pass_cards)
    penalties, moons = Counter[int](), Counter[int]()
    while len(left) > SHORTLIST:
        deals = np.arange(played, played + HEAT_DEALS // (len(left) * len(match.heroes)), dtype=np.int64)
        for cards in left:
            match.scenario = replace(
                scenario, opening=Position(None, pinned=hand), first_move=(PASS.number, cards)
            )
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
    ranked = sorted(found, key=lambda each: -each[0].merit(each[1].result.mean))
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


def adviser(rules: BlackMariaRules) -> str:
    """The strategy that plays a hand out. Where a moon may be shot, it must know to stop one."""
    if rules.jack:
        return "jack-chaser"
    return "danger+defender" if rules.moon else GAME.default_strategy


def first_moves(rules: BlackMariaRules, question: Question) -> FirstMoves:
    """The first moves to rank for a hand."""
    size = count(rules.pack) // rules.players
    hand = read_cards(question.hand or "", "--hand", rules.pack, range(size, size + 1))
    if rules.pass_cards:
        usual = read_player(GAME, adviser(rules))
        single = rules.changed({"match-to": "none"})
        found = promising_passes(Scenario(GAME, single, usual, usual, question.seat), hand)
        return Position(None, pinned=hand), PASS.number, found
    seat = 0 if rules.opening == "eldest" else None
    if seat == 0:
        require_lead(question)
    found = first_cards(deal_of(rules, 0, []), hand)
    return Position(seat, pinned=hand), PLAY.number, found


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    """How the moves were chosen, and whether the best is a moon attempt."""
    rules = found[0][0].rules
    remarks: list[Block] = [Text(about_the_moon(found))] if rules.moon else []
    if (possible := comb(count(rules.pack) // rules.players, rules.pass_cards)) > SHORTLIST:
        plans = ", for the fewest points, for safety or for the moon" if rules.moon else ""
        heats = f"These {SHORTLIST} did best of all {possible:,} passes in heats on other deals{plans}"
        remarks.append(Text(f"{heats}, with everybody playing {adviser(rules)}."))
    return remarks
