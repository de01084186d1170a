"""Tables, systems, tags and ramps as counters type them."""

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.games import blackjack, pontoon
from cardsim.games.twenty_one.count_report.study import Bets, _listed
from cardsim.games.twenty_one.counting.systems import SYSTEMS, as_a_parameter, tags_named
from cardsim.games.twenty_one.counting.tables import read_ramp

SHOE = blackjack.GAME.preset().changed({"penetration": "75%"})


def table(text):
    return blackjack.GAME.preset().changed(blackjack.GAME.shorthand(text))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("6D, H17, DAS, LS, 4.5/6", "6D H17 DAS LS 75%"),
        ("h17 1.5/2", "2D H17 75%"),
        ("8 decks; 3/4 dealt", "8D 75%"),
        ("2 decks, S17, No Surrender, Peek", "2D S17 NS PEEK"),
        ("8-deck/H17/nDAS/NLS", "8D H17 NDAS NS"),
        ("Single deck, dealer hits soft 17, BJ pays 6 to 5, no DAS", "1D H17 6:5 NDAS"),
        ("double deck | double 10-11 only | late surrender | pen 65%", "2D D10 LS 65%"),
        ("1D 6/5 no peek, resplit aces, split to 3 hands", "1D 6:5 ENHC RSA SP3"),
        ("early surrender vs 10, original bets only, 6-card Charlie", "ES10 OBO 6CC"),
    ],
)
def test_a_table_is_read_however_it_is_spelt(typed, meant):
    assert table(typed) == table(meant) != blackjack.GAME.preset()


@pytest.mark.parametrize(("dealt", "cards"), [("4/6", 208), ("5/6", 260), ("4.5/6", 234)])
def test_decks_dealt_are_whole_cards(dealt, cards):
    assert table(dealt).cut == blackjack.GAME.preset().changed({"penetration": dealt}).cut == cards


@pytest.mark.parametrize("text", ["single-deck,LS", "6D H17,6D LS", "rules/h17 das.toml", "h17/mine"])
def test_files_presets_and_several_tables_are_not_one_table(text):
    assert blackjack.GAME.shorthand(text) is None


def test_a_penetration_must_be_of_the_tables_own_decks():
    with pytest.raises(CardsimError, match=r"4.5/6 is of 6 decks, and this table has 8"):
        table("8D 4.5/6")


@pytest.mark.parametrize(
    ("typed", "system"),
    [
        ("Omega II", "omega-2"),
        ("Hi-Opt II", "hi-opt-2"),
        ("HiLo", "hi-lo"),
        ("the Zen Count", "zen"),
        ("Knock-Out", "ko"),
        ("Wong Halves", "halves"),
        ("2-6:+1, 7-9:0, 10-A:-1", "hi-lo"),
        ("2,3,4,5,6,7=+1; tens=−1; aces=−1", "ko"),
        ("2:1/3:1/4:2/5:2/6:2/7:1/8:0/9:0/T:-2/A:-1", "zen"),
        ("-1, +.5, +1, +1, +1.5, +1, +.5, 0, -.5, -1", "halves"),
    ],
)
def test_a_system_is_known_by_its_usual_names_and_by_labelled_tags(typed, system):
    (one,) = _listed("system", typed)
    parameter = as_a_parameter(SHOE, one)
    assert tags_named(SHOE, parameter) == SYSTEMS[system]
    assert not set(parameter) & set("+, ")


@pytest.mark.parametrize("system", SYSTEMS)
def test_tags_typed_from_two_are_refused_with_the_right_order(system):
    ace, *others = (f"{tag:g}" for tag in SYSTEMS[system])
    with pytest.raises(CardsimError, match=f"Write system={'/'.join([ace, *others])} instead"):
        tags_named(SHOE, "/".join([*others, ace]))


@pytest.mark.parametrize(
    "typed", ["-1/0/0/0/1/0/0/0/0/0", "4/4/4/4/4/4/4/4/4/-9", "1/-1/-1/-1/-1/-1/0/0/0/1", "A:1/2-5:1/9-10:-1"]
)
def test_unusual_tags_are_taken(typed):
    assert tags_named(SHOE, as_a_parameter(SHOE, typed)) == tags_named(SHOE, typed)


@pytest.mark.parametrize("tags", ["1/1/1/1/1/0/0/0/-1/-1", "-1/-1/0/0/0/0/0/1/1/-3"])
@pytest.mark.slow
def test_a_parameter_named_tags_is_refused_likewise(tags):
    keys = {"shuffle": "75%", "max-stake": 2, "decks": 2}
    with pytest.raises(CardsimError, match="look typed from 2 to ace"):
        cardsim.simulate(pontoon.GAME, f"book+hi-lo:tags={tags}", rules="casino", set=keys, n=10)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("2-6:1/Z:-1", "'z' is not a card"), ("2-6:1/5:2", "gives 5 two tags"), ("2-6:1/A", "label tags as in")],
)
def test_faulty_labels_are_refused(typed, cause):
    with pytest.raises(CardsimError, match=cause):
        tags_named(SHOE, typed)


@pytest.mark.parametrize("typed", ["1-2-4-8", "1 – 2 – 4 – 8", "1,2,4,8", "1 2 4 8", "1:2:4:8", [1, 2, 4, 8]])
def test_a_ramp_is_read_however_it_is_joined(typed):
    assert [each.bets for each in Bets.read(ramp=typed).ramps] == [(1, 2, 4, 8)]


def test_commas_still_part_ramps_and_systems():
    assert [each.bets for each in Bets.read(ramp="1/2,1-2-4").ramps] == [(1, 2), (1, 2, 4)]
    assert _listed("system", "ko,5:1/A:-1") == ["ko", "5:1/A:-1"]


def test_what_may_be_a_spread_is_not_taken_for_a_ramp():
    with pytest.raises(CardsimError, match="could be two bets, or a spread"):
        read_ramp("1-12")
