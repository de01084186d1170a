"""What `solve --hand` says: whether to keep one card or swap it, from each seat."""

from collections import defaultdict

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import CardsimError
from cardsim.games.chase_the_face.game import ChaseRules, is_safe
from cardsim.games.chase_the_face.solver import duel, sampled
from cardsim.games.chase_the_face.solver.best import best_chart
from cardsim.games.chase_the_face.solver.chart import AMONG_KINGS, OWN, PASSED, STOPPED
from cardsim.inputs.cards import card_words
from cardsim.model.blocks import Listing, Text
from cardsim.model.cards import (
    ACE,
    KING,
    RANK_NAMES,
    SUIT_SIGNS,
    Card,
    card_name,
    make_card,
    rank_of,
    suit_of,
)
from cardsim.model.estimate import Estimate
from cardsim.model.measure import seat_names
from cardsim.model.scenario import Exact, Question, Solution

SEEN = {OWN: "dealt to you", PASSED: "passed to you", STOPPED: "after a stop", AMONG_KINGS: "against kings"}


def read_card(hand: str, beside: int = 0) -> int:
    """The one card of a hand, with aces low. Suits make no difference, so one that is left out is any
    but that of the card `beside` it."""
    words = card_words(hand)
    if len(words) != 1:
        raise CardsimError(f"A hand in Chase the Face is one card, such as 7H, not {len(words)}.")
    has_no_suit = words[0] in (*RANK_NAMES, "T")
    card = int(Card(words[0] + SUIT_SIGNS[suit_of(beside) - 1] if has_no_suit else words[0]))
    if rank_of(card) == KING:
        raise CardsimError(f"There is no choice with the {card_name(card)}: a king is shown and kept.")
    return make_card(1, suit_of(card)) if rank_of(card) == ACE else card


def _exact_risks(rules: ChaseRules, card: int) -> sampled.Risks:
    """As `sampled.risks`, for two players."""
    totals: dict[tuple[int, int], Floats] = defaultdict(lambda: np.zeros(3))
    for choice, *deals in duel.losses_by_move(rules, duel.following(rules, duel.equilibrium(rules))):
        if choice.card == card and not is_safe(rules.showdown, card, choice.gave_up):
            totals[choice.place, choice.situation] += np.array(deals, float)
    return {
        turn: (Estimate(keep / deals), Estimate(swap / deals))
        for turn, (keep, swap, deals) in sorted(totals.items())
        if deals
    }


def _verdict(keep: Estimate, swap: Estimate) -> str:
    if keep.high < swap.low - 1e-12:
        return "keep"
    if swap.high < keep.low - 1e-12:
        return "swap"
    return "too close to call" if keep.low < keep.high else "either"


def advise(rules: ChaseRules, question: Question) -> Solution:
    """The chance of losing the round by each move, when the others follow the chart."""
    if question.player:
        raise CardsimError("With --hand, everybody follows the chart. Leave out --strategy.")
    card, seats = read_card(question.hand or ""), seat_names(rules.players, with_dealer=True)
    if rules.players == 2:
        risks = _exact_risks(rules, card)
    else:
        risks = sampled.risks(rules, best_chart(rules), card, question.progress)
    risks = {(place, seen): each for (place, seen), each in risks.items() if question.seat in (None, place)}

    chart = "the chart of best play" if rules.players == 2 else "a chart that was learnt from sampled rounds"
    rows, values, dealt = [], {}, defaultdict(list)
    for (place, seen), (keep, swap) in risks.items():
        verdict = _verdict(keep, swap)
        rows.append([seats[place], SEEN[seen], keep.text(percent=True), swap.text(percent=True), verdict])
        if seen == OWN:
            dealt[verdict].append(str(place + 1))
        for move, risk in sorted([("keep", keep), ("swap", swap)], key=lambda pair: pair[1].mean):
            label = f"seat {place + 1}, {SEEN[seen]}: {move} and survive the round"
            caveat = f"Simulated. The others follow {chart}." if risk.se else ""
            values[label] = Exact(1 - risk.mean, se=risk.se, caveat=caveat)

    advice = "; ".join(
        f"{verdict} in seat{'s' if len(at) > 1 else ''} {', '.join(at)}" for verdict, at in dealt.items()
    )
    note = (
        f"The others follow {chart}. A passed card is one that does not beat the card you gave"
        " up: keep any that does. After a stop, an earlier player has been left with a passed card. "
        + ("These chances are exact." if rules.players == 2 else "± gives the 95% interval.")
    )
    table = Listing(["Seat", "The card", "Lose by keeping", "Lose by swapping", "Best"], rows)
    return Solution(
        [Text(f"Dealt the {card_name(card)}: {advice}.", strong=True), table, Text(note, aside=True)], values
    )
