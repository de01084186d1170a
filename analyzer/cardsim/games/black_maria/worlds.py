"""For strategies that search: deal the hidden cards in a way that fits what is known, and play them out."""

from collections.abc import Callable

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.black_maria import law
from cardsim.games.black_maria.views import Passing, Turn, receiver
from cardsim.games.tricks.hands import (
    HAND,
    KNOWN,
    PASSED,
    POSSIBLE,
    RECEIVED,
    deal_hidden,
    note_held,
    note_hidden,
)
from cardsim.games.tricks.trick import card_at, seat_at
from cardsim.games.tricks.turns import play_on
from cardsim.model.cards import PACK, Cards, draw, holds, of_suit, suit_of


def _note_lack_of_choice(turn: Turn, world: Ints) -> None:
    """One who plays a barred card has shown that they hold no other kind."""
    deal, history = turn.deal, turn.history
    if deal.clean_first_trick:
        for index in range(min(deal.players, len(history))):
            card, led = card_at(history, index), card_at(history, 0)
            if holds(deal.penalties, card):
                followed = index > 0 and suit_of(card) == suit_of(led)
                other_suits = ~of_suit(PACK, suit_of(led)) if followed else 0
                world[POSSIBLE + seat_at(history, index)] &= deal.penalties | other_suits
    if deal.break_hearts:
        for index in range(len(history)):
            if holds(law.BREAKS_HEARTS, card_at(history, index)):
                if index % deal.players == 0 and holds(law.ALL_HEARTS, card_at(history, index)):
                    world[POSSIBLE + seat_at(history, index)] &= law.ALL_HEARTS
                break


def imagine(turn: Turn, rng: Rng, world: Ints) -> None:
    """Fill `world` with hands that fit the cards played, the voids shown and the cards passed."""
    deal, trick = turn.deal, turn.trick
    unseen = deal.pack & ~(trick.played | turn.hand | turn.passed)
    note_hidden(trick, turn.hand, unseen, world)
    note_held(receiver(deal, trick.seat), turn.passed & ~trick.played, world)
    _note_lack_of_choice(turn, world)
    deal_hidden(trick, unseen, True, rng, world)
    for seat in range(deal.players):
        world[PASSED + seat] = turn.received if receiver(deal, seat) == trick.seat else 0
        world[RECEIVED + seat] = turn.passed if receiver(deal, trick.seat) == seat else 0
    world[PASSED + trick.seat], world[RECEIVED + trick.seat] = turn.passed, turn.received


def playout(policy: Callable[[Turn], int]) -> Callable[[Turn, int, Ints], int]:
    """`value(turn, card, world)`: minus the penalty, if you play the card and then all play the policy."""
    finish = play_on(law.turn_of, law.after, law.take, law.is_decided, policy)

    def value(turn: Turn, card: int, world: Ints) -> int:
        end = finish(turn.deal, law.after(turn.deal, turn.trick, card), world)
        return -law.final_penalty(turn.deal, end, turn.trick.seat)

    return value


def passing_imaginer(passer: Callable[[Passing], int]) -> Callable[[Passing, Rng, Ints], None]:
    """`imagine(passing, rng, world)`: deal the cards that you do not hold, to players who use `passer`."""

    def imagine_passes(passing: Passing, rng: Rng, world: Ints) -> None:
        deal, pack = passing.deal, passing.deal.pack ^ passing.hand
        world[KNOWN + passing.seat] = passing.hand
        for seat in range(deal.players):
            if seat != passing.seat:
                hand = world[KNOWN + seat] = draw(pack, count(passing.hand), rng)
                world[PASSED + seat] = passer(Passing(Cards(hand), passing.number, seat, deal))
                pack ^= hand

    return imagine_passes


def passing_playout(policy: Callable[[Turn], int]) -> Callable[[Passing, int, Ints], int]:
    """`value(passing, cards, world)`: minus the penalty, if you pass the cards and all play the policy."""
    finish = play_on(law.turn_of, law.after, law.take, law.is_decided, policy)

    def value(passing: Passing, cards: int, world: Ints) -> int:
        deal, world[PASSED + passing.seat] = passing.deal, cards
        for seat in range(deal.players):
            world[HAND + seat] = world[KNOWN + seat]
        law.exchange(deal, world)
        return -law.final_penalty(deal, finish(deal, law.opening(deal, world), world), passing.seat)

    return value
