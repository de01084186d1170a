from conformance.protocol import Case, Change
from reference.pelmanism import play

SHORT = {"stalemate": 30}  # without a memory, several packs take too long in plain Python


def audit(rules, totals):
    (pairs, games), (stalemates, _) = totals["pairs_taken"][0], totals["stalemates"][0]
    laid_out = rules.decks * (26 + rules.jokers) if rules.pairs == "none" else rules.pairs
    if stalemates:
        assert pairs * rules.players < games * laid_out
    else:
        assert pairs * rules.players == games * laid_out


CASE = Case(
    reference=play,
    keys={
        "players": 3,
        "decks": Change(2, SHORT, "perfect"),
        "match": Change("colour", SHORT),
        "pairs": 5,
        "stalemate": 3,
    },
    variants=[
        {"players": 1, "pairs": 6},
        {"pairs": 1},
        {"pairs": 9, "stalemate": 40},
        {"players": 12, "decks": 3, "stalemate": 4},
    ],
    simplest="none",
    thoughtful=["perfect", "recent", "fading", "crafty"],
    parameters={"crafty:fight": Change(True, {"pairs": 9, "stalemate": 40}, "crafty")},
    told=[{}, {"players": 1, "pairs": 4}, {"players": 3, "match": "colour", "stalemate": 6}],
    audit=audit,
    deals=2,
    trials=100,
    contest=1000,
)
