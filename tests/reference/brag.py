"""Brag, slowly and plainly. A card is (rank, suit), with ace 14 and suits 0 to 3 for C, D, H, S."""

from fractions import Fraction
from itertools import product

RETIRE, SEE = 0, -1
RANKS = {"J": 11, "Q": 12, "K": 13, "A": 14}
PACK = list(product(range(2, 15), range(4)))

BRAGGER_ORDER = ["High card", "Wild pair", "Pair", "Wild three", "Three"]
MODERN_ORDER = ["High card", "Pair", "Flush", "Run", "Running flush", "Prial"]
RUNS = [[low + 2, low + 1, low] for low in range(2, 13)] + [[14, 3, 2]]
PRIALS = [2, *range(4, 15), 3]


def read_cards(text):
    names = [] if text == "none" else text.split()
    return [(RANKS.get(name[:-1]) or int(name[:-1]), "CDHS".index(name[-1])) for name in names]


def natural(ranks):
    """How many match, and the ranks with the matching ones first."""
    return max(map(ranks.count, ranks)), sorted(ranks, key=lambda rank: (ranks.count(rank), rank))[::-1]


def with_braggers(hand, braggers):
    """A Bragger tries every rank."""
    options = [range(2, 15) if card in braggers else [card[0]] for card in hand]
    matching, order = max(natural(ranks) for ranks in product(*options))
    if any(card in braggers for card in hand):
        return {2: "Wild pair", 3: "Wild three"}[matching], order
    return {1: "High card", 2: "Pair", 3: "Three"}[matching], order


def modern(hand, best_prial="three"):
    matching, order = natural([rank for rank, _ in hand])
    flush = len({suit for _, suit in hand}) == 1
    if matching == 3:
        return "Prial", [PRIALS.index(order[0]) if best_prial == "three" else order[0]]
    if order in RUNS:
        return "Running flush" if flush else "Run", [RUNS.index(order)]
    return "Flush" if flush else "Pair" if matching == 2 else "High card", order


def worth(rules, hand):
    """Something that sorts as the hands do, and ends with the name of the class."""
    if rules["ranking"] == "modern":
        name, order = modern(hand, rules["best-prial"])
        return MODERN_ORDER.index(name), order, name
    name, order = with_braggers(hand, read_cards(rules["braggers"]))
    return BRAGGER_ORDER.index(name), order, name


def may_see(rules, seat, still_in, blind):
    if rules["see-with"] == "two" and len(still_in) != 2:
        return False
    return seat in blind or not any(other in blind for other in still_in)


def bet(rules, hands, decide, stake):
    """Who is left in, what everybody has paid, who paid to see, and who never looked."""
    seats = list(range(rules["players"]))
    dealer, opened = seats[-1], stake
    paid = [rules["ante"] + stake * (seat == dealer) for seat in seats]
    still_in, history, seeing_allowed, blind = seats.copy(), [], False, set(seats if rules["blind"] else ())
    for seat in seats * rules["circuits"]:
        if seat not in still_in:
            continue
        if seat in blind and decide(seat, "look", [0, 1], (opened, *history)):
            blind.remove(seat)
            history.append((seat, "looks"))
        seeing_allowed = seeing_allowed or seat == dealer
        legal = [RETIRE, *range(stake, rules["max-stake"] + 1)]
        legal += [SEE] * (seeing_allowed and may_see(rules, seat, still_in, blind))
        move = decide(
            seat, "bet", legal, (None if seat in blind else frozenset(hands[seat]), opened, *history)
        )
        history.append((seat, move))
        times = 2 if rules["blind"] and seat not in blind else 1
        if move == SEE:
            paid[seat] += times * {"plus-one": stake + 1, "double": stake * 2}[rules["see-cost"]]
            return still_in, paid, seat, blind
        if move == RETIRE:
            still_in.remove(seat)
            if len(still_in) == 1:
                break
        else:
            stake = move
            paid[seat] += times * stake
    return still_in, paid, None, blind


def play(rules, choose, decide, record):
    stake = rules["opening-stake"]
    if rules["dealer-chooses"]:
        stake = decide(rules["players"] - 1, "open", list(range(stake, rules["max-stake"] + 1)), ())
    pack, hands = PACK.copy(), [[] for _ in range(rules["players"])]
    for hand in hands:
        for _ in range(3):
            hand.append(choose(pack.copy()))
            pack.remove(hand[-1])
    worths = [worth(rules, hand) for hand in hands]
    still_in, paid, asker, blind = bet(rules, hands, decide, stake)
    winners = [seat for seat in still_in if all(worths[seat] >= worths[other] for other in still_in)]
    if rules["tied-see"] == "asker-loses" and asker in winners and len(winners) > 1:
        winners.remove(asker)
    profits = [Fraction(sum(paid), len(winners)) * (seat in winners) - own for seat, own in enumerate(paid)]
    record(None, "unseen", 0, len(still_in) == 1)
    for seat, profit in enumerate(profits):
        record(seat, "win", 0, seat in winners)
        record(seat, "won_unseen", 0, still_in == [seat])
        record(seat, "best_hand", 0, worths[seat] == max(worths))
        record(seat, "by_class", worths[seat][-1], profit)
        record(seat, "by_seat", seat, profit)
        if rules["blind"]:
            record(seat, "looked", 0, seat not in blind)
    return profits
