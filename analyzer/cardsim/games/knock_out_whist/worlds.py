"""For strategies that search: deal the hidden cards in a way that fits what is known, and play them out."""

from collections.abc import Callable

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.knock_out_whist.game import Deal, Naming, Turn, after, take, took_most, turn_of
from cardsim.games.tricks import NO_CARD, Trick, first_trick
from cardsim.games.tricks.worlds import deal_hidden, note_hidden, play_on
from cardsim.model.cards import PACK, Card, only

Judge = Callable[[Deal, int, int, int], int]


def _imagine(trick: Trick, hand: int, unseen: int, rng: Rng, world: Ints) -> None:
    note_hidden(trick, hand, unseen, world)
    deal_hidden(trick, unseen, False, rng, world)


def imagine(turn: Turn, rng: Rng, world: Ints) -> None:
    """Fill `world` with hands that fit the cards played, the voids shown and the card turned up."""
    turned = 0 if turn.deal.turned == NO_CARD else only(turn.deal.turned)
    _imagine(turn.trick, turn.hand, PACK & ~(turn.hand | turn.trick.played | turned), rng, world)


def imagine_naming(naming: Naming, rng: Rng, world: Ints) -> None:
    """Fill `world` with a deal of the cards that you do not hold."""
    _imagine(first_trick(naming.seats, naming.seat), naming.hand, PACK ^ naming.hand, rng, world)


def _is_over(deal: Deal, trick: Trick) -> bool:
    return count(trick.earlier) >= deal.size * count(trick.seats)


def playout(policy: Callable[[Turn], int], judge: Judge) -> Callable[[Turn, int, Ints], int]:
    """`value(turn, card, world)`, if you play the card and then all play the policy to the end of the hand.

    The value is `judge(deal, your seat, the seats that stay in, the seats with most tricks)`.
    """
    finish = play_on(turn_of, after, take, _is_over, policy)

    def value(turn: Turn, card: int, world: Ints) -> int:
        end = finish(turn.deal, after(turn.deal, turn.trick, card), world)
        return judge(turn.deal, turn.trick.seat, end.takers & end.seats, took_most(end, end.seats))

    return value


def naming_playout(policy: Callable[[Turn], int], judge: Judge) -> Callable[[Naming, int, Ints], int]:
    """`value(naming, suit, world)`: as `playout`, if you name that suit."""
    finish = play_on(turn_of, after, take, _is_over, policy)

    def value(naming: Naming, suit: int, world: Ints) -> int:
        deal = Deal(count(naming.hand), suit, Card(NO_CARD), 0)
        end = finish(deal, first_trick(naming.seats, naming.seat), world)
        return judge(deal, naming.seat, end.takers & end.seats, took_most(end, end.seats))

    return value
