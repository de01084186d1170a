"""One blackjack chart, and the means to write it out in any form."""

HARD = {
    8: "H H H H H H H H H H",
    9: "H D D D D H H H H H",
    10: "D D D D D D D D H H",
    11: "D D D D D D D D D H",
    12: "H H S S S H H H H H",
    **dict.fromkeys(range(13, 17), "S S S S S H H H H H"),
    17: "S S S S S S S S S S",
}
SOFT = {
    **dict.fromkeys((13, 14), "H H H D D H H H H H"),
    **dict.fromkeys((15, 16), "H H D D D H H H H H"),
    17: "H D D D D H H H H H",
    18: "S Ds Ds Ds Ds S S H H H",
    **dict.fromkeys((19, 20, 21), "S S S S S S S S S S"),
}
PAIRS = {
    **dict.fromkeys((2, 3), "P P P P P P H H H H"),
    4: "H H H P P H H H H H",
    5: "D D D D D D D D H H",
    6: "P P P P P H H H H H",
    7: "P P P P P P H H H H",
    8: "P P P P P P P P P P",
    9: "P P P P P S P P S S",
    10: "S S S S S S S S S S",
    11: "P P P P P P P P P P",
}
COLUMNS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]


def face(card, ten="10"):
    return {10: ten, 11: "A"}.get(card, str(card))


def sections(
    hard=str, soft=lambda total: f"A{total - 11}", pair=lambda card: face(card, "T") * 2, moves=None
):
    """The hard, soft and pair rows, with labels and moves spelt by these functions and this mapping."""
    return [
        [
            [label(hand), *((moves or {}).get(move, move) for move in row.split())]
            for hand, row in table.items()
        ]
        for label, table in ((hard, HARD), (soft, SOFT), (pair, PAIRS))
    ]


def rows(**spellings):
    return [row for section in sections(**spellings) for row in section]


def text(lines, separator=",", header=("", *COLUMNS)):
    return "".join(separator.join(line) + "\n" for line in ([header, *lines] if header else lines))
