from fractions import Fraction

import pytest

from cardsim import CardsimError
from cardsim.games.pontoon import GAME
from games.pontoon.support import single


def rules(preset=None, **keys):
    return GAME.preset(preset).changed(keys)


@pytest.mark.parametrize("text", ["3:2", "3/2", "1.5", 1.5, "6 : 4"])
def test_a_payout_is_a_number_or_odds(text):
    read = rules(pontoon_pays=text)
    assert (read.pontoon_pays, read.scale, read.settings()["pontoon-pays"]) == (Fraction(3, 2), 2, "3:2")


@pytest.mark.parametrize("text", ["75%", "75", 0.75, "75.0 %"])
def test_a_share_of_the_shoe_has_one_spelling(text):
    assert rules(shuffle=text).shuffle == "75%"


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("pontoon-pays", "-1", "from 0 to 1000"),
        ("pontoon-pays", "3:0", "3:2"),
        ("pontoon-pays", "nan", "3:2"),
        ("pontoon-pays", True, "3:2"),
        ("trick-pays", "999.999999", "too large or too fine"),
        ("shuffle", "0%", "75%"),
        ("shuffle", "101%", "75%"),
        ("shuffle", "after-pontoons", "Did you mean 'after-pontoon'"),
        ("decks", "infinit", "Did you mean 'infinite'"),
        ("decks", 9, "1–8"),
        ("decks", True, "1–8"),
        ("trick-cards", 4, "5–7"),
    ],
)
def test_a_bad_value_is_refused_with_what_the_key_takes(key, value, message):
    with pytest.raises(CardsimError, match=message):
        rules(**{key: value})


def test_the_heading_names_the_nearest_preset_and_what_differs():
    assert GAME.words.heading(rules("casino", ties="push", decks=2)) == (
        "Casino Pontoon · 2 packs, shuffled every round · banker sticks on hard 17 and twists soft 17"
        " · ties stand off"
    )


@pytest.mark.parametrize("preset", ["british", "shoot"])
def test_every_variation_is_allowed_and_changes_the_rules_in_words(preset):
    base = rules(preset)
    for key, values in GAME.bank.variations(base).items():
        for changed in {base.changed({key: value}) for value in values} - {base}:
            assert GAME.words.rules(changed) != GAME.words.rules(base), key


@pytest.mark.parametrize(("preset", "profit"), [("family", 1), ("british", 3)])
def test_a_bust_bank_pays_the_family_game_on_the_first_stake_alone(preset, profit):
    assert single("569", "T6K", "Bs", preset=preset).profit == profit
