"""Strategies for Knock Out Whist. Join one for trumps to one for play, as in `longest-suit+win-cheaply`."""

from typing import Annotated

from cardsim import Between, Rng, strategy
from cardsim.cards import PACK, Cards, above, count, highest, holds, lowest, of_suit, pick, suit_of
from cardsim.games.knock_out_whist import (
    Deal,
    Dog,
    Naming,
    Turn,
    dog_playout,
    imagine,
    imagine_dog,
    imagine_naming,
    naming_playout,
    playout,
)
from cardsim.games.tricks import NO_CARD, prefer, score_of
from cardsim_strategies.tricks import SEARCH_MEMORY, Memory, Playouts, distinct, list_moves, searcher


@strategy(name="random")
def random_suit(naming: Naming, rng: Rng) -> int:
    """Any legal move, each as likely as the next."""
    return rng.integers(4)


@strategy(name="random")
def random_card(turn: Turn, rng: Rng) -> int:
    """Any legal move, each as likely as the next."""
    return pick(turn.legal, rng)


@strategy
def longest_suit(naming: Naming) -> int:
    """Name the suit of which you hold most; between equals, the one with the highest card."""
    best = 0
    for suit in range(4):
        cards = of_suit(naming.hand, suit)
        best = max(best, 64 * count(cards) + highest(cards))
    return suit_of(best & 63)


@strategy
def strongest_suit(naming: Naming, length: Annotated[int, Between(0, 30)] = 6) -> int:
    """Name the suit whose ranks add up to most, with `length` more for each card."""
    best = 0
    for suit in range(4):
        strength = 0
        for card in Cards(of_suit(naming.hand, suit)):
            strength += card.rank + length
        best = max(best, 4 * strength + suit)
    return best % 4


def plain(turn: Turn, cards: int) -> int:
    """Those of the cards that are not trumps, or all of them if all are."""
    return prefer(cards, ~of_suit(PACK, turn.deal.trumps))


@strategy(name="lowest")
def lowest_card(turn: Turn) -> int:
    """Play the lowest legal rank."""
    return lowest(turn.legal)


@strategy
def win_cheaply(turn: Turn) -> int:
    """Lead the highest plain card. Beat the best card as cheaply as possible, or else throw the lowest."""
    cards = plain(turn, prefer(turn.legal, turn.trick.beaters))
    return highest(cards) if turn.trick.led == NO_CARD else lowest(cards)


@strategy
def draw_trumps(turn: Turn) -> int:
    """Lead trumps from the top while you have any, and otherwise play as `win-cheaply`."""
    if turn.trick.led == NO_CARD:
        return highest(prefer(turn.legal, of_suit(PACK, turn.deal.trumps)))
    return win_cheaply(turn)


@strategy
def trick_first(turn: Turn, rivals: Annotated[int, Between(0, 12)] = 1) -> int:
    """Make sure of one trick, by leading a good trump or following high. Then win as cheaply as you can.

    A trump is good enough for that if at most `rivals` higher ones are unseen. Trumps are also led when they
    cannot be beaten, or make up half the hand.
    """
    trick, needs_one = turn.trick, score_of(turn.trick, turn.trick.seat) == 0
    trumps, winners = of_suit(turn.legal, turn.deal.trumps), turn.legal & trick.beaters
    if trick.led == NO_CARD and trumps:
        higher = above(of_suit(PACK & ~trick.played, turn.deal.trumps), highest(trumps))
        if count(higher) <= rivals * needs_one or 2 * count(trumps) >= count(turn.hand):
            return highest(trumps)
    if needs_one and trick.waiting > 1 and winners & ~trumps:
        return highest(winners & ~trumps)
    return win_cheaply(turn)


@strategy(name="random")
def random_dog(dog: Dog, rng: Rng) -> bool:
    """Any legal move, each as likely as the next."""
    return rng.integers(2) == 1


@strategy
def eager_dog(dog: Dog) -> bool:
    """As a dog, play the first time that your card would be winning."""
    return dog.card in dog.trick.beaters


@strategy(name="trick-first")
def patient_dog(dog: Dog) -> bool:
    """As a dog, play when your card would be winning; but keep a trump that a higher one could catch."""
    trick, card = dog.trick, dog.card
    is_ruff = card.suit == dog.deal.trumps and trick.led.exists and trick.led.suit != card.suit
    is_top = not above(of_suit(PACK & ~trick.played, card.suit), card)
    is_best_chance = trick.waiting == 0 or is_ruff or is_top or card.suit != dog.deal.trumps
    return card in trick.beaters and is_best_chance


LEADER, FOLLOWER = 7, 4  # their chances of winning the game are roughly in this ratio
DOG_CARDS = 1.5  # a dog's chance is to a follower's roughly as this is to the size of the hand
HEAD_START = 500  # in thousandths of a win over all playouts, for the move that the policy would make


def prospects(deal: Deal, seat: int, survivors: int, best: int) -> int:
    """A seat's chance of winning the game after this hand, in thousandths."""
    dogs = deal.mercy & ~survivors if count(survivors) > 1 else 0
    dog = FOLLOWER * DOG_CARDS / max(deal.size - 1.0, DOG_CARDS)
    share = FOLLOWER + (LEADER - FOLLOWER) * holds(best, seat) / count(best)
    own = dog if holds(dogs, seat) else holds(survivors, seat) * share
    return int(1000 * own / (LEADER + FOLLOWER * (count(survivors) - 1) + dog * count(dogs)))


best_card = searcher(imagine, playout(trick_first, prospects, patient_dog), HEAD_START)
best_suit = searcher(imagine_naming, naming_playout(trick_first, prospects, patient_dog), HEAD_START)
best_for_dog = searcher(imagine_dog, dog_playout(trick_first, prospects, patient_dog), HEAD_START)


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_card(turn: Turn, rng: Rng, memory: Memory, playouts: Playouts = 800) -> int:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    usual = trick_first(turn)
    moves = list_moves(distinct(turn.legal, usual, turn.trick, 0), usual, memory)
    return best_card(turn, moves, playouts, rng, memory)


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_suit(naming: Naming, rng: Rng, memory: Memory, playouts: Playouts = 800) -> int:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    return best_suit(naming, list_moves(0b1111, longest_suit(naming), memory), playouts, rng, memory)


@strategy(name="search", memory=SEARCH_MEMORY, slow=True)
def search_dog(dog: Dog, rng: Rng, memory: Memory, playouts: Playouts = 800) -> bool:
    """Imagine hidden hands that fit all that is known, play each move out on them, and take the best."""
    return best_for_dog(dog, list_moves(0b11, int(patient_dog(dog)), memory), playouts, rng, memory) == 1
