"""Pontoon by plain recursion over every card that can come next. It imports nothing from cardsim.

`rules` is a dict of the keys. A shoe is a tuple of counts by value, ace first, and an eleventh for the kings:
where tens split by rank, a hand that starts with a ten-card is taken to start with a king.
"""

from collections import Counter, defaultdict, namedtuple
from fractions import Fraction
from functools import cache

KING = 11
Hand = namedtuple("Hand", "cards prices split")  # a price for each card after the second, 0 if twisted


def value(card):
    return min(card, 10)


@cache
def total(cards):
    hard = sum(map(value, cards))
    return hard + 10 if 1 in cards and hard <= 11 else hard


def is_soft(cards):
    return total(cards) != sum(map(value, cards))


class Pontoon:
    def __init__(self, rules):
        self.rules, self.finite = rules, rules["decks"] != "infinite"
        packs = rules["decks"] if self.finite else 1
        self.shoe = (4 * packs,) * 9 + (12 * packs, 4 * packs)
        for name in ("banker_ends_on", "banker", "pays", "best"):
            setattr(self, name, cache(getattr(self, name)))

    def odds(self, key):
        return float(Fraction(str(self.rules[key]).replace(":", "/")))

    def draws(self, shoe):
        for card, count in enumerate(shoe, start=1):
            if count:
                yield card, count / sum(shoe), self.without(shoe, card)

    def rank(self, cards, split=False):
        if total(cards) > 21:
            return "bust"
        if len(cards) == 2 and total(cards) == 21 and (self.rules["split-pontoon"] or not split):
            return "pontoon"
        return "trick" if len(cards) == self.rules["trick-cards"] else total(cards)

    def banker_ends_on(self, cards, card):
        """His cards after one more, and their rank if he stops there."""
        cards = tuple(sorted((*cards, card)))
        rank, limit = self.rank(cards), self.rules["banker-sticks"]
        twists_soft = self.rules["banker-twists-soft"] and is_soft(cards) and rank == limit < 21
        return cards, rank if isinstance(rank, str) or (rank >= limit and not twists_soft) else None

    def banker(self, cards, shoe):
        ends, size = defaultdict(float), sum(shoe)
        for card, count in enumerate(shoe[:10], start=1):
            after, rank = self.banker_ends_on(cards, card)
            if rank:
                ends[rank] += count / size
            elif count:
                for end, chance in self.banker(after, self.without(shoe, card)).items():
                    ends[end] += chance * count / size
        return ends

    def without(self, shoe, card):
        return (*shoe[: card - 1], shoe[card - 1] - self.finite, *shoe[card:])

    def plain(self, shoe):
        return (*shoe[:9], shoe[9] + shoe[10], 0)

    def pays(self, mine, his):
        if mine == "bust":
            return -1
        if his == "pontoon":
            winner = self.rules["pontoon-ties"] if mine == "pontoon" else "banker"
            return {
                "banker": -self.odds("banker-pontoon-takes"),
                "push": 0,
                "punter": self.odds("pontoon-pays"),
            }[winner]
        if mine == "pontoon":
            return self.odds("pontoon-pays")
        if his == "trick":
            return -self.odds("banker-trick-takes")
        if mine == "trick":
            return self.odds("trick-pays")
        if his == "bust" or mine > his or (mine == his and self.rules["ties"] == "punter"):
            return self.odds("twenty-one-pays") if mine == 21 else 1
        return 0 if mine == his and self.rules["ties"] == "push" else -1

    def wins(self, mine, his, units):
        """What a hand wins with so many first stakes on it."""
        if his == "bust" and mine != "bust" and self.rules["banker-bust-pays"] == "first-stake":
            return self.pays(mine, his)
        return units * self.pays(mine, his)

    def moves(self, hand, hands):
        """'stick', 'split', or the price of a card: 0 to twist. None if the hand has ended."""
        rules, (cards, prices, split) = self.rules, hand
        bought = [price for price in prices if price]
        if (
            isinstance(self.rank(cards, split), str)
            or (total(cards) == 21 and not is_soft(cards))
            or (bought and not rules["twist-after-buy"])
            or (split and cards[0] == 1 and not rules["split-aces-play"])
        ):
            return []
        moves = ["stick"] * (total(cards) >= rules["min-stick"]) + [0]
        if len(bought) < rules["buys"] and (rules["buy-after-twist"] or 0 not in prices):
            most = bought[-1] if bought and rules["buy-shrinks"] else rules["buy-max"]
            moves += range(1, most + 1) if rules["buy-after-split"] or not split else []
        one, other = cards[:2]
        pairs = {
            "none": False,
            "aces": one == other == 1,
            "rank": one == other,
            "value": value(one) == value(other),
        }
        return moves + ["split"] * (len(cards) == 2 and pairs[rules["split"]] and hands < rules["max-hands"])

    def deals(self):
        """Each first card, second card and banker's card that shows, with its chance and the shoe left."""
        for first, chance, shoe in self.draws(self.plain(self.shoe)):
            if first == 10 and self.rules["split"] == "rank":
                first, shoe = KING, (*self.shoe[:10], self.shoe[10] - self.finite)
            for second, then, rest in self.draws(shoe):
                for shown, seen, left in self.draws(rest) if self.rules["banker-shows"] else [(0, 1, rest)]:
                    yield (first, second), (value(shown),) if shown else (), chance * then * seen, left

    def ends(self, shown, shoe):
        """How the banker ends in rounds that are played out."""
        ends = self.banker(shown, self.plain(shoe)).items()
        return [(his, chance) for his, chance in ends if his != "pontoon" or not self.rules["banker-checks"]]

    def checked(self, cards, shown, shoe):
        """The chance that a banker's check ends the round, and what that pays."""
        chance = self.banker(shown, self.plain(shoe)).get("pontoon", 0) * self.rules["banker-checks"]
        return chance, self.pays(self.rank(cards), "pontoon")

    def results(self, choose, stake):
        """The chance of each profit, for `choose(hand, shown, legal moves)` and `stake(first card)`."""

        @cache
        def play(hand, waiting, done, shown, shoe):
            moves = self.moves(hand, 1 + waiting + len(done)) if len(hand.cards) > 1 else None
            move = 0 if moves is None else choose(hand, shown, moves) if moves else "stick"
            fresh, spread = Hand(hand.cards[:1], (), True), Counter()
            if move == "split":
                return play(fresh, waiting + 1, done, shown, shoe)
            if move == "stick":
                done = tuple(
                    sorted((*done, (self.rank(hand.cards, hand.split), 1 + sum(hand.prices))), key=str)
                )
                if waiting:
                    return play(fresh, waiting - 1, done, shown, shoe)
                for his, chance in self.ends(shown, shoe):
                    spread[sum(self.wins(mine, his, units) for mine, units in done)] += chance
                return spread
            for card, chance, rest in self.draws(shoe):
                cards = hand.cards[0], *sorted((*hand.cards[1:], card))
                after = Hand(cards, (*hand.prices, move) if moves else (), hand.split)
                for profit, then in play(after, waiting, done, shown, rest).items():
                    spread[profit] += chance * then
            return spread

        results = Counter()
        for cards, shown, chance, shoe in self.deals():
            checked, pays = self.checked(cards, shown, shoe)
            for profit, then in [(pays, checked), *play(Hand(cards, (), False), 0, (), shown, shoe).items()]:
                results[round(profit * stake(value(cards[0])), 9)] += chance * then
        return results

    def worth(self, hand, move, shown, shoe):
        """A move's profit with best play after it, times the chance that the round is played out."""
        if move == "stick":
            mine, units = self.rank(hand.cards), 1 + sum(hand.prices)
            return sum(p * self.wins(mine, his, units) for his, p in self.ends(shown, shoe))
        return sum(
            chance
            * self.best(Hand(tuple(sorted((*hand.cards, card))), (*hand.prices, move), False), shown, rest)
            for card, chance, rest in self.draws(self.plain(shoe))
        )

    def best(self, hand, shown, shoe):
        moves = [move for move in self.moves(hand, 1) if move != "split"] or ["stick"]
        return max(self.worth(hand, move, shown, shoe) for move in moves)

    def best_profit(self):
        """Of a round that is never split."""
        by_first = Counter()
        for cards, shown, chance, shoe in self.deals():
            checked, pays = self.checked(cards, shown, shoe)
            hand = Hand(tuple(sorted(map(value, cards))), (), False)
            by_first[cards[0]] += chance * (checked * pays + self.best(hand, shown, self.plain(shoe)))
        return sum(max(profit, profit * self.rules["max-stake"]) for profit in by_first.values())
