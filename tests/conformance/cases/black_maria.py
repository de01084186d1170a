from conformance.protocol import Case, Change, Way
from reference.black_maria import play


def audit(rules, totals):
    """Each deal has one whole win, and each spade one taker."""
    for name in {"win", "takes_queen", "takes_king", "takes_ace"} & set(totals):
        ((value, weight),) = totals[name]
        assert value * rules.players == weight


CASE = Case(
    reference=play,
    keys={
        "players": 5,
        "pass-cards": 0,
        "pass-to": "left",
        "queen": 0,
        "king": 0,
        "ace": 100,
        "opening": "lowest-club",
        "clean-first-trick": Change(True, {"players": 6}),
        "moon": Change(True, {"players": 4}),
    },
    variants=[
        {"preset": "hearts", "players": 6, "pass-cards": 4, "opening": "eldest", "king": 100, "ace": 100},
        {"preset": "hearts", "players": 3, "pass-cards": 1, "queen": 0},
    ],
    simplest="high-cards+lowest",
    thoughtful=["high-cards+duck", "high-cards+counter", "danger+counter"],
    ways={
        "search": Way("search:playouts=8,pass-playouts=8", trials=20),
        "defender": Way(rules={"preset": "hearts"}),
    },
    parameters={"search:playouts": 100, "search:pass-playouts": 200},
    deals=3,
    audit=audit,
)
