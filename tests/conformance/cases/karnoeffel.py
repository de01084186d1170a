from conformance.protocol import Case, Way
from reference.karnoeffel import play

CASE = Case(
    reference=play,
    keys={},
    variants=[{"follow-suit": True, "devil-opens": False}],
    simplest="greedy",
    thoughtful=["partner"],
    ways={"search": Way("search:playouts=8", trials=100)},
    parameters={"search:playouts": 200},
    deals=20,
)
