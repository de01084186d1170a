"""Stopping a moon."""

from typing import Annotated

from cardsim import Between, strategy
from cardsim.cards import HEARTS, PACK, above, count, highest, lowest, of_suit, suit_of
from cardsim.games.black_maria import Turn
from cardsim.games.tricks import NO_CARD, prefer, score_of, seat_after
from cardsim_strategies.black_maria.counting import counter, still_to_come

NOBODY = -1
ALL_HEARTS = of_suit(PACK, HEARTS)


def shooter(turn: Turn, alarm: int) -> int:
    """The opponent who has taken every penalty so far, if those come to `alarm` points."""
    found = NOBODY
    for seat in range(turn.deal.players):
        if score_of(turn.trick, seat):
            if found != NOBODY or seat == turn.trick.seat:
                return NOBODY
            found = seat
    return found if found != NOBODY and score_of(turn.trick, found) >= alarm else NOBODY


def is_still_to_play(turn: Turn, seat: int) -> bool:
    """Whether this seat plays to the trick after us."""
    later = turn.trick.seat
    for _ in range(turn.trick.waiting - 1):
        later = seat_after(turn.trick, later)
        if later == seat:
            return True
    return False


def spare_card(turn: Turn, out: int) -> int:
    """The card least likely to stop a moon: the lowest of the suit whose best card is most outranked."""
    cards = prefer(turn.legal, ~turn.deal.penalties)
    spare, most = lowest(cards), -99
    for suit in range(4):
        ours = of_suit(cards, suit)
        outranked = count(above(of_suit(out, suit), highest(ours | 1)))
        # A card is a stopper only if enough lower ones can be played under those that outrank it.
        uselessness = abs(count(ours) - outranked - 1)
        if ours and uselessness > most:
            spare, most = lowest(ours), uselessness
    return spare


def stop(turn: Turn, threat: int) -> int:
    """Take a heart, or give one to somebody else. Failing that, keep the cards that may yet do so."""
    trick, out, hearts = turn.trick, still_to_come(turn), turn.legal & ALL_HEARTS
    if trick.led == NO_CARD:
        holds_the_top_heart = hearts != 0 and above(out & ALL_HEARTS, highest(hearts)) == 0
        return highest(hearts) if holds_the_top_heart else spare_card(turn, out)
    is_last_word = not is_still_to_play(turn, threat)
    is_losing = is_last_word and trick.winner != threat
    if not of_suit(turn.legal, suit_of(trick.led)):
        return highest(hearts) if hearts and is_losing else spare_card(turn, out)
    if is_losing and trick.cards & turn.deal.penalties:
        return counter(turn)  # somebody else is stopping it
    winners = turn.legal & trick.beaters & ~(turn.deal.penalties & ~ALL_HEARTS)
    if winners and trick.cards & turn.deal.penalties:
        if is_last_word:
            return lowest(winners)
        if above(of_suit(out, suit_of(trick.led)), highest(winners)) == 0:
            return highest(winners)
    return lowest(prefer(turn.legal, ~turn.deal.penalties))


@strategy
def defender(turn: Turn, alarm: Annotated[int, Between(1, 26)] = 2) -> int:
    """Play as `counter`, but stop a moon once one opponent has taken `alarm` points and nobody else any."""
    threat = shooter(turn, alarm) if turn.deal.moon else NOBODY
    return counter(turn) if threat == NOBODY else stop(turn, threat)
