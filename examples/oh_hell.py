"""One deal of Oh Hell. A card is turned up for trumps, and everybody bids how many tricks they will take.

Follow suit if you can. Each trick scores 1, and an exact bid a bonus. With the hook, the dealer may not bid
so that the bids add up to the number of tricks.
"""

from typing import NamedTuple

from cardsim import Game, Rules, Table, key
from cardsim.cards import ACE, cards_in, count, highest, lowest, of_rank, of_suit, only, suit_of
from cardsim.games.tricks import Trick, first_trick, following, gather, play_card, score_of


class OhHellRules(Rules):
    players: int = key(4, "3 to 7", "How many play.", ge=3, le=7)
    cards: int = key(5, "1 to 7", "How many cards each is dealt.", ge=1, le=7)
    bonus: int = key(10, "0 to 100", "What an exact bid scores.", ge=0, le=100)
    hook: bool = key(True, "yes, no", "The dealer may not make the bids add up.")


class Bidding(NamedTuple):
    trumps: int  # how many you hold
    aces: int  # in the other suits
    cards: int
    barred: int  # the bid that the hook forbids, or -1


class Turn(NamedTuple):
    legal: int  # the cards that you may play, as a set
    wanted: int  # how many more tricks you need
    trick: Trick


game = Game("oh-hell", OhHellRules, title="Oh Hell", default_n=100_000)
bid = game.decision("bid", Bidding, moves=lambda you: [n for n in range(you.cards + 1) if n != you.barred])
card = game.decision("card", Turn, moves=lambda turn: cards_in(turn.legal))
made = game.measure("made", "You make your bid", percent=True)


def take_bids(rules: OhHellRules, table: Table, hands: list[int], trumps: int) -> list[int]:
    bids = [0] * rules.players
    for seat, hand in enumerate(hands):
        held = of_suit(hand, trumps)
        barred = max(rules.cards - sum(bids), -1) if rules.hook and seat == rules.players - 1 else -1
        view = Bidding(count(held), count(of_rank(hand ^ held, ACE)), rules.cards, barred)
        bids[seat] = bid.ask(table, seat, view)
        table.tell("{:Seat} holds {:cards}, and bids {}.", seat, hand, bids[seat])
    return bids


@game.play
def play(rules: OhHellRules, table: Table) -> None:
    hands = [table.deal_set(seat, rules.cards) for seat in range(rules.players)]
    trumps = suit_of(table.turn_up(0))
    table.tell("Trumps are {:suit}.", trumps)
    bids = take_bids(rules, table, hands, trumps)
    trick = first_trick(only(rules.players) - 1, 0)
    for _ in range(rules.cards):
        while trick.waiting:
            seat = trick.seat
            view = Turn(following(hands[seat], trick), bids[seat] - score_of(trick, seat), trick)
            played = card.ask(table, seat, view)
            table.show(played)
            hands[seat] ^= only(played)
            trick = play_card(trick, played, trumps)
        table.tell("{:Seat} takes {:cards}.", trick.winner, trick.cards)
        trick = gather(trick, 1)
    for seat in range(rules.players):
        is_exact = score_of(trick, seat) == bids[seat]
        table.score(seat, score_of(trick, seat) + rules.bonus * is_exact)
        made.record(table, is_exact, seat=seat)


@game.strategy(default=True)
def counting(you: Bidding, a_trump: float = 0.6) -> int:
    """Bid a trick for each ace, and `a_trump` for each trump."""
    tricks = int(you.aces + a_trump * you.trumps + 0.5)
    if tricks != you.barred:
        return tricks
    return tricks - 1 if tricks else 1


@game.strategy(default=True)
def aiming(turn: Turn) -> int:
    """Win with your highest card while you need tricks, and then lose with your highest."""
    winners = turn.legal & turn.trick.beaters
    if turn.wanted > 0:
        return highest(winners) if winners else lowest(turn.legal)
    return highest(turn.legal ^ winners) if turn.legal != winners else lowest(winners)
