"""Chase the Face, slowly and obviously. A card is (rank, suit): the A♣ is (1, 0) and the K♠ (13, 3)."""

from fractions import Fraction
from itertools import pairwise

KING = 13
KEEP, SWAP = 0, 1


def play(rules, choose, decide, record):
    everybody = range(rules["players"])
    lives = dict.fromkeys(everybody, rules["lives"])
    dealer = everybody[-1]
    while len(order := living_from_the_left_of(dealer, lives)) > 1:
        dealt, losers = play_round(rules, order, lives, choose, decide)
        if all(seat in losers and lives[seat] == 1 for seat in order):
            losers = []
        if len(order) == len(everybody):
            record_round(order, dealt, losers, record)
        for seat in losers:
            lives[seat] -= 1
        dealer = living_from_the_left_of(dealer, lives)[0]
    for seat in everybody:
        record(seat, "win_by_seat", seat, lives[seat] > 0)
    return [int(lives[seat] > 0) for seat in everybody]


def living_from_the_left_of(dealer, lives):
    circle = [(dealer + step) % len(lives) for step in range(1, len(lives) + 1)]
    return [seat for seat in circle if lives[seat] > 0]


def play_round(rules, order, lives, choose, decide):
    """The cards dealt, and the seats that lose."""
    pack = [(rank, suit) for rank in range(1, 14) for suit in range(4)]

    def draw():
        return pack.pop(pack.index(choose(pack)))

    dealt = {seat: draw() for seat in order}
    cut = draw()
    held, gave_up, swappers = dict(dealt), {}, []
    kings = {seat: card for seat, card in dealt.items() if card[0] == KING}

    def swaps(seat):
        public = tuple(order), tuple(lives.items()), tuple(kings.items()), tuple(swappers)
        return decide(seat, "swap", [KEEP, SWAP], (held[seat], gave_up.get(seat), public)) == SWAP

    for seat, neighbour in pairwise(order):
        if seat not in kings and neighbour not in kings and swaps(seat):
            gave_up[neighbour] = held[neighbour]
            held[seat], held[neighbour] = held[neighbour], held[seat]
            swappers.append(seat)

    dealer = order[-1]
    if dealer not in kings and swaps(dealer):
        if cut[0] != KING or rules["cut-king"] == "counts":
            held[dealer] = cut
        elif rules["cut-king"] == "loses":
            return dealt, [dealer]

    assert len(set(held.values())) == len(order)
    lowest = min(held.values())
    tied = [seat for seat in order if held[seat][0] == lowest[0]]
    return dealt, {"suit": [min(order, key=held.get)], "all": tied, "first": tied[:1]}[rules["ties"]]


def record_round(order, dealt, losers, record):
    for place, seat in enumerate(order):
        record(seat, "round_loss", 0, seat in losers)
        record(seat, "loss_by_seat", place, seat in losers)
        record(seat, "loss_by_card", dealt[seat][0] - 1, seat in losers)
    *others, dealer = [seat in losers for seat in order]
    record(None, "dealer_edge", 0, Fraction(sum(others), len(others)) - dealer)
