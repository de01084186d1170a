"""For strategies that search: deal the hidden cards in a way that fits what is known, and play them out."""

from collections.abc import Callable

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.black_maria.game import (
    ALL_HEARTS,
    BREAKS_HEARTS,
    JACK_OF_DIAMONDS,
    Deal,
    Hands,
    Passing,
    Turn,
    after,
    exchange,
    final_penalty,
    opening,
    receiver,
    take,
    turn_of,
)
from cardsim.games.tricks import Trick, card_at, seat_at
from cardsim.games.tricks.worlds import (
    HAND,
    KNOWN,
    PASSED,
    POSSIBLE,
    RECEIVED,
    deal_hidden,
    note_held,
    note_hidden,
    play_on,
)
from cardsim.model.cards import PACK, Cards, draw, holds, of_suit, only, suit_of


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
            if holds(BREAKS_HEARTS, card_at(history, index)):
                if index % deal.players == 0 and holds(ALL_HEARTS, card_at(history, index)):
                    world[POSSIBLE + seat_at(history, index)] &= ALL_HEARTS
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


def _hands_in(world: Ints) -> Hands:
    return Hands(world[HAND:], world[PASSED:], world[RECEIVED:])


def _turn_in(deal: Deal, trick: Trick, world: Ints, history: Ints) -> Turn:
    return turn_of(deal, trick, _hands_in(world), history)


def _is_decided(deal: Deal, trick: Trick) -> bool:
    """Whether every card that counts has been taken, so that the tricks to come change nothing."""
    counting = deal.penalties | only(JACK_OF_DIAMONDS) if deal.jack else deal.penalties
    return not (deal.pack if deal.no_tricks else counting) & ~trick.earlier


def playout(policy: Callable[[Turn], int]) -> Callable[[Turn, int, Ints], int]:
    """`value(turn, card, world)`: minus the penalty, if you play the card and then all play the policy."""
    finish = play_on(_turn_in, after, take, _is_decided, policy)

    def value(turn: Turn, card: int, world: Ints) -> int:
        end = finish(turn.deal, after(turn.deal, turn.trick, card), world)
        return -final_penalty(turn.deal, end, turn.trick.seat)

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
    finish = play_on(_turn_in, after, take, _is_decided, policy)

    def value(passing: Passing, cards: int, world: Ints) -> int:
        deal, world[PASSED + passing.seat] = passing.deal, cards
        for seat in range(deal.players):
            world[HAND + seat] = world[KNOWN + seat]
        exchange(deal, _hands_in(world))
        return -final_penalty(deal, finish(deal, opening(deal, _hands_in(world)), world), passing.seat)

    return value
