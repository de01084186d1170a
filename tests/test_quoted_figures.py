"""The figures that the README and "How to win" quote are those of the reports, rounded."""

import re
from decimal import Decimal

import pytest

from manual import ROOT

BANKER = "reports/pontoon-how-should-the-banker-play.md"
THUMBS = "reports/how-to-win.md"
SPEED = "docs/performance.md"
FIGURE = r"(\d+(?:\.\d+)?)"

# A page's words, with the figure in braces, and where the source has it. Two figures there are a range.
CLAIMS = {
    "README.md": [
        ("loses {16.6} of every", "reports/pontoon-never-shuffling.md", "every round. House edge: {}%"),
        ("*wins* {2.4}", BANKER, "| banker: rule | -{}% |  | the baseline"),
        ("loses {3.8}**", BANKER, "on both sides, the house edge is {}%"),
        ("more than {0.06}", BANKER, "its house edge at {}% to {}%"),
        ("{1.7}×", SPEED, "from a shoe plays {} times"),
        ("{340} million", SPEED, "`pontoon --stick 16` | a round | {} |"),
        ("{8} million", SPEED, "`brag --seat 1` | a deal | {} |"),
        ("{1.3} million", SPEED, "`black-maria --seat 1` | a deal | {} |"),
    ],
    "docs/how-to-win.md": [
        ("punter loses {3.8}", BANKER, "on both sides, the house edge is {}%"),
        ("at most {0.6}", BANKER, "| Punter: guarded | … | {} |"),
        ("loses {18.8}", BANKER, "(stick on 16), the house edge is {}%"),
        ("at most {2.1}", BANKER, "| Banker: watchful | … | {} |"),
        ("gives up {6.3}", BANKER, "| Banker: rule | … | {} |"),
        ("edge of {0.43}%", "reports/pontoon-casino-report.md", "With best play, the house edge is {}%"),
        ("costs {1.4}", "reports/blackjack-what-each-rule-is-worth.md", "pays 6 to 5 | … | -{} |"),
        ("lose {0.41}", THUMBS, "House edge {}% (calculated"),
        ("loses {2.8} units", THUMBS, "you lose about {} units"),
        ("loses {89}", THUMBS, "| threshold | -0.{} ±"),
        ("wins {10} from", THUMBS, "you win about {} units"),
        ("loses {0.25} a deal", "reports/brag-where-to-bluff.md", "A perfect opponent takes {} units"),
        ("share is {14.3}", THUMBS, "an even share is {})"),
        ("costs you {31.6}", THUMBS, "| random | {} ±"),
        ("that {23.9}", THUMBS, "| top-spades+random play | {} ±"),
        ("second {14.1}", THUMBS, "| top-spades+duck | {} ±"),
        ("third {12.3}", THUMBS, "| top-spades+flush_and_spend | {} ±"),
        ("wins {16.4}%", THUMBS, "| threshold (swap below 6) | {}%"),
        ("that {18.2}%", THUMBS, "| careful (swap below 6) | {}%"),
        ("three {19.6}%", THUMBS, "| chase | {}%"),
        ("share is {25}%", THUMBS, "| longest-suit+win-cheaply | {}%"),
        ("wins {13.0}%", THUMBS, "| random trumps+win-cheaply | {}%"),
        ("win {29.0}%", THUMBS, "| longest-suit+trick-first (rivals 0) | {}%"),
        ("wins {60}%", THUMBS, "| show_nothing | {}%"),
        ("win {34}%", THUMBS, "| fading (forgets 1% a turn) | {}%"),
        ("win {63}%", THUMBS, "| Win | {}% ±"),
    ],
}
NOT_MEASURED = ["95% interval", "Python 3.11", "an equal share is 20%"]


def text_of(page):
    return " ".join(re.sub(r"(?sm)^```.*?^```", "", (ROOT / page).read_text(encoding="utf-8")).split())


def plain(words):
    return re.sub("[{}]", "", words)


@pytest.mark.parametrize(
    ("page", "words", "source", "where"), [(page, *each) for page in CLAIMS for each in CLAIMS[page]]
)
def test_a_quoted_figure_is_that_of_its_source(page, words, source, where):
    assert plain(words) in text_of(page)
    pattern = re.escape(" ".join(where.split())).replace(r"\{\}", FIGURE).replace("…", "[^|]*")
    figures = re.search(pattern, text_of(source)).groups()
    if "0.{}" in where:  # a share of one, quoted for a hundred
        measured = 100 * Decimal(f"0.{figures[0]}")
    else:
        measured = Decimal(figures[-1]) - sum(map(Decimal, figures[:-1]))
    quoted = Decimal(re.search("{(.*)}", words)[1])
    assert abs(quoted - measured) <= Decimal(5).scaleb(quoted.as_tuple().exponent - 1)


@pytest.mark.parametrize("page", CLAIMS)
def test_no_figure_is_quoted_without_a_source(page):
    text = text_of(page)
    for words in [*(plain(each[0]) for each in CLAIMS[page]), *NOT_MEASURED]:
        text = text.replace(words, "")
    assert re.findall(r"\d+\.\d+|\d+%", text) == []
