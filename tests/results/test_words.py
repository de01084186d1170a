"""Pages speak of cards and rules, and data keeps its labels."""

import re
from dataclasses import astuple

import pytest

import cardsim
from cardsim.commands.report.variations import _neighbours
from cardsim.engine.planning.plugins import installed
from cardsim.engine.planning.registry import find_game, summaries
from cardsim.errors import CardsimError
from cardsim.model.blocks import Bars, Heading, Lines, Listing, Text
from cardsim.results.labels import rule_in_words

GAMES = [name for name in summaries() if find_game(name).is_ours]
TYPED = re.compile(r"[a-z]=[\w-]")


def prose(output):
    """Everything on a page but the commands that it gives to copy."""
    return [repr(astuple(each)) for each in output.blocks() if not getattr(each, "verbatim", False)]


def of_kind(kind, output):
    return [each for each in output.blocks() if isinstance(each, kind)]


@pytest.mark.parametrize("name", GAMES)
def test_every_value_of_every_rule_has_words_of_its_own(name):
    game = find_game(name)
    assert set(game.rules.declared()) <= set(game.words.keys)
    for preset in map(game.preset, game.presets):
        for key, values in _neighbours(preset).items():
            said = {}
            for value in values:
                try:
                    rules = preset.changed({key: value})
                except CardsimError:
                    continue
                said[rules] = rule_in_words(game, rules, key)
            assert len(set(said.values())) == len(said)
            assert not any(re.search("[{}=]", each) for each in said.values())


@pytest.mark.parametrize("name", GAMES)
def test_every_strategy_says_what_it_does(name):
    assert all(each.summary for group in installed(find_game(name)).values() for each in group)


def test_brags_percentiles_are_told_as_hands():
    found = cardsim.simulate("brag", "percentile:stay-above=80..90..10,raise-above=97", n=1000, seed=1)
    (plot,) = of_kind(Lines, found)
    assert plot.ticks == {80: "wild kings or better", 90: "a pair of 6s or better"}
    assert "raise with a pair of kings or better" in of_kind(Listing, found)[-1].rows[0][0]
    assert found.table["label"].tolist() == ["stay-above=80", "stay-above=90"]
    assert "stay-above=80" in found.text()  # a terminal's rows are as they were typed


def test_rules_are_told_in_words_in_rows_titles_and_plots():
    found = cardsim.compare(
        "blackjack", "standard", "blackjack-pays=6:5,h17=yes", set="charlie=7", exact=True
    )
    assert of_kind(Bars, found)[0].labels == ("standard", "blackjack pays 6 to 5, dealer hits soft 17")
    assert not any(TYPED.search(each) for each in prose(found))
    assert found.table["label"][1] == "blackjack-pays=6:5,h17=yes"


def test_a_league_says_what_each_strategy_does_and_who_beats_its_winner():
    found = cardsim.league("brag", ["pot-odds", "sound", "random"], n=20_000, seed=1)
    lines = dict(of_kind(Listing, found)[1].rows)
    assert list(lines) == found.ranking["strategy"].tolist() == ["pot-odds", "sound", "random"]
    assert "stays with a pair of 6s or better" in lines["sound"]
    assert of_kind(Text, found)[1].text.endswith("At a table of pot-odds, you do better with sound.")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["blackjack", "black-maria", "chase-the-face", "knock-out-whist", "pelmanism", "karnoeffel"]
)
def test_every_report_says_how_to_play_and_shows_no_setting(name):
    found = cardsim.report(name, n=2000, seed=1)
    assert Heading("How to play") in found.blocks()
    assert [each for each in prose(found) if TYPED.search(each)] == []
    assert any(each.columns[1:] == ["What it does"] for each in of_kind(Listing, found))


def test_where_all_play_alike_it_leads_with_what_differs():
    found = cardsim.compare("chase-the-face", "standard", "cuckoo", "lives=1", n=5000, seed=1)
    assert re.match(r"“Rounds lost” differs most: 22\.\d+% ± \S+ with cuckoo", of_kind(Text, found)[0].text)
    assert "Games won" not in of_kind(Listing, found)[0].columns
    assert of_kind(Bars, found)[0].x_label == "Rounds lost"


def test_alike_players_have_no_best_rules_even_if_their_penalties_differ():
    assert "Best for you" not in cardsim.compare("black-maria", "standard", "hearts", n=500, seed=1).text()


def test_one_table_of_alike_players_leads_with_its_seats():
    answer, level, *_ = of_kind(Text, cardsim.simulate("karnoeffel", n=20_000, seed=1))
    assert re.match(r"The seat matters. Profit: \+\S+ ± \S+ in seats 1 and 3", answer.text)
    assert "exactly level" in level.text
