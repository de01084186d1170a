from collections import Counter
from functools import partial
from unittest.mock import patch

from cardsim.games.twenty_one import rules
from cardsim.games.twenty_one.round import shoe
from conformance.cases.pontoon import one_at_a_time
from conformance.protocol import Case, Change, Way
from conformance.replay import check_agreement, check_no_leak
from reference.blackjack import play

OVERTIME = 12


def replayed(check, scenario, trials):
    """The reserved cards are drawn where the suite can watch, and a sitting is kept short."""
    found, seats = Counter(), scenario.game.seatings(scenario)
    with patch.object(shoe, "two_places", one_at_a_time), patch.object(rules, "MOST_OVERTIME", OVERTIME):
        for trial in trials:
            reference = partial(play, hero=seats[trial % len(seats)], overtime=OVERTIME)
            found.update(check(reference, scenario, [trial]))
    return found


def audit(rules, totals):
    """The rows of each breakdown share out one profit."""
    assert sum(value for value, _ in totals["by_hand"]) == sum(value for value, _ in totals["outcome"])
    assert sum(totals[name][0][0] for name in ("win", "push", "loss")) == totals["win"][0][1]


SHOE = {"penetration": "50%", "decks": 1, "sitting": 4}
RANDOM = partial(Change, strategy="random", trials=20_000)
KEYS = {
    "decks": RANDOM(2),
    "removed": RANDOM("A 5 5 10"),
    "h17": RANDOM(True),
    "blackjack-pays": RANDOM("6:5"),
    "double": RANDOM("9-11"),
    "das": RANDOM(False),
    "max-hands": RANDOM(2),
    "resplit-aces": RANDOM(True),
    "hit-split-aces": RANDOM(True),
    "surrender": RANDOM("early-ten"),
    "hole-card": RANDOM("none"),
    "charlie": RANDOM(5),
    "insurance": RANDOM(False),
    "penetration": RANDOM(40, {"sitting": 4}, trials=50),
    "players": RANDOM(3, SHOE, trials=50),
    "spots": RANDOM(2, {"players": 3}, trials=50),
    "max-bet": RANDOM(3),
    "sitting": RANDOM(3, trials=50),
}
CASE = Case(
    reference=play,
    keys=KEYS,
    variants=[
        {**SHOE, "players": 7, "spots": 3, "penetration": "100%", "surrender": "early"},
        {"decks": "infinite", "hole-card": "none", "surrender": "late", "charlie": 5, "sitting": 2},
    ],
    ways={
        "basic": Way(rules={}),
        "count": Way(rules=SHOE, trials=300),
        **dict.fromkeys(("martingale", "paroli", "dalembert"), Way(rules={"sitting": 20}, trials=100)),
    },
    parameters={"flat:units": 2, "count:system": "ko", "count:ramp": "1/9", "count:indices": "best"},
    simplest="mimic",
    thoughtful=["optimal", "basic"],
    told=[{}, {"preset": "european"}, {**SHOE, "players": 3, "surrender": "early"}],
    trials=500,
    contest=50_000,
    audit=audit,
    agreement=partial(replayed, check_agreement),
    no_leak=partial(replayed, check_no_leak),
)
