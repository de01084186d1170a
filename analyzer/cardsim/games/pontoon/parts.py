"""Pontoon's optional parts: its words, its banker, its solver's findings and its charts."""

from cardsim.games.pontoon import bank, house, words
from cardsim.games.pontoon.game import GAME
from cardsim.games.twenty_one import cautions
from cardsim.games.twenty_one.decisions import BANK, FIXED
from cardsim.games.twenty_one.phrases import PONTOON_KEYS
from cardsim.model.parts import House, Shortcut, Words, lazy

_FAMILY = "cardsim.games.twenty_one"

GAME.words = Words(
    words.describe,
    words.rules_in_words,
    cautions.meaning,
    lazy(_FAMILY, "remarks:remarks"),
    house.cautions,
    house.assumptions,
    bank="banker",
    player="punter",
    keys=PONTOON_KEYS,
)
GAME.solver = GAME.solver._replace(solve=lazy(__package__, "solving:solve"))
GAME.advice = GAME.advice._replace(
    options={"banker": "With --hand: the banker's card, where it shows."},
    naive=("mimic", "threshold:stick=15", "threshold:stick=18"),
)
GAME.bank = GAME.bank._replace(
    variations=bank.variations, simple_strategies=("threshold:stick=15..18", "mimic", "book", "random")
)
GAME.house = House(
    BANK,
    FIXED,
    house.facing,
    house.lifelike,
    lambda rules: rules.bank_passes,
    house.named,
    house.QUICK,
    house.RULE_KEYS,
    solved=("best-reply", "equilibrium"),
    bounds=house.bounds,
    solved_for=lambda rules: rules.for_one_round(),
    simple=(FIXED, house.QUICK, "equilibrium"),
)
GAME.chart_reader = lazy(_FAMILY, "charts.play:read_chart")
GAME.shortcuts = (
    Shortcut(
        "stick",
        "Stick at this total or more, else twist. Never buy or split.",
        "threshold",
    ),
    Shortcut(
        "soft-stick",
        "With --stick: stick on a soft total only from here.",
        "threshold",
    ),
)
GAME.examples = (
    "cardsim pontoon --stick 16 -n 1e6",
    "cardsim pontoon --stick 15..19 -n 1e8 -o stick.png",
    "cardsim pontoon --rules casino --strategy book --precision 0.01%",
    "cardsim pontoon --stick 16 --bank rule --bank best-reply --exact",
    "cardsim pontoon --rules british-table",
    "cardsim pontoon --strategy mine.py:greedy --show 3",
)
