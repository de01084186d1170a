"""For strategies that search: deal the hidden cards in a way that fits what is known, and play them out."""

from collections.abc import Callable

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.knock_out_whist.game import (
    MOST_PLAYERS,
    Deal,
    Dog,
    Naming,
    Turn,
    after,
    dog_of,
    dogs_turn,
    dogs_with_cards,
    next_to_act,
    take,
    took_most,
    tricks_taken,
    turn_of,
)
from cardsim.games.tricks import NO_CARD, Trick, first_trick, seat_at
from cardsim.games.tricks.worlds import HAND, deal_hidden, note_others
from cardsim.model.cards import PACK, Card, draw, holds, only

Judge = Callable[[Deal, int, int, int], int]
Policy = Callable[[Turn], int]
DogPolicy = Callable[[Dog], bool]


def _imagine(trick: Trick, hand: int, size: int, deal: Deal, holders: int, rng: Rng, world: Ints) -> None:
    """The full players began this trick with `size` cards, and `holders` are the dogs that have theirs."""
    turned = 0 if deal.turned == NO_CARD else only(deal.turned)
    unseen = PACK & ~(hand | trick.played | turned)
    world[HAND + trick.seat] = hand
    note_others(trick, size, unseen, world)
    deal_hidden(trick, unseen, False, rng, world)
    if deal.dogs:  # they come last, since a knock rules out no card
        for seat in range(MOST_PLAYERS):
            if holds(trick.seats, seat):
                unseen &= ~world[HAND + seat]
        for seat in range(MOST_PLAYERS):
            if holds(deal.dogs, seat) and seat != trick.seat:
                world[HAND + seat] = draw(unseen, 1, rng) if holds(holders, seat) else 0
                unseen ^= world[HAND + seat]


def imagine(turn: Turn, rng: Rng, world: Ints) -> None:
    """Fill `world` with hands that fit the cards played, the voids shown and the card turned up."""
    holders = turn.deal.dogs
    for index in range(len(turn.history) if holders else 0):
        holders &= ~only(seat_at(turn.history, index))
    _imagine(turn.trick, turn.hand, count(turn.hand), turn.deal, holders, rng, world)


def imagine_dog(dog: Dog, rng: Rng, world: Ints) -> None:
    """As `imagine`, for a dog."""
    trick = dogs_turn(dog.trick, dog.seat)
    _imagine(trick, only(dog.card), dog.tricks_left + 1, dog.deal, dog.dogs_with_cards, rng, world)


def _named(naming: Naming, suit: int) -> Deal:
    return Deal(count(naming.hand), suit, Card(NO_CARD), naming.dogs, naming.mercy)


def imagine_naming(naming: Naming, rng: Rng, world: Ints) -> None:
    """Fill `world` with a deal of the cards that you do not hold."""
    trick, deal = first_trick(naming.seats, naming.seat), _named(naming, 0)
    _imagine(trick, naming.hand, deal.size, deal, deal.dogs, rng, world)


def _is_winning(dog: Dog) -> bool:
    return holds(dog.trick.beaters, dog.card)


def _play_on(
    policy: Policy, judge: Judge, dog_policy: DogPolicy
) -> Callable[[Deal, Trick, int, int, Ints], int]:
    """A function that finishes a hand from your seat onwards, and judges it for you."""

    def finish(deal: Deal, trick: Trick, you: int, to_come: int, world: Ints) -> int:
        seat, history = you, world[:0]
        for _ in range(deal.size - tricks_taken(trick)):
            while to_come:
                seat = next_to_act(trick, to_come, seat)
                to_come &= ~only(seat)
                if holds(trick.seats, seat):
                    trick = after(deal, trick, policy(turn_of(deal, trick, world, history, to_come)))
                else:
                    dog = dog_of(deal, trick, world, seat, to_come)
                    if dog.tricks_left == 0 or dog_policy(dog):
                        trick = after(deal, dogs_turn(trick, seat), dog.card)
            while trick.waiting:
                trick = after(deal, trick, policy(turn_of(deal, trick, world, history, 0)))
            trick = take(deal, trick)
            seat, to_come = trick.winner, dogs_with_cards(deal, trick, world)
        return judge(deal, you, trick.takers, took_most(trick, trick.takers))

    return finish


def playout(
    policy: Policy, judge: Judge, dog_policy: DogPolicy = _is_winning
) -> Callable[[Turn, int, Ints], int]:
    """`value(turn, card, world)`, if you play the card and then all play the policies to the end of the hand.

    The value is `judge(deal, your seat, the seats that took a trick, the seats with most tricks)`.
    Without a policy of their own, dogs play as soon as their card would be winning.
    """
    finish = _play_on(policy, judge, dog_policy)

    def value(turn: Turn, card: int, world: Ints) -> int:
        trick = after(turn.deal, turn.trick, card)
        return finish(turn.deal, trick, turn.trick.seat, turn.dogs_to_come, world)

    return value


def dog_playout(
    policy: Policy, judge: Judge, dog_policy: DogPolicy = _is_winning
) -> Callable[[Dog, int, Ints], int]:
    """`value(dog, plays, world)`: as `playout`, if you play your card (1) or knock (0)."""
    finish = _play_on(policy, judge, dog_policy)

    def value(dog: Dog, plays: int, world: Ints) -> int:
        trick = after(dog.deal, dogs_turn(dog.trick, dog.seat), dog.card) if plays else dog.trick
        return finish(dog.deal, trick, dog.seat, dog.dogs_to_come, world)

    return value


def naming_playout(
    policy: Policy, judge: Judge, dog_policy: DogPolicy = _is_winning
) -> Callable[[Naming, int, Ints], int]:
    """`value(naming, suit, world)`: as `playout`, if you name that suit."""
    finish = _play_on(policy, judge, dog_policy)

    def value(naming: Naming, suit: int, world: Ints) -> int:
        trick = first_trick(naming.seats, naming.seat)
        return finish(_named(naming, suit), trick, naming.seat, naming.dogs, world)

    return value
