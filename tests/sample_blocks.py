"""One block of every kind, for the tests of the renderers. The figures are made up."""

import numpy as np

from cardsim.model.blocks import (
    Bars,
    Bullets,
    Chart,
    Fan,
    Heading,
    Heat,
    Lines,
    Listing,
    Series,
    Shares,
    Text,
)

LEGEND = {"T": "twist", "S": "stick", "B": "buy, or else the second move", "Sp": "split"}
AWKWARD = "<b>$x^$ & [red]a_b_ *c* `d` |e| \\f $\\nope$</b>"


def chart(title="Hard totals", rows=18, columns=tuple("23456789TA")):
    moves = ["T", "S", "Bt", "Sp", ""]
    cells = [[moves[(row // 3 + column // 4) % 5] for column in range(len(columns))] for row in range(rows)]
    return Chart(
        title, "Hand", "Banker's card", [f"hard {4 + r}" for r in range(rows)], columns, cells, LEGEND
    )


def every_plot(words="Sticking on 16 loses least", size=6):
    x = list(range(1, size + 1))
    names = [f"{words} {each}" for each in x]
    wave = np.sin(x) / 10
    share = np.linspace(0, 1, size)
    grid = np.subtract.outer(wave, wave)
    axes = words, words, words
    return [
        Lines(*axes, x, [Series(words, wave, [0.01] * size), Series("exact", [0.0] * size)], percent=True),
        Bars(*axes, names, Series(words, wave, [0.01] * size), note=words),
        Shares(*axes, x, [Series(words, share), Series("raise", 1 - share)], {2: words}),
        Heat(*axes, names, names, grid, [[f"{value:+.2f} ± 0.01" for value in row] for row in grid]),
        Fan(*axes, x, {q: 50 + (q - 0.5) * np.sqrt(share) * 40 for q in (0.05, 0.25, 0.5, 0.75, 0.95)}),
    ]


TABLE = Listing(
    ["Your hand", "How often", "Average result", "Verdict"],
    [
        ["Pontoon", "4.71% ± 0.04%", "+2.000 ± 0.001", "the best hand that a punter can be dealt"],
        ["Bust with the Q♠", "21.3% ± 0.1%", "−1.000", "loses"],
    ],
    "By hand",
)


def every_block(words="Sticking on 16 loses least"):
    return [
        Heading(words),
        Text(words, strong=True),
        Text(words),
        Bullets([words, "A second point."]),
        TABLE,
        Listing([words, "Mean"], [[words, "1.5"]], words),
        chart(),
        Chart(words, words, words, [words], [words], [["T"]], {"T": words}),
        *every_plot(words),
        Text(words, verbatim=True),
        Text(words, aside=True),
    ]
