"""What the references of the trick games share. A card is a (rank, suit) pair, and a play is (seat, card)."""

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)


def full_pack():
    return [(rank, suit) for rank in range(2, 15) for suit in range(4)]


def code(card):
    return 4 * card[0] + card[1]


def deal(pack, number, choose):
    hand = []
    for _ in range(number):
        hand.append(choose(pack))
        pack.remove(hand[-1])
    return sorted(hand)


def suit_to_follow(hand, trick):
    return [card for card in hand if trick and card[1] == trick[0][1][1]] or list(hand)


def play_trick(order, hands, allowed, decide, knows):
    trick = []
    for seat in order:
        choices = {code(card): card for card in allowed(hands[seat], trick)}
        card = choices[decide(seat, "play", choices, (tuple(hands[seat]), tuple(trick), knows(seat)))]
        hands[seat].remove(card)
        trick.append((seat, card))
    return trick
