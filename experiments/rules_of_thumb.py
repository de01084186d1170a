"""The advice in docs/how-to-win.md, word for word, where no built-in strategy is just that."""

from cardsim import strategy
from cardsim.cards import (
    ACE,
    KING,
    SPADES,
    count,
    highest,
    holds,
    make_card,
    nth,
    of_suit,
    parse_cards,
    rank_of,
)
from cardsim.games import black_maria, brag, chase_the_face, karnoeffel, pelmanism
from cardsim.games.brag import RETIRE, SEE, HandClass
from cardsim.games.tricks import prefer
from cardsim_strategies.black_maria.playing import duck
from cardsim_strategies.karnoeffel import DEVIL, weakest
from cardsim_strategies.pelmanism import known_card, perfect

BRAGGERS = parse_cards("AD 9D JC")
TOP_SPADES = parse_cards("QS KS AS")


def has(turn: brag.Turn, pair: HandClass, rank: int) -> bool:
    """Whether a hand is a pair of this kind and rank, or better."""
    paired = nth(turn.cards, 1) if pair == HandClass.PAIR else highest(turn.cards & ~BRAGGERS)
    return turn.hand_class > pair or (turn.hand_class == pair and rank_of(paired) >= rank)


@strategy
def bragger(turn: brag.Turn) -> int:
    """Brag for four, in three rules."""
    to_come, see = turn.players - 1 - turn.seat, SEE if turn.may_see else turn.stake
    if turn.circuit == 0 and turn.still_in == to_come + 1:
        opens = to_come == 1 or has(turn, HandClass.WILD_PAIR, ACE if turn.seat == 0 else 10)
        return turn.stake if opens else RETIRE
    if has(turn, HandClass.PAIR, KING):
        return min(turn.stake + 1, turn.max_stake)
    if turn.still_in == 2 and turn.stake == 1 and has(turn, HandClass.WILD_PAIR, 5):
        return turn.stake if has(turn, HandClass.PAIR, 6) else see
    return see if has(turn, HandClass.PAIR, 6) else RETIRE


@strategy
def flush_and_spend(turn: black_maria.Turn) -> int:
    """Ducks, but leads spades to flush out the top ones, and takes a free trick with a high card."""
    trick, spades = turn.trick, of_suit(turn.legal, SPADES)
    if not trick.led.exists and spades and not turn.hand & TOP_SPADES and TOP_SPADES & ~trick.played:
        return highest(spades)
    high = of_suit(turn.legal, trick.led.suit) & ~TOP_SPADES if trick.waiting == 1 else 0
    is_free = not trick.cards & turn.deal.penalties and not turn.legal & TOP_SPADES & ~trick.beaters
    return highest(high) if high and is_free else duck(turn)


@strategy
def chase(turn: chase_the_face.Turn) -> bool:
    """Chase the Face in three rules."""
    passed = turn.gave_up.exists
    if turn.safe or count(turn.kings) + passed == turn.players - 1:
        return not turn.safe
    if count(turn.swapped & ~(turn.swapped >> 1)) > passed:  # an earlier run of swaps has stopped
        return turn.rank <= 3
    return turn.rank <= (7 if turn.players <= 3 else 6 if turn.players == 4 else 5)


@strategy
def show_nothing(layout: pelmanism.Layout) -> int:
    """Forgets nothing, and turns a known card second if the pairs left and the cards known add up to even."""
    if layout.first == pelmanism.NOWHERE or layout.match != pelmanism.NOWHERE:
        return perfect(layout)
    left = known = 0
    for position, kind in enumerate(layout.kinds):
        left += kind != pelmanism.TAKEN
        known += kind >= 0 and position != layout.first
    return known_card(layout) if known and (left // 2 + known) % 2 == 0 else perfect(layout)


@strategy
def thrifty(turn: karnoeffel.Turn) -> int:
    """Leads the Devil, leaves a partner's trick alone, and wins with the weakest card that will."""
    trick, devil = turn.trick, make_card(DEVIL, turn.deal.chosen)
    plain = turn.legal & ~karnoeffel.trumps(turn.deal.chosen)
    if not trick.led.exists:
        return devil if holds(turn.legal, devil) else highest(plain) if plain else weakest(turn, turn.legal)
    winners = turn.legal & trick.beaters
    if winners and trick.winner != karnoeffel.partner(trick.seat):
        return weakest(turn, winners)
    return weakest(turn, prefer(turn.legal, ~(1 << devil)))
