from conformance.protocol import Case, Way
from reference.chase_the_face import play

CASE = Case(
    reference=play,
    keys={"players": 3, "lives": 1, "ties": "first", "cut-king": "loses"},
    variants=[
        {"players": 20, "lives": 1, "ties": "all"},
        {"players": 2, "lives": 10, "ties": "all", "cut-king": "loses"},
        {"players": 2, "lives": 1, "ties": "all"},
    ],
    simplest="threshold",
    thoughtful=["careful", "by-seat", "shrewd", "optimal"],
    ways={"optimal": Way(rules={"players": 4})},  # it solves each size of table before it plays
    may_beat_default={"optimal": "it is not quick to start"},
)
