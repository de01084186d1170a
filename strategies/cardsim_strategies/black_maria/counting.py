"""The card counter. `out` is always the set of cards that may yet fall on the trick."""

from typing import Annotated

from cardsim import Between, strategy
from cardsim.cards import HEARTS, above, below, count, highest, lowest, of_suit, only, suit_of
from cardsim.games.black_maria import Turn
from cardsim.games.tricks import NO_CARD, prefer, seat_after, void_suits
from cardsim_strategies.black_maria.passing import LOW_SPADES, TOP_SPADES
from cardsim_strategies.black_maria.playing import costliest

NEVER = 1 << 40  # the cost of a suit that is not held


def still_to_come(turn: Turn) -> int:
    """The cards not yet seen, less those that were passed if their holder has played to this trick."""
    has_played = turn.deal.pass_step >= turn.trick.waiting
    return turn.deal.pack & ~(turn.trick.played | turn.hand | turn.passed * has_played)


def voids_to_come(turn: Turn) -> int:
    """The suits that somebody who has yet to play is known to lack."""
    seat, suits = turn.trick.seat, 0
    for _ in range(turn.trick.waiting - 1):
        seat = seat_after(turn.trick, seat)
        suits |= void_suits(turn.trick, seat)
    return suits


def all_follow(turn: Turn, out: int, voids: int, suit: int, plenty: int) -> bool:
    """Whether those who have yet to play will probably all follow this suit."""
    return ((voids >> suit) & 1 == 0) & (count(of_suit(out, suit)) >= plenty * (turn.deal.players - 1))


def has_exit(hand: int, out: int) -> bool:
    """Whether the hand has a card that can be led and is sure to be beaten."""
    exits = 0
    for suit in range(4):
        theirs = of_suit(out, suit)
        exits |= of_suit(hand, suit) & ((theirs & -theirs) - (theirs != 0))
    return exits != 0


def lead(turn: Turn, out: int, guards: int, plenty: int) -> int:
    """Flush out the top spades if that is safe. Else lead a short suit: high if all should follow, or low."""
    spades, threats = turn.legal & LOW_SPADES, out & TOP_SPADES & turn.deal.penalties
    if (spades != 0) & (threats != 0) & ((count(spades) >= guards) | (turn.hand & TOP_SPADES == 0)):
        return highest(spades)
    voids, cheapest = voids_to_come(turn), NEVER
    for suit in range(4):
        cards, theirs = of_suit(turn.legal, suit), of_suit(out, suit)
        low, safe = cards & -cards, all_follow(turn, out, voids, suit, plenty + 1)
        can_duck = count(theirs & (low - 1)) * (not safe)
        must_win = int(theirs) < int(low)
        cost = count(cards) + 3 * can_duck + 20 * must_win + 10 * (low & TOP_SPADES != 0)
        cheapest = min(cheapest, 8 * cost + 4 * (safe & (suit != HEARTS)) + suit + NEVER * (cards == 0))
    cards, leads_high = of_suit(turn.legal, cheapest & 3), cheapest >> 2 & 1
    return highest(leads_high * prefer(cards, ~TOP_SPADES) | cards & -cards)


def discard(turn: Turn, out: int) -> int:
    """Be rid of a top spade, or else of the card most likely to win a trick, best from a short suit."""
    if turn.legal & TOP_SPADES and (turn.legal | out) & TOP_SPADES & turn.deal.penalties:
        return costliest(turn, turn.legal)
    worst = -NEVER
    for suit in range(4):
        cards, theirs = of_suit(turn.legal, suit), of_suit(out, suit)
        card = highest(cards | 1)
        under = count(below(theirs, card))
        danger = 3 * under - count(theirs) - 2 * count(cards) + 2 * (suit == HEARTS) - 20 * (under == 0)
        worst = max(worst, 64 * danger + card - NEVER * (cards == 0))
    return worst & 63


def follow(turn: Turn, out: int, plenty: int) -> int:
    """Spend a high card on a trick that should cost nothing, if an exit card is left. Otherwise duck."""
    trick, suit, tops = turn.trick, suit_of(turn.trick.led), TOP_SPADES & turn.deal.penalties
    losers = turn.legal & ~trick.beaters
    if losers & TOP_SPADES:
        return costliest(turn, losers)
    cheap = prefer(turn.legal, ~(TOP_SPADES if (out & tops != 0) & (trick.waiting > 1) else tops))
    high = highest(cheap)
    safe = (trick.waiting == 1) | all_follow(turn, out, voids_to_come(turn), suit, plenty)
    free = (trick.cards | only(high)) & turn.deal.penalties == 0
    cashes = safe & free & has_exit(turn.hand ^ only(high), turn.deal.pack & ~(trick.played | turn.hand))
    must_win = (trick.waiting == 1) | (above(of_suit(out, suit), lowest(cheap)) == 0)
    otherwise = losers if losers else cheap if must_win else cheap & -cheap
    return highest(cheap if cashes else otherwise)


@strategy
def counter(
    turn: Turn, guards: Annotated[int, Between(0, 10)] = 3, plenty: Annotated[int, Between(0, 6)] = 2
) -> int:
    """Track the cards, the voids and what was passed; flush out the top spades, and keep exit cards.

    It leads spades even with a top one in hand if it has `guards` lower ones. It trusts the others to follow
    a suit while `plenty` cards of it are out for each of them, or one more if it is leading.
    """
    out = still_to_come(turn)
    if turn.trick.led == NO_CARD:
        return lead(turn, out, guards, plenty)
    if of_suit(turn.legal, suit_of(turn.trick.led)):
        return follow(turn, out, plenty)
    return discard(turn, out)
