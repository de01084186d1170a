"""Strategies for Karnoeffel. Each plays both seats of a side, neither of which sees the other's hand."""

from cardsim import Rng, strategy
from cardsim.cards import (
    PACK,
    QUEEN,
    highest,
    holds,
    lowest,
    make_card,
    of_rank,
    of_suit,
    only,
    pick,
    rank_of,
    suit_of,
)
from cardsim.games.karnoeffel import Turn, beaters, face_up, imagine, partner, playout, trumps
from cardsim.games.tricks import NO_CARD, prefer, seat_after
from cardsim_strategies.tricks import SEARCH_MEMORY, Memory, Playouts, list_moves, searcher

DEVIL = 7
SMALL = sum(of_rank(PACK, rank) for rank in (2, 3, 4, 5))  # as trumps, the lower of these is the stronger
HEAD_START = 4  # in stakes over all playouts, for the move that the policy would make


@strategy(name="random")
def random_card(turn: Turn, rng: Rng) -> int:
    """Any legal move, each as likely as the next."""
    return pick(turn.legal, rng)


def weakest(turn: Turn, cards: int) -> int:
    """The lowest plain card, or else the weakest trump. Trumps run 5, 4, 3, 2, 6, jack."""
    plain, small = cards & ~trumps(turn.deal.chosen), cards & SMALL
    return highest(small) if small and not plain else lowest(plain if plain else cards)


def strongest(turn: Turn, cards: int) -> int:
    """The best trump, or else the highest plain card."""
    held = cards & trumps(turn.deal.chosen)
    return lowest(held) if held and not held & ~SMALL else highest(held if held else cards)


@strategy
def greedy(turn: Turn) -> int:
    """Try for every trick, even a partner's: play the strongest card that wins, or else throw the weakest."""
    winners = turn.legal & turn.trick.beaters
    return strongest(turn, winners) if winners else weakest(turn, turn.legal)


def shown_by(turn: Turn, seat: int) -> int:
    """A seat's face-up card as a set, if it is plain and still held. A trump is worth forcing out."""
    return only(face_up(turn.deal, seat)) & ~(turn.trick.played | trumps(turn.deal.chosen))


def lead(turn: Turn, devil: int) -> int:
    """The Devil; or low, to a partner's court card; or a high plain card that no face-up one beats."""
    seat, chosen = turn.trick.seat, turn.deal.chosen
    plain, left = turn.legal & ~trumps(chosen), seat_after(turn.trick, seat)
    if holds(turn.legal, devil):
        return devil
    if not plain:
        return weakest(turn, turn.legal)
    best, partners = highest(plain), highest(shown_by(turn, partner(seat)))
    if rank_of(partners) >= max(QUEEN, rank_of(best) + 1) and of_suit(plain, suit_of(partners)):
        return lowest(of_suit(plain, suit_of(partners)))
    is_covered = (shown_by(turn, left) | shown_by(turn, partner(left))) & beaters(chosen, best, best)
    return highest(prefer(plain, ~only(best))) if is_covered else best


@strategy(name="partner")
def partner_card(turn: Turn) -> int:
    """Spare a partner's trick, lead the Devil, and allow for the face-up cards that are yet to be played."""
    trick, chosen = turn.trick, turn.deal.chosen
    devil, mate = make_card(DEVIL, chosen), partner(trick.seat)
    if trick.led == NO_CARD:
        return lead(turn, devil)
    winners = turn.legal & trick.beaters
    threat = shown_by(turn, seat_after(trick, trick.seat)) & trick.beaters if trick.waiting > 1 else 0
    safe = winners & beaters(chosen, trick.led, lowest(threat)) if threat else 0
    partner_can_win = trick.waiting == 3 and shown_by(turn, mate) & trick.beaters
    if not winners or partner_can_win or (trick.winner == mate and not safe):
        return weakest(turn, prefer(turn.legal, ~only(devil)))
    return weakest(turn, prefer(winners, safe))


best_card = searcher(imagine, playout(partner_card), HEAD_START)


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_card(turn: Turn, rng: Rng, memory: Memory, playouts: Playouts = 600) -> int:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    return best_card(turn, list_moves(turn.legal, partner_card(turn), memory), playouts, rng, memory)
