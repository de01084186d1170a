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
        "jack": -10,
        "no-tricks": Change(-5, {"players": 6}),
        "match-to": 50,
    },
    variants=[
        {"preset": "hearts", "players": 6, "pass-cards": 4, "opening": "eldest", "king": 100, "ace": 100},
        {"preset": "hearts", "players": 3, "pass-cards": 1, "queen": 0},
        {"players": 6, "pass-to": "across", "jack": -100, "no-tricks": -7, "moon": True},
        {"players": 5, "pass-to": "rotate", "jack": -10, "match-to": 30},
    ],
    simplest="high-cards+lowest",
    thoughtful=["high-cards+duck", "high-cards+counter", "danger+counter"],
    ways={
        "search": Way("search:playouts=8,pass-playouts=8", trials=20),
        "defender": Way(rules={"preset": "hearts"}),
        "jack-chaser": Way(rules={"preset": "hearts", "jack": -10}),
        "match-player": Way(rules={"preset": "hearts-match", "match-to": 40}),
    },
    parameters={"search:playouts": 100, "search:pass-playouts": 200},
    may_beat_default=dict.fromkeys(["jack-chaser", "match-player"], "It is for a house rule."),
    told=[{"preset": "standard"}, {"preset": "hearts"}, {"preset": "hearts-match", "match-to": 25}],
    deals=2,
    audit=audit,
)
