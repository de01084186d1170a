"""The solver against plain recursion over whole rounds, split hands and all."""

import pytest

from cardsim.engine.planning.players import read_player
from cardsim.games.pontoon import GAME, Action, Hand, how_many
from cardsim.model.scenario import Question, Scenario
from reference import pontoon_exact as reference

# A banker who sticks early has few hands, which keeps the reference quick.
QUICK = {"banker-sticks": 12, "min-stick": 0}


def exact(rules, strategy):
    player = read_player(GAME, strategy)
    return GAME.solver.exact(Scenario(GAME, rules, player, player))


def twins(splits, resplits, stick, buy_on=(), stick_after_split=None):
    """One strategy, for cardsim and for the reference."""

    def move(total, cards, card, can_split, was_split, can_buy, has_five):
        if can_split and card in (resplits if was_split else splits):
            return "split"
        if total >= (stick_after_split if was_split and stick_after_split else stick + has_five):
            return "stick"
        return "buy" if can_buy and total in buy_on else "twist"

    def ours(hand: Hand):
        facts = hand.pair, hand.can_split, hand.split, hand.can_buy, how_many(hand.held, 5) > 0
        return {"buy": Action.BUY_MAX}.get(name := move(hand.total, hand.cards, *facts)) or Action[
            name.upper()
        ]

    def theirs(hand, shown, moves):
        top = max(each for each in moves if isinstance(each, int))
        facts = min(hand.cards[0], 10), "split" in moves, hand.split, top > 0, 5 in hand.cards
        name = move(reference.total(hand.cards), len(hand.cards), *facts)
        return {"buy": top, "twist": 0}.get(name, name)

    return ours, theirs


def moments(results):
    mean = sum(profit * chance for profit, chance in results.items())
    sd = sum((profit - mean) ** 2 * chance for profit, chance in results.items()) ** 0.5
    return mean, sd, sum(p for profit, p in results.items() if profit > 0), results[0]


SPLITS = {
    "tens by rank, to four hands": ({"decks": 1}, twins({10}, {10}, 4)),
    "tens by value, to three": ({"decks": 2, "split": "value", "max-hands": 3}, twins({10}, {10}, 4)),
    "nines that draw and buy": ({"decks": 1, "max-hands": 3}, twins({9}, {9}, 4, (11,), 12)),
    "once, with room for more": ({"decks": 1, "banker-checks": False}, twins({1, 8}, (), 4, (10,), 12)),
    "closed aces": ({"decks": 1, "split-aces-play": False, "split-pontoon": False}, twins({1}, {1}, 4)),
    "two hands at most": ({"decks": 1, "max-hands": 2, "banker-shows": True}, twins({1, 10}, (), 4)),
}


@pytest.mark.parametrize("case", SPLITS)
def test_the_profit_of_resplits_from_a_finite_pack_is_exact(case):
    keys, (ours, theirs) = SPLITS[case]
    rules = GAME.preset("british").changed(QUICK | keys)
    results = reference.Pontoon(rules.settings()).results(theirs, lambda card: 1)
    mean, sd, win, push = moments(results)
    found = exact(rules, ours)
    assert sum(results.values()) == pytest.approx(1)
    assert found.mean == pytest.approx(mean, abs=1e-11)
    assert (found.figures["win"], found.figures["push"]) == pytest.approx((win, push), abs=0.0005)
    assert found.sd == pytest.approx(sd, rel=0.01)
    assert "approximate" in found.caveat


@pytest.mark.parametrize(
    ("keys", "strategies"),
    [
        ({"decks": "infinite", "buys": 1, "trick-cards": "none"}, twins({9, 10}, {10}, 9, (8, 11), 12)),
        ({"decks": 1, "ties": "push", "pontoon-pays": "3:2"}, twins((), (), 13, (8, 9, 10, 12))),
    ],
)
def test_every_figure_is_exact_where_hands_are_independent(keys, strategies):
    rules = GAME.preset("british").changed(QUICK | keys)
    found = exact(rules, strategies[0])
    expected = moments(reference.Pontoon(rules.settings()).results(strategies[1], lambda card: 1))
    assert (found.mean, found.sd, found.figures["win"], found.figures["push"]) == pytest.approx(
        expected, abs=1e-9
    )
    assert not found.caveat


@pytest.mark.parametrize(
    ("preset", "keys"),
    [
        ("british", {"max-stake": 10, "banker-sticks": 12}),
        ("family", {"banker-sticks": 12, "banker-twists-soft": True, "buys": 1, "buy-after-twist": True}),
        ("blackjack", {"banker-sticks": 12, "decks": 1, "trick-cards": 5}),
    ],
)
def test_best_play_is_what_a_full_search_finds(preset, keys):
    rules = GAME.preset(preset).changed(keys | {"split": "none"})
    assert exact(rules, "optimal").mean == pytest.approx(
        reference.Pontoon(rules.settings()).best_profit(), abs=1e-11
    )


@pytest.mark.parametrize(
    ("preset", "cards", "prices", "shown"),
    [
        ("british", (5, 4, 3, 3), (1, 1), ()),
        ("casino", (5, 4, 3, 3), (0, 0), ()),
        ("blackjack", (10, 6), (), (10,)),
        ("blackjack", (1, 3, 10), (0,), (1,)),
    ],
)
def test_the_value_of_each_move_in_a_hand(preset, cards, prices, shown):
    rules = GAME.preset(preset)
    game, hand = reference.Pontoon(rules.settings()), reference.Hand(cards, prices, False)
    shoe = tuple(count - (cards + shown).count(card) for card, count in enumerate(game.shoe, start=1))
    played_out = 1 - game.checked(cards, shown, shoe)[0]
    names = {"stick": "stick", 0: "twist", 1: "buy", 2: "buy for 2"}
    expected = {names[move]: game.worth(hand, move, shown, shoe) / played_out for move in game.moves(hand, 1)}
    question = Question(",".join(map(str, cards)), options={"banker": str(*shown)} if shown else {})
    found = {move: value.mean for move, value in GAME.solver.solve(rules, question).values.items()}
    assert found == pytest.approx(expected, abs=1e-11)
