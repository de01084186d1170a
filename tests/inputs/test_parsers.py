"""Whatever is typed gives a value or a `CardsimError`, and what cardsim writes it reads back."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import CardsimError
from cardsim.cards import PACK, card_names, parse_cards
from cardsim.engine.planning import plugins
from cardsim.engine.planning.players import assemble, expand, read_parts, read_player
from cardsim.engine.planning.registry import GAMES, find_game
from cardsim.inputs.values import spell

AWKWARD = [
    "",
    " ",
    "0",
    "1",
    "-1",
    "16",
    "1.5",
    "1e400",
    "nan",
    "inf",
    "9" * 30,
    "yes",
    "none",
    "3:2",
    "1:0",
    "75%",
]
AWKWARD += ["%", "1/2", "²", "\0", "~nobody", "x" * 300]
VALUES = st.sampled_from(AWKWARD) | st.text(max_size=5)
TOML_VALUES = (
    VALUES | st.integers() | st.floats() | st.booleans() | st.dates() | st.lists(st.integers(), max_size=2)
)
each_game = pytest.mark.parametrize("name", GAMES)


@given(st.integers(0, 2**60), st.sampled_from([" ", ",", ", ", ";"]), st.booleans())
def test_cards_read_back(bits, separator, in_letters):
    cards = bits & PACK | 1 << 8
    text = card_names(cards).replace(" ", separator)
    assert parse_cards(text.translate(str.maketrans("♣♦♥♠", "cdhs")).lower() if in_letters else text) == cards


@given(st.text("AKQJT0129 SHDC♠,ßſ") | st.text())
def test_any_text_is_cards_or_a_clear_error(text):
    with suppress(CardsimError):
        assert parse_cards(text) & ~PACK == 0


@each_game
@given(st.data())
def test_any_settings_are_rules_that_read_back_or_a_clear_error(name, data):
    game = find_game(name)
    keys = st.sampled_from(list(game.rules.declared()))
    settings = data.draw(st.dictionaries(keys, TOML_VALUES, min_size=1, max_size=2))
    try:
        rules = game.preset().changed(settings)
    except CardsimError:
        return
    assert game.rules.of(rules.settings()) == rules
    assert game.rules.of({key: spell(value) for key, value in rules.settings().items()}) == rules


@each_game
def test_every_awkward_value_of_every_key_and_parameter(name):
    game = find_game(name)
    for value in AWKWARD:
        for key in game.rules.declared():
            with suppress(CardsimError):
                assert game.words.heading(game.preset().changed({key: value}))
        for strategy in plugins.installed(find_game(name)):
            for parameter in read_parts(game, strategy)[0].parameters:
                with suppress(CardsimError):
                    assert read_player(game, f"{strategy}:{parameter}={value}").answers


@each_game
@given(st.data())
def test_any_strategy_text_is_players_that_read_back_or_a_clear_error(name, data):
    game = find_game(name)
    names = list(plugins.installed(find_game(name)))
    settings = [f"{each}:{key}=" for each in names for key in read_parts(game, each)[0].parameters]
    signs = [*"+:=,@/", "..", ".py", ".csv", *(decision.name for decision in game.decisions)]
    pieces = st.sampled_from(names + settings) | st.sampled_from(signs) | VALUES
    text = "".join(data.draw(st.lists(pieces, max_size=5)))
    try:
        players = [assemble(game, parts) for parts, _, _ in expand(read_parts(game, text))]
    except CardsimError:
        return
    assert read_player(game, players[0].text) == players[0]
