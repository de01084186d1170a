import pytest

from cardsim import CardsimError
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import read_scenarios


def scenarios(name="pontoon", **options):
    game = find_game(name)
    return read_scenarios(game, Options.read(game, options))


def labels(name="pontoon", **options):
    return [scenario.label for scenario in scenarios(name, **options)]


def test_each_combination_is_one_row_in_the_order_given():
    assert labels(rules="family,british", set=["ties=push,banker"], stick="17,16") == [
        f"{rules},ties={ties},stick={stick}"
        for rules in ("family", "british")
        for ties in ("push", "banker")
        for stick in (17, 16)
    ]


def test_python_values_mean_what_their_text_means():
    assert scenarios(stick=range(15, 18), set={"decks": [1, 2], "banker_shows": True}) == scenarios(
        strategy="threshold:stick=15..17", set=["decks=1,2", "banker-shows=yes"]
    )


def test_a_range_skips_what_the_rules_forbid_but_a_list_does_not(caplog):
    assert labels(stick="13..16") == ["stick=15", "stick=16"]
    assert "Skipped stick=13; stick=14" in caplog.text
    assert labels(stick=16, set="min-stick=15..18") == ["min-stick=15", "min-stick=16"]
    assert labels(stick=16, set="decks=7..10") == ["decks=7", "decks=8"]
    for options in ({"stick": "14,16"}, {"stick": "12..14"}):
        with pytest.raises(CardsimError, match="15"):
            labels(**options)


def test_settings_change_the_first_variant_and_set_changes_them_all():
    first, changed, preset = scenarios(
        rules=["casino", "ties=push,buys=2", "family"], set="decks=2", stick=16
    )
    assert changed.rules == first.rules.changed({"ties": "push", "buys": 2})
    assert first.rules.settings()["decks"] == preset.rules.settings()["decks"] == 2
    assert preset.rules.settings()["pontoon-pays"] == 3


def test_short_forms_given_together_make_one_strategy():
    (scenario,) = scenarios("black-maria", pass_="high-cards", play="lowest")
    assert scenario.player.text == "high-cards+lowest"
    assert labels("black-maria", pass_="high-cards,random") == ["high-cards", "random@pass"]


def test_the_other_seats_copy_a_punter_but_play_the_default_elsewhere():
    assert scenarios(stick=16, players=3)[0].against.text == "threshold:stick=16"
    assert scenarios("brag", raise_with="pair")[0].against.text == find_game("brag").default_strategy
