"""Black Maria, slowly and obviously. A card is a (rank, suit) pair, and a hand is a list."""

from fractions import Fraction
from itertools import combinations

from reference.tricks import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES,
    code,
    deal,
    full_pack,
    play_trick,
    suit_to_follow,
)

SPADES_BY_KEY = {"queen": (12, SPADES), "king": (13, SPADES), "ace": (14, SPADES)}
JACK = (11, DIAMONDS)
REMOVED = {
    3: [(2, CLUBS)],
    4: [],
    5: [(2, CLUBS), (2, DIAMONDS)],
    6: [(2, CLUBS), (2, DIAMONDS), (3, CLUBS), (3, DIAMONDS)],
}


def cost(rules, card):
    return (card[1] == HEARTS) + sum(rules[key] for key, spade in SPADES_BY_KEY.items() if card == spade)


def allowed(rules, hand, trick, earlier, lowest_club):
    cards = suit_to_follow(hand, trick)
    if not earlier and not trick and rules["opening"] == "lowest-club":
        return [lowest_club]
    if not earlier and rules["clean-first-trick"]:
        cards = [card for card in cards if not cost(rules, card)] or cards
    broken = any(card[1] == HEARTS or card == (12, SPADES) for _, card in earlier)
    if not trick and rules["break-hearts"] and not broken:
        cards = [card for card in cards if card[1] != HEARTS] or cards
    return cards


def direction(rules, number):
    """How far to the left the cards go in this deal, if they go at all."""
    ways = {"left": 1, "right": -1, "across": rules["players"] // 2, "hold": 0}
    turns = ["left", "right", "hold"] if rules["players"] % 2 else ["left", "right", "across", "hold"]
    way = turns[number % len(turns)] if rules["pass-to"] == "rotate" else rules["pass-to"]
    return ways[way] if rules["pass-cards"] else 0


def exchange(rules, hands, step, decide):
    """Pass the cards, and return what each seat then remembers of it."""
    players, passed = len(hands), []
    for seat, hand in enumerate(hands):
        choices = {
            sum(1 << code(card) for card in cards): cards for cards in combinations(hand, rules["pass-cards"])
        }
        passed.append(choices[decide(seat, "pass", choices, tuple(hand))] if step else ())
    received = [passed[(seat - step) % players] for seat in range(players)]
    for hand, gone, new in zip(hands, passed, received, strict=True):
        hand[:] = sorted({*hand, *new} - {*gone})
    return list(zip(passed, received, strict=True))


def share(points, scores):
    return Fraction(points == min(scores), scores.count(min(scores)))


def record_all(rules, taken, scores, record):
    players, total = len(scores), 13 + sum(rules[key] for key in SPADES_BY_KEY)
    spades = {key: spade for key, spade in SPADES_BY_KEY.items() if rules[key]}
    for seat, points in enumerate(scores):
        if rules["match-to"] == "none":
            record(seat, "win", 0, share(points, scores))
            record(seat, "by_seat", seat, points)
            record(seat, "spread", max(-(-points // 5), 0), share(points, scores))
        else:
            record(seat, "penalty", 0, points)
        if rules["jack"]:
            record(seat, "takes_jack", 0, JACK in taken[seat])
        if rules["no-tricks"]:
            record(seat, "no_trick", 0, not taken[seat])
        for number, (key, spade) in enumerate(spades.items()):
            taker = next(other for other in range(players) if spade in taken[other])
            record(seat, "takers", number * players + (taker - seat) % players, points)
            record(seat, f"takes_{key}", 0, taker == seat)
        if rules["moon"]:
            record(seat, "moon", 0, sum(cost(rules, card) for card in taken[seat]) == total)


def play_deal(rules, number, eldest, choose, decide, record):
    players = rules["players"]
    pack = [card for card in full_pack() if card not in REMOVED[players]]
    size, lowest_club = len(pack) // players, min(card for card in pack if card[1] == CLUBS)
    hands = [deal(pack, size, choose) for _ in range(players - 1)] + [pack]
    memories = exchange(rules, hands, direction(rules, number), decide)

    leader = eldest
    if rules["opening"] == "lowest-club":
        leader = next(seat for seat in range(players) if lowest_club in hands[seat])
    earlier, taken = [], [[] for _ in range(players)]
    for _ in range(size):
        trick = play_trick(
            [(leader + place) % players for place in range(players)],
            hands,
            lambda hand, trick: allowed(rules, hand, trick, earlier, lowest_club),
            decide,
            lambda seat: (memories[seat], *earlier),
        )
        leader = max((card[0], seat) for seat, card in trick if card[1] == trick[0][1][1])[1]
        taken[leader] += [card for _, card in trick]
        earlier.extend(trick)

    scores = [sum(cost(rules, card) for card in cards) for cards in taken]
    assert sum(scores) == 13 + rules["queen"] + rules["king"] + rules["ace"]
    if rules["moon"] and sum(scores) in scores:
        scores = [sum(scores) - points for points in scores]
    for seat, cards in enumerate(taken):
        scores[seat] += (rules["jack"] if JACK in cards else 0) + (0 if cards else rules["no-tricks"])
    record_all(rules, taken, scores, record)
    return scores


def play(rules, choose, decide, record):
    if rules["match-to"] == "none":
        return play_deal(rules, rules["trial"], 0, choose, decide, record)
    totals, deals = [0] * rules["players"], 0

    def knowing_the_score(seat, decision, legal, knows):
        return decide(seat, decision, legal, (knows, deals, *totals))

    while max(totals) < rules["match-to"]:
        scores = play_deal(rules, deals, deals % len(totals), choose, knowing_the_score, record)
        totals, deals = [a + b for a, b in zip(totals, scores, strict=True)], deals + 1
    record(None, "deals", 0, deals)
    for seat, total in enumerate(totals):
        record(seat, "by_seat", seat, share(total, totals))
    return [share(total, totals) for total in totals]
