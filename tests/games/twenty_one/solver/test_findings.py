"""What a user of `solve` and `--exact` is told."""

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.planning.players import read_player
from cardsim.games.pontoon import GAME, Action, Hand, best_move, best_play
from cardsim.model.blocks import Chart, Listing, Text
from cardsim.model.scenario import Question


def solved(preset="british", hand=None, strategy=None, banker=None, **keys):
    player = read_player(GAME, strategy) if strategy else None
    question = Question(hand, player, options={"banker": banker} if banker else {})
    return GAME.solver.solve(GAME.preset(preset).changed(keys), question)


def words(solution):
    return " ".join(block.text for block in solution.blocks if isinstance(block, Text))


@pytest.mark.parametrize("preset", GAME.presets)
def test_every_preset_has_an_answer_first_and_then_a_chart(preset):
    headline, chart, *_ = cardsim.solve("pontoon", rules=preset, bank="rule").blocks()[1:]
    assert headline.strong
    assert ("fresh shuffle" in headline.text) == GAME.preset(preset).in_sittings
    assert isinstance(chart, Chart)
    assert {cell for row in chart.cells for cell in row} <= {"", *chart.legend}


def test_the_loss_of_the_chart_is_stated():
    solution = solved("blackjack")
    gap = solution.values["optimal"].mean - solution.values["best chart"].mean
    assert 0 < gap == solution.details["chart_loss"] < 0.0001
    assert f"The chart gives up {gap:.4%}" in words(solution)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "other split hands"),
        ({"players": 7}, "run out"),
        ({"players": 2}, "other punters"),
        ({"shuffle": "75%"}, "simulate"),
    ],
)
def test_what_is_approximated_is_said(keys, said):
    solution = solved(**keys)
    assert said in words(solution)
    assert said in solution.values["optimal"].caveat


@pytest.mark.parametrize("keys", [{"decks": "infinite", "players": 7}, {"split": "none"}])
def test_an_exact_answer_has_no_caveat(keys):
    assert not solved(**keys).values["optimal"].caveat


def test_the_stake_is_raised_on_just_the_cards_that_win():
    solution = solved(max_stake=10)
    cards = solution.details["first_cards"]
    assert {each["stake"] for each in cards.values()} == {1, 10}
    assert all((each["stake"] == 10) == (each["profit"] > 0) for each in cards.values())
    total = sum(
        each["stake"] * each["profit"] * (4 if card == "10" else 1) / 13 for card, each in cards.items()
    )
    assert total == pytest.approx(solution.values["optimal"].mean)


def test_compare_solves_each_variant_afresh(tmp_path):
    cardsim.solve("pontoon", bank="rule").save(tmp_path / "british.csv")
    variants = ["british", "trick-pays=1"]
    afresh = cardsim.compare("pontoon", *variants, strategy="optimal", exact=True).table["mean"]
    stale = cardsim.compare("pontoon", *variants, strategy=str(tmp_path / "british.csv"), exact=True).table[
        "mean"
    ]
    assert list(afresh) == [solved().values["optimal"].mean, solved(trick_pays=1).values["optimal"].mean]
    assert afresh[1] > stale[1] + 0.01


def test_one_wrong_move_is_the_only_mistake_and_costs_the_whole_gap():
    @cardsim.strategy(prepare=best_play)
    def timid(hand: Hand, table):
        is_tempted = (hand.total, hand.soft, hand.cards, hand.can_buy) == (15, False, 4, True)
        return Action.STICK if is_tempted else best_move(table, hand)

    solution = solved("casino", strategy=timid)
    gap = solution.values["optimal"].mean - solution.values["timid"].mean
    (mistake,) = solution.details["mistakes"]
    assert (mistake["hand"], mistake["played"], mistake["best"]) == ("hard 15, 4 cards", "stick", "buy")
    assert mistake["cost"] == pytest.approx(gap)


def test_mistakes_are_gathered_over_the_bankers_cards_and_sorted():
    found = solved("blackjack", strategy="mimic").details["mistakes"]
    assert [each["cost"] for each in found] == sorted((each["cost"] for each in found), reverse=True)
    assert ("hard 13", "2–6", "twist", "stick") in [tuple(each.values())[:4] for each in found]


def test_best_play_makes_no_mistake():
    assert "makes no mistake" in words(solved(strategy="optimal", max_stake=5))


def test_a_hand_lists_each_way_that_its_cards_may_have_come():
    solution = solved(hand="5,4,3,3")
    assert list(solution.values) == ["buy", "twist", "stick"]
    ways = {tuple(way["came_by"]): set(way["moves"]) for way in solution.details["ways"]}
    assert ways["twist", "twist"] == {"stick", "twist"}
    assert ways["buy for 2", "buy for 2"] == {"stick", "twist", "buy", "buy for 2"}
    assert sum(isinstance(block, Listing) for block in solution.blocks) == 3


@pytest.mark.parametrize(("hand", "splits"), [("Q,Q", True), ("K,Q", False), ("qs qh", True), ("10,T", True)])
def test_ten_cards_pair_by_rank(hand, splits):
    assert ("split" in solved(hand=hand).values) == splits


def test_a_split_of_closed_aces_is_worth_two_hands():
    keys = {"decks": "infinite", "banker": "6"}
    stick = [solved("blackjack", f"A,{card}", **keys).values["stick"].mean for card in range(1, 10)]
    twenty_one = solved("blackjack", "10,5,6", **keys).values["stick"].mean
    assert solved("blackjack", "A,A", **keys).values["split"].mean == pytest.approx(
        2 * (sum(stick) + 4 * twenty_one) / 13
    )


@pytest.mark.parametrize(
    ("hand", "strategy", "said"),
    [
        ("A,K", None, "is a pontoon"),
        ("2,2,2,3,3", None, "is a trick"),
        ("10,4", None, "With 10, 4, twist"),
        ("5,4,3,3", "threshold:stick=15", "would stick"),
        ("10,6,2", "threshold:stick=15", "would have stopped"),
    ],
)
def test_what_is_said_of_a_hand(hand, strategy, said):
    assert said in words(solved(hand=hand, strategy=strategy))


@pytest.mark.parametrize(
    ("preset", "hand", "banker", "cause"),
    [
        ("british", "5,X", None, "'X' is not a card"),
        ("british", " , ", None, "names no card"),
        ("british", "K,Q,5", None, "bust, at 25"),
        ("british", "2,2,2,2,2", None, "a 2 5 times"),
        ("british", "A,K,2", None, "ends with its first 2 cards"),
        ("british", "A,2,2,2,3,3", None, "ends with its first 5 cards"),
        ("british", "10,6", "5", "hidden"),
        ("blackjack", "10,6", None, "--banker 6"),
        ("blackjack", "10,6", "5,5", "one card"),
        ("blackjack", "A", "5", "before the banker's card"),
        ("blackjack", "10", "5", "is a total"),
        ("blackjack", None, "5", "goes with --hand"),
    ],
)
def test_a_hand_that_cannot_be_is_refused(preset, hand, banker, cause):
    with pytest.raises(CardsimError, match=cause):
        solved(preset, hand, banker=banker)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"strategy": "random"}, "uses chance"), ({"rules": "british-table"}, "starts afresh")],
)
def test_what_cannot_be_calculated_is_refused(options, cause):
    with pytest.raises(CardsimError, match=cause):
        cardsim.simulate("pontoon", exact=True, **options)


@pytest.mark.slow
def test_the_mistakes_of_a_strategy_that_uses_chance_are_sampled():
    def dithers(hand: Hand, rng, table):
        if (hand.total, hand.cards, hand.soft) == (20, 2, False) and rng.random() < 0.25:
            return Action.TWIST
        return best_move(table, hand)

    def always(hand: Hand, table):
        return (
            Action.TWIST if (hand.total, hand.cards, hand.soft) == (20, 2, False) else best_move(table, hand)
        )

    keys = {"split": "none", "buys": 0}
    (sampled,), (whole,) = (
        solved(strategy=cardsim.strategy(prepare=best_play)(each), **keys).details["mistakes"]
        for each in (dithers, always)
    )
    assert (sampled["hand"], sampled["played"], whole["cost_se"]) == ("hard 20, 2 cards", "twist", 0)
    assert abs(sampled["cost"] - whole["cost"] / 4) < 4 * sampled["cost_se"] < whole["cost"] / 4


def test_the_mistakes_of_random_play_add_up_to_what_it_loses_in_simulation():
    judged = solved(strategy="random", **{"max-stake": 3}).values["random"]
    played = cardsim.simulate("pontoon", "random", set={"max-stake": 3}, n=3e5, seed=1).table.iloc[0]
    assert abs(judged.mean - played["mean"]) < 4 * (judged.se**2 + played["se"] ** 2) ** 0.5
