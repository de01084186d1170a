from conformance.protocol import Case, Way
from reference.knock_out_whist import play

DOGS = {"players": 7, "dogs-life": True}

CASE = Case(
    reference=play,
    keys={"players": 7, "cards": 3, "trumps": "turned"},
    variants=[
        {"players": 2, "cards": 1},
        {"players": 2},
        {"players": 7, "trumps": "turned"},
        DOGS,
        DOGS | {"players": 3},
    ],
    simplest="lowest",
    thoughtful=["win-cheaply", "draw-trumps", "trick-first"],
    ways={"search": Way("search:playouts=8", trials=40), "eager-dog": Way(rules=DOGS)},
    parameters={"search:playouts": 200},
)
