"""The compiled kernels against the slow reference, round for round, over generated tables and strategies."""

from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardsim.engine.playing.runner import Runner
from cardsim.games import blackjack, spanish_21
from cardsim.games.blackjack import Bet, Hand, Insurance
from cardsim.games.twenty_one import rules
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import strategy_of
from games.pontoon.test_reference import SEED, random_halves, stir, view_of
from reference import blackjack as reference
from reference.pontoon import SittingOut


def move(hand: Hand, salt: int = 0, counts: int = 0) -> int:
    number = stir(
        hand.total + 32 * hand.soft + 64 * hand.cards + 2048 * hand.bets + 16384 * hand.dealer, salt
    )
    if counts and hand.total in (12, 16):
        number = stir(number + 40 + hand.true_count, salt)
    if counts == 2:
        number = stir(
            number + hand.seen % 1_000_003 + hand.held % 999_983 + hand.split + 16 * hand.decks, salt
        )
    if hand.can_split and number % 8:
        return 4
    if hand.can_surrender and number % 5 == 0:
        return 5
    if hand.can_double and number % 7 == 0:
        return 2
    return int(hand.can_hit and number % 11 >= hand.total - 11)


def bet(view: Bet, salt: int = 0, counts: int = 0) -> int:
    if counts == 1:
        return (salt + view.true_count) % (view.max_bet + 1)
    if counts:
        return stir(view.seen % 1_000_003 + int(20 * (view.last + 3 * view.profit) + 0.5), salt) % (
            view.max_bet + 1
        )
    return 1 + salt % view.max_bet


def insure(view: Insurance, salt: int = 0, counts: int = 0) -> bool:
    return (
        salt % 2 == 1
        and stir(
            view.total + ((view.held % 999_983, 40 + view.true_count, view.seen % 1_000_003)[counts]), salt
        )
        % 2
        == 0
    )


def by_reference(played, trial, hero):
    keys, answers = played.rules, {each.name: answer for each, answer in played.player.answers.items()}
    halves = random_halves(trial, not keys.in_sittings)

    def decide(seat, name, legal, knows):
        answer = answers[name]
        chosen = answer.strategy.function(
            view_of(answer.decision.view, {"decks": keys.packs, **dict(knows)}, keys), **answer.arguments
        )
        assert chosen in legal
        return chosen

    def choose(cards):
        return cards[next(halves) * len(cards) >> 32]

    sitting_out = SittingOut(charted=decide if answers["play"].arguments["counts"] < 2 else None)
    return reference.play(keys.settings(), choose, decide, lambda *what: None, hero, 12, sitting_out)[hero]


KEYS = {
    "decks": st.sampled_from([1, 2, 6, "infinite"]),
    "blackjack-pays": st.sampled_from([1, "6:5", "3:2"]),
    "double": st.sampled_from(["any", "any", "9-11", "10-11", "none"]),
    "max-hands": st.integers(1, 4),
    "surrender": st.sampled_from(["none", "late", "early", "early-ten"]),
    "hole-card": st.sampled_from(["peek", "none", "original-bets", "obbo", "bb+1"]),
    "charlie": st.sampled_from(["none", "none", 5, 6]),
    "penetration": st.sampled_from(["none", "none", "none", "60%", 30]),
    "players": st.sampled_from([1, 1, 1, 3]),
    "max-bet": st.sampled_from([1, 9]),
    **dict.fromkeys(["h17", "das", "resplit-aces", "hit-split-aces", "insurance"], st.booleans()),
}
SPANISH = {
    "doubled-ace": st.sampled_from(["either", "one"]),
    "super-bonus": st.sampled_from([0, 50]),
    **dict.fromkeys(["rescue", "redouble", "bonuses"], st.booleans()),
}
ORIGINAL_BETS = {"hole-card": "original-bets", "charlie": 5, "removed": "2 3 4 5 6 9 " * 20}
BUSTED_BETS = {"hole-card": "bb+1", "doubled-ace": "one", "redouble": True, "removed": "2 3 4 5 6 9 " * 18}
STRATEGY = st.fixed_dictionaries({"salt": st.integers(0, 999), "counts": st.integers(0, 2)})


@pytest.mark.parametrize("game", [blackjack.GAME, spanish_21.GAME], ids=lambda game: game.name)
@settings(max_examples=20)
@given(keys=st.fixed_dictionaries(KEYS | SPANISH), arguments=STRATEGY)
@example(
    keys={"removed": "A 7 7 K", "decks": 1, "players": 3, "spots": 2}, arguments={"salt": 3, "counts": 2}
)
@example(keys={"removed": "5 10 10", "surrender": "early"}, arguments={"salt": 2, "counts": 0})
@example(keys={"surrender": "early"}, arguments={"salt": 2, "counts": 0})
@example(
    keys={"penetration": "60%", "surrender": "early", "removed": "5"}, arguments={"salt": 5, "counts": 1}
)
@example(
    keys={"penetration": 100, "resplit-aces": True, "hole-card": "none"}, arguments={"salt": 7, "counts": 1}
)
@example(keys=BUSTED_BETS, arguments={"salt": 2, "counts": 0})
@example(keys=BUSTED_BETS | {"hole-card": "obbo", "players": 3}, arguments={"salt": 3, "counts": 2})
@example(keys=BUSTED_BETS | {"penetration": "40%", "bonuses": False}, arguments={"salt": 4, "counts": 1})
@example(keys=ORIGINAL_BETS, arguments={"salt": 2, "counts": 0})
@example(keys=ORIGINAL_BETS | {"players": 3}, arguments={"salt": 3, "counts": 2})
@example(keys=ORIGINAL_BETS | {"penetration": "40%", "bonuses": False}, arguments={"salt": 4, "counts": 1})
@example(keys={"penetration": "50%", "players": 3, "max-bet": 2}, arguments={"salt": 1, "counts": 1})
@example(keys={"penetration": "50%", "players": 3, "max-bet": 2}, arguments={"salt": 1, "counts": 2})
@pytest.mark.slow
def test_rounds_agree(game, keys, arguments):
    table = game.preset().changed({key: value for key, value in keys.items() if key in game.rules.declared()})
    table = table.changed({"sitting": 5}) if table.in_sittings else table
    pairs = zip(game.decisions, (move, bet, insure), strict=True)
    player = Player("", (), {each: Answer(each, strategy_of(f), arguments) for each, f in pairs})
    played, trials = (
        Scenario(game, table, player, player, table.players - 1),
        20 if table.in_sittings else 700,
    )
    with patch.object(rules, "MOST_OVERTIME", 12):
        results = Runner([played]).play(SEED, 0, trials, keep=True)[0].results
    expected = [by_reference(played, trial, played.seat) for trial in range(trials)]
    assert [Fraction(int(each), table.scale) for each in results] == expected
