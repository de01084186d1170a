"""What the first line of a rules file is taken for, and keys with spaces in them."""

import pytest

from cardsim import CardsimError
from cardsim.engine.planning.variants import read_rules
from cardsim.games.blackjack import GAME


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.toml").write_text(text)
        return read_rules(GAME, tmp_path / "mine.toml", {}).rules

    return read


@pytest.mark.parametrize(
    ("title", "remedy"),
    [
        ("european", 'preset = "european"'),
        ("European rules;;", 'preset = "european"'),
        ("Single Deck", 'preset = "single-deck"'),
        ("No surrender", "surrender = VALUE"),
        ("6D NDAS", "= VALUE"),
    ],
)
def test_a_title_that_names_rules_is_not_passed_over(read, title, remedy):
    with pytest.raises(CardsimError, match=f"line 1: .* could be a title or a setting. Write .*{remedy}"):
        read(f"{title}\ndecks = 8\n")


@pytest.mark.parametrize(
    "title", ["European rules", "Friday night: our table", "Eight decks", "St. Ives, mostly"]
)
def test_a_title_that_changes_nothing_is_one(read, title):
    assert read(f"{title}\npreset = european\ndecks = 8") == GAME.preset("european").changed({"decks": 8})


@pytest.mark.parametrize("form", ["{};{}", "{},{}", "{}\t{}", "{}: {}", '"{}";"{}"', '"{}" = "{}"'])
@pytest.mark.parametrize("order", [list, reversed])
def test_a_key_may_have_spaces_whatever_follows_it(read, form, order):
    lines = order([form.format("decks", 2), form.format("Blackjack pays", "6:5")])
    assert read("\n".join(lines)) == GAME.preset().changed({"decks": 2, "blackjack-pays": "6:5"})


def test_a_misspelt_key_with_spaces_is_no_title(read):
    with pytest.raises(CardsimError, match="Did you mean 'blackjack-pays'"):
        read("blackjack pay;even\ndecks;2")
