"""Karnoeffel, slowly and obviously."""

from reference.tricks import deal, full_pack, play_trick, suit_to_follow

UNDER, OVER, KING = 11, 12, 13
NAMES = {
    UNDER: "Karnoeffel (J)",
    7: "Devil (7)",
    6: "Pope (6)",
    2: "Emperor (2)",
    3: "Over-taker (3)",
    4: "Under-taker (4)",
    5: "Suit-taker (5)",
}


def beats(card, best, led, chosen):
    """Whether a later card beats the best so far, told as what each named card does, not as one order."""
    commanders = [(2, chosen), (6, chosen), *[led] * (led == (7, chosen)), (UNDER, chosen)]  # weakest first
    if card in commanders or best in commanders:
        return card in commanders and (
            best not in commanders or commanders.index(card) > commanders.index(best)
        )
    takes_up_to = {(3, chosen): OVER, (4, chosen): UNDER, (5, chosen): 10}
    if card in takes_up_to and best in takes_up_to:
        return takes_up_to[card] > takes_up_to[best]
    if card in takes_up_to:
        return best[0] <= takes_up_to[card]
    return card[1] == led[1] and card[0] > takes_up_to.get(best, best[0])


def winner_of(trick, chosen):
    winner, best = trick[0]
    for seat, card in trick[1:]:
        if beats(card, best, trick[0][1], chosen):
            winner, best = seat, card
    return winner


def play(rules, choose, decide, record):
    pack = [card for card in full_pack() if card[0] <= KING]
    face_up = [deal(pack, 1, choose)[0] for _ in range(4)]
    face_down = [deal(pack, 4, choose) for _ in range(4)]
    hands = [sorted([up, *down]) for up, down in zip(face_up, face_down, strict=True)]
    chosen = min(face_up, key=lambda card: card[0])[1]
    leader, tricks, earlier = 0, [0, 0], []

    def allowed(hand, trick):
        if not (earlier or trick or rules["devil-opens"]):
            return [card for card in hand if card != (7, chosen)]
        return suit_to_follow(hand, trick) if rules["follow-suit"] else hand

    while 3 not in tricks:
        order = [(leader + place) % 4 for place in range(4)]
        trick = play_trick(order, hands, allowed, decide, lambda seat: (*face_up, *earlier))
        leader = winner_of(trick, chosen)
        tricks[leader % 2] += 1
        earlier.extend(trick)

    profits = [1 if tricks[seat % 2] == 3 else -1 for seat in range(4)]
    record(None, "leaders_win", 0, profits[0] > 0)
    for seat, profit in enumerate(profits):
        record(seat, "win", 0, profit > 0)
        record(seat, "by_seat", seat % 2, profit)
        for rank, name in NAMES.items():
            if (rank, chosen) in face_down[seat] + face_down[(seat + 2) % 4]:
                record(seat, "named_cards", name, profit)
    return profits
