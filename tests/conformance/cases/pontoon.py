import math
from collections import Counter
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from cardsim.games.twenty_one.round import shoe
from conformance.protocol import Case, Change, Way
from conformance.replay import check_agreement, check_no_leak
from games.pontoon.support import choosers, short_overtime
from reference.pontoon import play


def one_at_a_time(deal, pair, size, next_size):
    return deal.integers(size), deal.integers(next_size)


def replayed(check, scenario, trials):
    """The reserved cards are drawn where the suite can watch, and a sitting is kept short."""
    rules = scenario.rules.changed({"sitting": min(scenario.rules.sitting, 6)})
    scenario, found = replace(scenario, rules=rules), Counter()
    seats = scenario.game.seatings(scenario)
    rounded = math.floor if scenario.player.text == "count" else int
    with patch.object(shoe, "two_places", one_at_a_time), short_overtime(scenario) as overtime:
        for trial in trials:
            hero = seats[trial % len(seats)]
            reference = partial(
                play, hero=hero, overtime=overtime, choosers=choosers(scenario, hero), rounded=rounded
            )
            found.update(check(reference, scenario, [trial]))
    return found


def audit(rules, totals):
    """The rows of each breakdown share out one profit. What the punters win, the banker loses."""
    profit = sum(value for value, _ in totals["by_hand"])
    assert profit == sum(value for value, _ in totals["outcome"])
    assert sum(totals[name][0][0] for name in ("win", "push", "loss")) == totals["win"][0][1]
    if rules.bank_passes:
        assert profit == 0 == totals["as_punter"][0][0] + totals["as_banker"][0][0]


COUNTED = {"shuffle": "75%", "max-stake": 10, "sitting": 20}
SHOOT = {"preset": "shoot", "sitting": 20}
RANDOM = partial(Change, strategy="random")
BOOK = partial(Change, strategy="book")  # the default strategy would be solved afresh for every key
SEATED = partial(BOOK, rules={"shuffle": "after-pontoon"}, trials=20)

CASE = Case(
    reference=play,
    keys={
        "decks": BOOK(2),
        "removed": BOOK("A 5 5 K"),
        "players": SEATED(3),
        "min-stake": RANDOM(2, {"max-stake": 3}),
        "max-stake": RANDOM(3),
        "stake-first": Change(True, {"max-stake": 3}, "optimal"),
        "min-stick": BOOK(17),
        "trick-cards": BOOK(6),
        "ties": BOOK("push"),
        "pontoon-ties": BOOK("push"),
        "pontoon-pays": BOOK("3:2"),
        "trick-pays": BOOK(3),
        "twenty-one-pays": BOOK(2),
        "banker-pontoon-takes": BOOK(1),
        "banker-trick-takes": BOOK(1),
        "banker-sticks": BOOK(16),
        "banker-twists-soft": BOOK(True),
        "banker-bust-pays": BOOK("first-stake"),
        "banker-checks": BOOK(False),
        "buys": RANDOM(1),
        "buy-max": RANDOM(1),
        "buy-shrinks": RANDOM(False),
        "buy-after-twist": BOOK(True),
        "twist-after-buy": BOOK(False),
        "buy-after-split": RANDOM(False),
        "split": RANDOM("value"),
        "max-hands": RANDOM(2, {"split": "value"}),
        "split-pontoon": BOOK(False),
        "split-aces-play": BOOK(False),
        "shuffle": SEATED("75%"),
        "bank-passes": SEATED(True),
        "kitty": SEATED(5),
        "max-kitty": RANDOM(15, SHOOT, trials=20),
        "sitting": SEATED(7),
    },
    variants=[
        {"players": 7, "split": "value", "max-stake": 3},
        {**SHOOT, "players": 7, "split": "value", "kitty": 1, "max-stake": 2, "shuffle": "100%"},
        {**SHOOT, "decks": "infinite", "sitting": 1, "banker-shows": True, "banker-checks": False},
    ],
    ways={
        "equilibrium": Way("equilibrium+equilibrium@bank", {}, 1500),
        "best-reply": Way("guarded+best-reply", {"players": 3}, 1500),
        "watchful": Way("book+watchful"),
        "count": Way("count", COUNTED),
        "hi-lo": Way(rules=COUNTED),
        "odds": Way(rules=SHOOT, trials=50),
        "put-up": Way(rules=SHOOT | {"max-kitty": 20}, trials=50),
        "no-shoot": Way(rules=SHOOT, trials=50),
    },
    parameters={
        "flat:units": Change(2, {"max-stake": 2}),
        "count:system": "ko",
        "count:ramp": "1/9",
        "count:indices": Change("best", {"trick-cards": 5, "buys": 1, "split": "none"}),
        "hi-lo:tags": "-1/1/1/1/1/1/1/0/-1/-1",
    },
    simplest="threshold",
    thoughtful=["optimal", "book"],
    may_beat_default=dict.fromkeys(("hi-lo", "count"), "it counts cards, which pays only under other rules"),
    told=[{"preset": name} for name in ("british", "family", "simple", "casino", "blackjack")]
    + [{"preset": name, "sitting": 3} for name in ("british-table", "shoot")],
    trials=1500,
    contest=50_000,
    audit=audit,
    agreement=partial(replayed, check_agreement),
    no_leak=partial(replayed, check_no_leak),
)
