from dataclasses import replace

from conformance.cases import blackjack
from conformance.cases.blackjack import RANDOM, SHOE

CASE = replace(
    blackjack.CASE,
    keys={
        **blackjack.KEYS,
        "resplit-aces": RANDOM(False),
        "hit-split-aces": RANDOM(False),
        "rescue": RANDOM(False),
        "redouble": RANDOM(True),
        "doubled-ace": RANDOM("one"),
        "bonuses": RANDOM(False),
        "super-bonus": RANDOM(500, {"decks": "infinite"}, strategy="mimic", trials=2_000_000),
    },
    told=[{}, {"preset": "redouble"}, {**SHOE, "players": 3}],
)
