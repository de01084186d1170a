from conformance.protocol import Case
from reference.chase_the_face import play

CASE = Case(
    reference=play,
    keys={"players": 3, "lives": 1, "ties": "first", "cut-king": "loses"},
    variants=[
        {"players": 20, "lives": 1, "ties": "all"},
        {"players": 2, "lives": 10, "ties": "all", "cut-king": "loses"},
    ],
    simplest="threshold",
    thoughtful=["shrewd"],
)
