from conformance.protocol import Case, Change, Way
from reference.brag import play

PUB = {"preset": "pub"}
SMALL = {"players": 2, "max-stake": 2, "circuits": 2}

CASE = Case(
    reference=play,
    keys={
        "players": 2,
        "ranking": "modern",
        "braggers": "none",
        "ante": 2,
        "max-stake": 1,
        "see-cost": "double",
        "circuits": 1,
        "opening-stake": 2,
        "dealer-chooses": Change(True, strategy="random"),
        "see-with": "two",
        "tied-see": Change("asker-loses", {"braggers": "AS AH AD AC"}, "threshold", 20_000),
        "best-prial": Change("ace", {"ranking": "modern", "players": 8}, "threshold", 1_000_000),
    },
    variants=[
        {"players": 8, "ante": 100, "max-stake": 100, "circuits": 20, "see-cost": "double"},
        {"players": 8, "braggers": "AS AH AD AC", "max-stake": 1, "circuits": 1},
        {"players": 3, "blind": True, "opening-stake": 3, "circuits": 6},
    ],
    ways={
        "optimal": Way(rules=SMALL),
        "stay-blind": Way(rules=PUB),
        "look-first": Way(rules=PUB),
        "open-with": Way(rules={"dealer-chooses": True}),
    },
    parameters={"bluffer:turns": Change(3, trials=2000)},
    simplest="threshold",
    thoughtful=["percentile", "bluffer", "slow-play", "pot-odds"],
    may_beat_default={
        "optimal": "It plays only two-handed, and must first solve the game.",
        "sound": "Plain simulations keep the opponent that they were released with.",
    },
    contest=40_000,
)
