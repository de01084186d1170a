"""What card simulators most often get wrong, pinned down with stacked packs."""

import pytest

from cardsim import CardsimError
from cardsim.games.pontoon import Hand, SplitShoot, how_many
from games.pontoon.support import Stacked, single

EIGHT_PACKS = {"decks": 8}


@pytest.mark.parametrize(
    ("yours", "bankers", "moves", "keys", "profit"),
    [
        ("AK", "777", "", {}, 2),
        ("777", "AK", "t", {"banker_checks": False, "ties": "punter"}, -2),
        ("777", "K65", "t", {}, -1),
        ("777", "K65", "t", {"ties": "push"}, 0),
        ("777", "K65", "t", {"ties": "punter", "twenty_one_pays": 3}, 3),
        ("AK", "AQ", "", {}, -2),
        ("AK", "AQ", "", {"pontoon_ties": "push"}, 0),
        ("AK", "AQ", "", {"pontoon_ties": "punter", "pontoon_pays": "3:2"}, 1.5),
        ("K6Q", "K6Q", "t", {"ties": "punter"}, -1),  # both bust
        ("K6Q", "AK", "B", {"banker_checks": False}, -3),  # a bust hand has lost already, and only its stake
        ("K6Q", "AK", "", {}, -2),
        ("23456", "K65", "Bbt", {}, 8),
        ("23456", "22345", "ttt", {"ties": "punter"}, -2),  # the banker's trick beats a trick
        ("AK", "22345", "", {}, 2),
        ("2345K", "K9", "ttt", {}, -1),  # five cards, but bust
        ("A55T", "KQ", "tt", {}, 1),  # a soft 21 of three cards may draw
        ("K8", "A6T4", "s", {}, 1),
        ("K8", "A6T4", "s", {"banker_twists_soft": True}, 1),
        ("K8", "A62", "s", {"banker_twists_soft": True}, -1),
        ("232", "K6K", "b", {"preset": "blackjack"}, 2),  # a bought card ends the hand, even on 7
    ],
)
def test_a_round_is_settled_by_the_first_line_that_fits(yours, bankers, moves, keys, profit):
    assert single(yours, bankers, moves, **EIGHT_PACKS | keys).profit == profit


def test_a_split_hand_is_played_out_before_the_next_gets_its_second_card():
    played = single("883K9", "K8", "p t s")
    assert "hand 1, twists a king: 8 3 K" in played.story
    assert "hand 2, is dealt a 9: 8 9" in played.story
    assert played.profit == 0


def test_a_resplit_hand_comes_before_the_one_that_was_waiting():
    played = single("KQJ98", "K8", "p p s s s", rest="7", split="value")
    dealt = [line.split(": ")[1][:3] for line in played.story.splitlines() if "hand" in line and ":" in line]
    assert dealt == ["K J", "K 9", "J 8", "Q 7"]


@pytest.mark.parametrize(
    ("cards", "split", "may"),
    [("KJ", "rank", False), ("KK", "rank", True), ("KJ", "value", True), ("KK", "aces", False)],
)
def test_which_tens_are_a_pair(cards, split, may):
    assert single(cards, "K8", "s", split=split).views[0].can_split == may
    if not may:
        with pytest.raises(CardsimError, match=r"answered Action\.SPLIT"):
            single(cards, "K8", "p", split=split)


def test_split_aces():
    assert single("AAKQ", "K8", "p").profit == 4
    assert single("AAKQ", "K8", "pss", split_pontoon=False).profit == 2
    assert single("AAA2", "K6K", "p", split_aces_play=False).profit == 2
    assert not single("AAA9", "K8", "p s s", rest="9", max_hands=2, min_stick=0).views[1].can_split


def test_a_buy_costs_first_stakes_and_may_not_grow():
    played = single("23456", "KQ", "bBB", amounts=[3], max_stake=3)
    assert [view.max_price for view in played.views[1:]] == [2, 1, 1]
    assert played.profit == 2 * 3 * 4
    assert single("23456", "KQ", "bBB", buy_shrinks=False).profit == 2 * 6


# Seven punters are dealt pairs of twos to eights. The first five make four hands each, which take a ten-card
# or an ace. The sixth does so too, and takes the last nines and eights, which leaves nothing.
SEVEN = {"players": 7, "min_stick": 0, "shuffle": "100%", "sitting": 1}
DRAINED = "2345678 9 2345678 9" + "22TTTT 33JJJJ 44QQQQ 55KKKK 66AAAA" + "77 9988"
SPLITS = "pppssss"


def test_with_no_card_to_be_had_a_hand_sticks_as_it_is():
    played = Stacked(DRAINED, SPLITS * 6 + "B", seat=6, **SEVEN)
    assert "Seat 7 (you) sticks on 16, as there is no card to be had." in played.story
    assert played.profit == -1  # and nothing was paid for the card


def test_a_split_hand_may_be_left_with_one_card():
    played = Stacked(DRAINED, SPLITS * 6 + "p", seat=6, **SEVEN)
    assert "hand 2, sticks on 8, as there is no card to be had" in played.story
    assert played.profit == -2


def test_a_pack_that_runs_out_is_refilled_from_the_bust_hands():
    """The sixth punter's last hand can be dealt only a card from his first, which bust."""
    cards = DRAINED + "7"
    played = Stacked(cards, SPLITS * 5 + "ppp t s s s" + "s", seat=6, **SEVEN)
    assert "is bust on 25" in played.story
    assert "the used cards are shuffled" in played.story
    assert "Seat 6, hand 4, is dealt a 7" in played.story


def test_in_a_single_round_the_reserved_cards_are_dealt_before_the_pack_counts_as_dry():
    rest = "234567 234567" + "22TTTT 33JJJJ 44QQQQ 55KKKK 66AA77"
    played = single("88889", "999AA", SPLITS * 5 + "p s t" + "t", rest, seat=6, players=7, min_stick=0)
    assert "Seat 6, hand 2, twists a 9: 7 8 9" in played.story
    assert "Seat 7 (you) twists a 9: 8 8 9" in played.story
    assert "used cards" not in played.story


def test_unshuffled_cards_come_round_in_the_order_that_they_went_under():
    """A bust hand goes under first, then the others in order of play, then the banker's."""
    first = "KQJT987 K KQJT987 Q" + "K"  # the third punter twists the king
    second = "23456AA 9 23456AA 9"
    third = "2345678 T 2345678 T" + "Q"  # the first punter twists the queen, which leaves two jacks
    keys = SEVEN | {"shuffle": "after-pontoon", "sitting": 4}
    played = Stacked(first + second + third + "JJ", "sstssss" + "s" * 7 + "t" + "s" * 7 + "s" * 7, **keys)
    last_round = played.story.partition("Round 4.")[2].splitlines()
    dealt = [line.split()[-4] for line in last_round if "stakes" in line]
    assert dealt == ["jack", "jack", "jack", "jack", "king", "king", "king"]
    assert "The cards are shuffled" not in played.story


def test_any_pontoon_brings_a_shuffle():
    keys = {"shuffle": "after-pontoon", "sitting": 1}
    assert "shuffled" in Stacked("AKA8 K9", "ps", **keys).story
    assert "shuffled" in Stacked("KAQK", **keys).story
    assert "shuffled" not in Stacked("KKQ9", "s", **keys).story


def test_the_shoe_is_shuffled_once_its_share_is_dealt():
    story = Stacked("KKQQ JJTT KKQQ", "sss", shuffle="15%", sitting=3).story
    assert ["shuffled" in part for part in story.split("Round ")[1:]] == [False, True, False]


def test_the_bank_passes_to_the_first_unsplit_pontoon_even_in_the_last_round():
    played = Stacked("AKA 9 AAK 9" + "QQ", "p", preset="british-table", players=3, sitting=1, seat=3)
    assert "Seat 2 takes the bank" in played.story
    assert played.profit == -8
    assert played.totals["bank_passes", ""] == (1, 1)
    assert played.totals["fair_price", ""] == (pytest.approx(-8 - 8 / 3), 1)


@pytest.mark.parametrize(("ties", "passes"), [("banker", False), ("push", False), ("punter", True)])
def test_only_a_pontoon_that_wins_takes_the_bank(ties, passes):
    played = Stacked("AAKK", bank_passes=True, sitting=1, pontoon_ties=ties)
    assert ("takes the bank" in played.story) == passes


SHOOT = {"kitty": 10, "sitting": 1}


def test_a_bust_hand_lets_later_punters_shoot_for_more():
    played = Stacked("K2 K 63 8" + "Q" + "456", "t ttt", [6, 4, 12], players=2, seat=1, **SHOOT)
    assert [view.room for view in played.views if hasattr(view, "room")] == [10, 4, 12]
    assert played.profit == 2 + 16


def test_an_empty_kitty_takes_no_bets_and_is_refilled():
    played = Stacked("KK 9 QQ 9" + "JJ 8 TT 9", "ss ss", [10, 0, 0], players=2, kitty=10, sitting=2)
    assert [view.room for view in played.views if hasattr(view, "room")] == [10, 10, 10]
    assert played.profit == 12


def test_a_kitty_that_is_not_empty_is_left_as_it_is():
    played = Stacked("K9Q9" + "J8T9", "s s", [7, 0], kitty=10, sitting=2)
    assert played.views[2].room == 3


def test_the_first_shoot_bet_stays_with_the_first_hand():
    played = Stacked("8K88" + "5K" + "A", "p t s", [3, 5], **SHOOT)
    assert [type(view) for view in played.views[1:]] == [Hand, Hand, SplitShoot, Hand]
    assert [view.shot for view in played.views if isinstance(view, Hand)] == [3, 3, 5]
    assert played.profit == -1 - 3 + 1 + 5


@pytest.mark.parametrize(
    ("cards", "moves", "keys", "profit"),
    [("KKQQ", "s", {"ties": "punter"}, 1 - 4), ("AAKK", "", {"pontoon_ties": "punter"}, 2 - 4)],
)
def test_an_equal_hand_loses_its_shoot_bet_whoever_wins_ties(cards, moves, keys, profit):
    assert Stacked(cards, moves, [4], **SHOOT, **keys).profit == profit


def test_a_punter_sees_twisted_cards_but_not_bought_ones():
    played = Stacked("23K 9 23K 9" + "4 8" + "5 6", "bts bts s", players=3, shuffle="75%", sitting=1)
    seen = played.views[-1].seen
    assert {value: how_many(seen, value) for value in range(1, 11) if how_many(seen, value)} == {6: 1, 8: 1}
