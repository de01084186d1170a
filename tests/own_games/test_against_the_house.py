"""Exact values, wagers, packs that last and removed cards, in games that a user might write."""

import itertools
import math
import random
import re
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pytest

import cardsim
from cardsim import Game, Rules
from cardsim.cards import ACE, JACK, SPADES, Card, PokerClass, make_card, poker_class, rank_of, suit_of
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import seated
from cardsim.engine.playing import enumeration
from cardsim.engine.playing.exact import Effort, every_deal
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError
from command import cardsim as run
from command import succeeds
from manual import ROOT

pytestmark = pytest.mark.slow

FLUSH, IN_ORDER, SPADE, ONE_HAND, ACE_BET, COUNTED, WHOLE_SHOE, SHUFFLED, PATIENCE = range(9)
QUINT = sum(1 << make_card(rank, SPADES) for rank in range(10, 15))


class BetRules(Rules):
    decks: int = 1
    bet: int = FLUSH
    cards: int = 5
    penetration: float = 0


bets = Game("bets", BetRules, banked=True, symmetric_suits=True)


@bets.play
def play(rules, table):
    """Many bets share a game, so that it is compiled once."""
    stake, won = 1.0, False
    if rules.bet == SHUFFLED:
        table.shuffle()
    if rules.bet in (FLUSH, IN_ORDER):
        cards = table.hand(rules.cards) if rules.bet == FLUSH else table.deal(rules.cards)
        won = all(suit_of(card) == suit_of(cards[0]) for card in cards)
    elif rules.bet == SPADE:
        won = all(suit_of(card) == SPADES for card in table.hand(rules.cards)[:2])
    elif rules.bet == ONE_HAND:
        won = sum([1 << card for card in table.hand(5)]) == QUINT
    elif rules.bet == WHOLE_SHOE:
        for _ in range(79):
            table.wager(0, 1)
            table.score(0, 11 if rank_of(table.draw()) == ACE else -1)
        won = rank_of(table.draw()) == ACE
    elif rules.bet == PATIENCE:
        while table.left():
            won = rank_of(table.draw()) == ACE
    else:
        if rules.bet == COUNTED:
            aces = sum([table.unseen(make_card(ACE, suit)) for suit in range(4)])
            stake = 2.5 if 12 * aces > table.left() else 0.0
        won = rank_of(table.draw()) == ACE
    table.wager(0, stake)
    table.score(0, 11 * stake if won else -stake)


def row(game=bets, removed=None, how=None, **keys):
    return cardsim.simulate(game, set=keys, removed=removed, **(how or {"exact": True})).table.iloc[0]


def scenario_of(game, **keys):
    player = read_player(game, game.default_strategy)
    return seated(game, game.rules.of(keys), player, None, None)


def test_generators_compile_in_a_file_that_also_passes_set_as_a_keyword():
    assert Match(scenario_of(bets)).compiles


# Every deal


def test_five_cards_are_counted_as_combinations_on_any_number_of_threads():
    found = [every_deal(scenario_of(bets), Effort(jobs=jobs)) for jobs in (1, 3)]
    assert found[0] == found[1]
    assert (found[0].ways, found[0].combinations) == (2_598_960, {11: 5148, -1: 2_598_960 - 5148})


def test_hands_from_several_packs_are_counted_too():
    found = every_deal(scenario_of(bets, decks=6, cards=4))
    assert (found.ways, found.combinations[11]) == (math.comb(312, 4), 4 * math.comb(78, 4))


def test_symmetry_brings_seven_cards_within_a_moment():
    found = every_deal(scenario_of(bets, cards=7), Effort(jobs=2, most=10_000_000))
    assert (found.ways, found.combinations[11]) == (math.comb(52, 7), 4 * math.comb(13, 7))


def test_a_false_claim_of_symmetry_changes_no_result(monkeypatch):
    monkeypatch.setattr(enumeration, "FEW", 0)
    assert row(bet=SPADE, cards=2)["win"] == pytest.approx(13 / 52 * 12 / 51)


def test_a_small_game_does_not_rest_on_the_claim():
    assert row(bet=ONE_HAND)["win"] == pytest.approx(1 / 2_598_960, rel=1e-5)


@pytest.mark.parametrize(("bet", "passes"), [(FLUSH, True), (SPADE, False), (ONE_HAND, False)])
def test_check_tests_the_claim_even_on_one_hand_in_millions(bet, passes):
    assert cardsim.check(bets, only=["symmetric"], set={"bet": bet}).passed == passes


@pytest.mark.parametrize(
    ("keys", "size"), [({"cards": 13}, "e\\+10"), ({"bet": IN_ORDER, "cards": 7}, "e\\+10")]
)
def test_too_many_deals_are_refused_before_any_is_played(keys, size, monkeypatch):
    monkeypatch.delattr(enumeration.Enumeration, "batches")
    with pytest.raises(CardsimError, match=f"it has about \\d{size} deals.*table.hand"):
        row(**keys)


# Removed cards


def test_removed_cards_are_out_of_the_pack():
    assert row(removed="AS A 5", bet=ACE_BET)["win"] == pytest.approx(2 / 49)
    assert row(removed=["AS", "AS"], bet=ACE_BET, decks=2)["win"] == pytest.approx(6 / 102)
    played = row(removed="A A A", bet=ACE_BET, decks=2, how={"n": 200_000, "seed": 1})
    assert played["win"] == pytest.approx(5 / 101, abs=4 * played["win_se"])
    assert "removed A♣ A♦ 5♥" in cardsim.simulate(bets, removed="a,a,5h", n=10).title()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--removed 11", "'11' is no card of this game"),
        ("--set decks=1 --removed '1 1 1 1 1'", "'1' is named too often"),
        ("--set penetration=500", "penetration cannot be '500'.*up to 416"),
        ("--set penetration=-1", "penetration cannot be '-1'"),
        ("--set penetration=75% --exact", "only where every deal has a fresh pack"),
    ],
)
def test_what_the_pack_does_not_allow_is_refused(line, cause):
    ended = run(f"{ROOT / 'examples/baccarat.py'} {line}")
    assert ended.status == 2 and re.search(cause, ended.err)


def test_a_sweep_skips_the_packs_that_lack_those_cards():
    found = cardsim.simulate(bets, removed="AS AS", set={"bet": ACE_BET, "decks": "1..2"}, exact=True)
    assert found.table["label"].tolist() == ["decks=2"]


def test_rules_with_and_without_cards_are_compared_and_saved(tmp_path):
    saved = tmp_path / "both.json"
    said = succeeds(f"compare {ROOT / 'examples/baccarat.py'} standard 'removed=4 4' --exact -o {saved}")
    assert "1.058%" in said and "1.035%" in said and "1.035%" in succeeds(f"show {saved}")


def test_an_effect_of_removal_is_what_removing_that_card_does():
    baccarat = find_game(ROOT / "examples/baccarat.py")
    whole = every_deal(scenario_of(baccarat, decks=1), Effort(finds_removals=True))
    for card in 0, 4, 6:
        without = every_deal(scenario_of(baccarat, decks=1, removed=card))
        assert whole.removals[card] == pytest.approx(without.mean - whole.mean, abs=1e-11)


def test_effects_allow_for_the_deals_that_symmetry_skips():
    pairs = find_game(ROOT / "examples/twenty_one_plus_three.py")
    table = scenario_of(pairs, decks=1, removed="5H 5S 9D")
    plain, skipping = (every_deal(table, Effort(finds_removals=True, is_symmetric=e)) for e in (False, True))
    assert (
        skipping.removals == pytest.approx(plain.removals, abs=1e-11)
        and len(set(plain.removals.values())) > 9
    )


# A pack that lasts


def counted_shoes(shoes, cut):
    """The profit and the wagers of each, on two packs."""
    rng, found = random.Random(1), []
    for _ in range(shoes):
        shoe, profit, wagered = rng.sample([True] * 8 + [False] * 96, 104), 0, 0
        for dealt in range(cut):
            stake = 2.5 * (12 * sum(shoe[dealt:]) > 104 - dealt)
            profit, wagered = profit + stake * (11 if shoe[dealt] else -1), wagered + stake
        found.append((profit, wagered))
    return np.array(found)


@pytest.mark.parametrize("penetration", ["75%", 0.75, 78])
def test_a_counter_wins_from_a_pack_that_lasts_and_results_are_by_the_deal(penetration):
    played = row(bet=COUNTED, decks=2, penetration=penetration, how={"n": 780_000, "seed": 1})
    profits, wagers = counted_shoes(4000, 78).T
    error = math.hypot(played["se"], profits.std() / 78 / len(profits) ** 0.5)
    assert played["n"] == 780_000 and played["mean"] > 5 * played["se"]
    assert played["mean"] == pytest.approx(profits.mean() / 78, abs=4 * error)
    assert played["house_edge"] == pytest.approx(-played["mean"])
    per_wager = -profits.sum() / wagers.sum()
    assert played["edge_per_wager"] == pytest.approx(per_wager, abs=4 * error * 78 / wagers.mean())


def test_a_fresh_pack_and_one_that_lasts_each_play_the_deals_that_were_asked_for():
    table = cardsim.simulate(bets, set={"bet": ACE_BET, "penetration": "0,0.5"}, n=26_000, seed=1).table
    assert table["n"].tolist() == [26_000, 26_000]


def test_a_name_of_the_users_own_is_not_taken_for_a_wager():
    game = Game("own-wager", BetRules, banked=True)
    wager = game.measure("stake")

    @game.play
    def play(rules, table):
        wager.record(table, 1)
        table.score(0, 0)

    assert "edge_per_wager" not in [each.name for each in game.measures(BetRules())]


def test_a_fresh_pack_gives_that_counter_no_bet():
    assert row(bet=COUNTED)["mean"] == 0


def test_the_error_allows_for_deals_that_share_a_pack():
    """A whole pack has just four aces, so it always loses the same."""
    played = row(bet=ACE_BET, penetration=1, how={"n": 52_000, "seed": 1})
    assert (played["mean"], played["se"]) == (pytest.approx(-4 / 52), 0) and played["sd"] > 3


def test_a_game_that_never_reaches_the_cut_still_ends():
    assert row(bet=SHUFFLED, penetration=0.5, how={"n": 20_000, "seed": 1})["n"] == 20_000


def test_deals_from_one_pack_are_numbered_and_share_no_card():
    deals = cardsim.deals(bets, set={"bet": ACE_BET, "penetration": 1}, n=104, seed=1)
    assert deals["round"].tolist() == [*range(1, 53)] * 2
    assert deals.groupby("trial")["cards"].nunique().tolist() == [52, 52]


def test_an_evening_is_of_deals_and_not_of_packs():
    options = {"set": {"bet": ACE_BET, "penetration": 1}, "n": 5200, "seed": 1, "only": "evening"}
    evenings = cardsim.report(bets, bankroll=1000, rounds=52, **options)._fields()["evenings"]
    assert {each["profit"] for each in evenings} == {-4}


SHOE = {"set": {"bet": WHOLE_SHOE, "decks": 2}, "n": 2000, "seed": 1}


def test_a_loop_through_a_shoe_is_not_passed_off_as_one_bet():
    found = cardsim.simulate(bets, **SHOE)
    shoe = found.table.iloc[0]
    assert f"Loss per deal   {-shoe['mean']:.1f} ±" in found.text() and "House edge" not in found.text()
    assert "house_edge" not in shoe and "key penetration" in shoe["warning"]
    assert shoe["mean"] == pytest.approx(-80 / 13, abs=4 * shoe["se"])
    assert shoe["edge_per_wager"] == pytest.approx(1 / 13, abs=4 * shoe["edge_per_wager_se"])


def test_nor_does_its_report_give_a_house_edge_or_a_return():
    said = cardsim.report(bets, **SHOE, only="edge").text("markdown")
    assert "the loss per deal is" in said and not re.search("House edge|Return to player", said)


@pytest.mark.parametrize("bet", [ACE_BET, PATIENCE])
def test_one_stake_has_a_house_edge_however_many_cards_it_takes(bet):
    played = row(bet=bet, how={"n": 20_000, "seed": 1})
    assert played["house_edge"] == pytest.approx(1 / 13, abs=4 * played["se"]) and not played["warning"]


# The sheet


def test_a_long_shots_range_of_returns_is_the_binomials_and_not_the_normal_curves():
    sheet = cardsim.report(bets, n=1000, seed=1, only="volatility")._fields()
    chance = Fraction(5148, 2_598_960)
    reached = list(
        itertools.accumulate(math.comb(1000, k) * chance**k * (1 - chance) ** (1000 - k) for k in range(9))
    )
    wins = [next(k for k, each in enumerate(reached) if each >= level) for level in (0.05, 0.95)]
    first, *_, last = sheet["returns"]
    assert [first["low"], first["high"]] == pytest.approx([12 * k / 1000 for k in wins], abs=1e-9)
    sd = 12 * math.sqrt(chance * (1 - chance))
    assert sheet["volatility_index"] == pytest.approx(NormalDist().inv_cdf(0.95) * sd)
    assert last["high"] - last["low"] == pytest.approx(2 * sheet["volatility_index"] / 1e7**0.5, rel=0.02)


ace_bet = Game("ace-bet", BetRules, banked=True)


@ace_bet.play
def play_ace(rules, table):
    table.score(0, 11 if rank_of(table.draw()) == ACE else -1)


def test_the_sheet_says_what_counting_would_win():
    """A bet on one card is just the sum of its effects, so the estimate can be held to real shoes."""
    report = cardsim.report(ace_bet, set={"decks": 2, "penetration": 0.75}, n=1000, seed=1, only="removals")
    said = report.text("markdown")
    assert report._fields()["effects_of_removal"]["A♠"] == pytest.approx(12 * (7 / 103 - 8 / 104))
    wins = float(said.partition("would win about ")[2].split()[0])
    assert "This bet can be counted" in said
    assert wins == pytest.approx(100 * counted_shoes(4000, 78)[:, 0].mean() / 78 / 2.5, rel=0.2)


# Video poker


class Hand(NamedTuple):
    cards: list[Card]


video = Game("video-poker", Rules, banked=True, symmetric_suits=True)
hold = video.decision("hold", Hand, moves=lambda hand: range(32))
PAYS = (0, 0, 2, 3, 4, 6, 9, 25, 50, 0)


@video.play
def play_video(rules, table):
    cards = table.hand(5, 0)
    held = hold.ask(table, 0, Hand(cards))
    cards = [cards[place] for place in range(5) if held >> place & 1]
    cards = sorted(cards + table.hand(5 - len(cards)))
    kind, ranks = poker_class(cards), [rank_of(card) for card in cards]
    paid = 800 if kind == PokerClass.STRAIGHT_FLUSH and ranks[0] == 10 else PAYS[int(kind)]
    if kind == PokerClass.PAIR and any(ranks[place] == ranks[place + 1] >= JACK for place in range(4)):
        paid = 1
    table.score(0, paid - 1)


def test_all_32_holds_of_video_poker_are_ranked_exactly(monkeypatch):
    monkeypatch.setattr(enumeration, "FEW", 0)  # the hand that is given must not be counted in every suit
    moves = cardsim.solve(video, hand="KH QH JH 10H 4C").table
    assert len(moves) == 32 and (moves["se"] == 0).all()
    # Of 47 cards: a royal, a straight flush, 7 flushes, 6 straights and 9 high pairs.
    assert (moves["label"][0], moves["mean"][0]) == ("30", pytest.approx((800 + 50 + 42 + 24 + 9) / 47 - 1))
    assert moves.set_index("label")["mean"]["31"] == -1


def test_the_length_of_a_deal_is_not_that_of_its_pack():
    class TossRules(Rules):
        players: int = 2
        penetration: str = "50%"

    game = Game("toss", TossRules)
    look = game.decision("look", Hand, moves=lambda hand: (False, True))

    @game.play
    def play(rules, table):
        for seat in range(2):
            table.score(seat, look.ask(table, seat, Hand(table.hand(1, seat))))

    report = cardsim.report(game, only="length", against="random", n=1000, seed=1)
    assert report._fields()["length"]["longest"] == 2
