"""Search and advice in any game go by all that a seat knows, and by nothing else."""

import json
import math
from typing import NamedTuple

import pytest

import cardsim
from cardsim.cards import cards_in, lowest, only
from command import as_json
from command import cardsim as command
from manual import ROOT

KUHN, LEDUC, OH_HELL = (ROOT / "examples" / f"{name}.py" for name in ("kuhn", "leduc", "oh_hell"))
CLEAR = 4  # standard errors
MOVE, SUM, CARD, OLD_CARD, ROLL, ITEM, PUT_BACK, DICE, CARDS, TURNS = range(10)  # what is secret
PUBLIC_MOVES = 12  # with so many, a deal that is drawn afresh all but never fits


class SecretRules(cardsim.Rules):
    players: int = 2
    secret: int = MOVE
    is_told: bool = False


class Seen(NamedTuple):
    clue: int


class Guess(NamedTuple):
    clue: int


SECRETS = cardsim.Game("secrets", SecretRules, pack=range(4))
HIDE = SECRETS.decision("hide", Seen, moves=lambda view: range(4))
GUESS = SECRETS.decision("guess", Guess, moves=lambda view: range(4))


@SECRETS.play
def play(rules, table):  # noqa: C901
    clue = 0
    if rules.secret == MOVE:
        secret = HIDE.ask(table, 1, Seen(0))
    elif rules.secret == SUM:
        secret = HIDE.ask(table, 1, Seen(0))
        clue = (secret + HIDE.ask(table, 1, Seen(1))) % 4
    elif rules.secret == ROLL:
        secret = table.roll(4) - 1
    elif rules.secret == DICE:
        secret = table.roll(4) - 1
        clue = (secret + table.roll(4)) % 4
    elif rules.secret == CARDS:
        secret = HIDE.ask(table, 1, Seen(0))
        for _ in range(secret):
            table.draw(1)
        clue = table.roll(50)
    elif rules.secret == ITEM:
        secret = table.shuffled([0, 1, 2, 3])[2]
    elif rules.secret == TURNS:
        secret = HIDE.ask(table, 1, Seen(0))
        for _ in range(secret):
            HIDE.ask(table, 1, Seen(1))
    else:
        secret = table.draw(1)
        if rules.secret == PUT_BACK:
            table.put_back([secret])
        if rules.secret != CARD:
            table.shuffle() if rules.secret == OLD_CARD else None
            table.draw()
    for _ in range(PUBLIC_MOVES):
        clue = 4 * clue + HIDE.ask(table, 1, Seen(2))
    if rules.is_told:
        table.show(secret, to=0)
    won = GUESS.ask(table, 0, Guess(clue)) == secret
    table.score(0, won)
    table.score(1, not won)


def searched(n, **keys):
    found = cardsim.simulate(SECRETS, "search:playouts=40", seat=1, n=n, seed=1, set=keys)
    return found.table["mean"][0]


@pytest.mark.parametrize(
    "secret", [MOVE, *(pytest.param(each, marks=pytest.mark.slow) for each in range(MOVE + 1, TURNS + 1))]
)
def test_search_gains_nothing_from_a_secret_and_all_from_being_told(secret):
    assert searched(800, secret=secret) == pytest.approx(1 / 4, abs=CLEAR * math.sqrt(3 / 16 / 800))
    assert searched(50, secret=secret, is_told=True) == 1


@pytest.mark.slow
def test_search_cannot_place_the_last_cards_of_a_whole_pack():
    """Three rivals show all their cards but one. Each that is left is as likely to be seat 2's."""
    game = cardsim.Game("last-cards", cardsim.Rules, seats=lambda rules: 4)
    lay = game.decision("lay", Seen, moves=lambda view: cards_in(view.clue))
    name = game.decision("name", Guess, moves=lambda view: cards_in(view.clue))

    @game.play
    def play(rules, table):
        hands = [table.deal_set(seat, 13) for seat in range(4)]
        for turn in range(48):
            card = lay.ask(table, turn % 4, Seen(hands[turn % 4])) if turn % 4 else lowest(hands[0])
            hands[turn % 4] ^= only(card)
            table.show(card)
        is_right = only(name.ask(table, 0, Guess(hands[1] | hands[2] | hands[3]))) == hands[1]
        for seat in range(4):
            table.score(seat, is_right)

    found = cardsim.simulate(game, "search:playouts=8", seat=1, n=2000, seed=1).table
    assert found["mean"][0] == pytest.approx(1 / 3, abs=CLEAR * found["se"][0])
    advised = cardsim.solve(game, seed=1, seat=1, deal=1, n=30_000).table
    assert (abs(advised["mean"] - 1 / 3) < CLEAR * advised["se"]).all()
    assert (advised["se"] < math.sqrt(2 / 9 / 1000)).all()  # a chain that stuck would count as one deal


def test_search_is_the_same_on_any_threads():
    found = [cardsim.simulate(SECRETS, "search:playouts=8", n=300, seed=2, jobs=jobs) for jobs in (1, 2)]
    assert found[0].table["mean"][0] == found[1].table["mean"][0]


def test_search_cannot_be_calculated():
    with pytest.raises(cardsim.CardsimError, match="uses rng"):
        cardsim.simulate(SECRETS, "search", exact=True, set={"secret": CARD})


@pytest.mark.slow
def test_search_beats_a_trick_games_own_strategy():
    row = as_json(f"{OH_HELL} --strategy counting --strategy search:playouts=300 --seat 1 -n 2000 --seed 1")
    assert row["results"][1]["delta"] > CLEAR * row["results"][1]["delta_se"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    ["brag -n 1500", "chase-the-face --set lives=1 --players 3 -n 1500", "pelmanism --set pairs=4 -n 400"],
)
def test_search_plays_the_built_in_games_that_have_none_of_their_own(line):
    row = as_json(f"{line} --strategy random --strategy search:playouts=100 --seat 1 --seed 1")["results"][1]
    assert row["delta"] > CLEAR * row["delta_se"]


def advice(line):
    return {row["label"]: row for row in as_json(f"solve {line} -n 40000 --seed 1")["results"]}


def test_a_bet_is_read_as_the_rival_plays():
    """`honest` bets only a king, unless it strays."""
    call = advice(f"{KUHN} --hand queen --so-far bet --against honest")["bet"]
    jack, king = 1 / 500 / 2, 1 - 1 / 500 / 2
    assert call["mean"] == pytest.approx(2 * (jack - king) / (jack + king), abs=CLEAR * call["se"])


def test_the_moves_that_the_equilibrium_mixes_are_level():
    found = advice(f"{KUHN} --hand queen --so-far 'pass bet'")
    assert found["bet"]["against"] == "equilibrium" and found["pass"]["mean"] == -1
    assert found["bet"]["mean"] == pytest.approx(-1, abs=CLEAR * found["bet"]["se"])


@pytest.mark.slow
@pytest.mark.parametrize("told", ["'call call queen call'", "'call, call, call' --shown queen"])
def test_a_card_that_was_turned_up_can_be_told(told):
    """The other's card is a jack, a queen or a king in the ratio 2 : 1 : 1, and he always calls."""
    call = advice(f"{LEDUC} --hand king --so-far {told} --against caller")["call"]
    assert call["mean"] == pytest.approx((2 - 1) / 4, abs=CLEAR * call["se"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"{KUHN} --so-far bet", "Name them all with --hand"),
        (f"{KUHN} --hand ace", "no card of this game"),
        (f"{KUHN} --hand 'jack king'", "You hold 1 card"),
        (f"{KUHN} --hand jack --so-far 'bet bet'", "end the play"),
        (f"{KUHN} --hand jack --so-far 'bet bet pass'", "Move 3"),
        (f"{KUHN} --hand jack --so-far twist", "Move 1"),
        (f"{KUHN} --hand jack --so-far ?", "You can see move 1"),
        (f"{KUHN} --hand jack --seat 2", "turn of seat 1"),
        (f"{LEDUC} --hand king --so-far 'call call'", "--shown"),
        (f"{LEDUC} --hand king --so-far fold", "not allowed"),
        (f"{ROOT / 'examples' / 'higher.py'} --hand 5H", "table.draw(seat)"),
    ],
)
def test_a_position_that_is_impossible_or_incomplete_is_refused(line, said):
    status, _, err = command(f"solve {line}")
    assert status == 2 and said in err


@pytest.mark.slow
def test_a_move_that_was_not_seen_is_imagined():
    game = cardsim.Game("pennies", SecretRules)
    hide = game.decision("hide", Seen, moves=lambda view: range(4))
    game.strategy(default=True, name="uneven")(lambda view, rng: min(rng.integers(6), 3))

    @game.play
    def play(rules, table):
        is_right = hide.ask(table, 0, Seen(0)) == hide.ask(table, 1, Seen(0))
        table.score(0, not is_right)
        table.score(1, is_right)

    best = json.loads(cardsim.solve(game, so_far="?", n=40_000, seed=1).text("json"))["results"][0]
    assert best["label"] == "3" and best["mean"] == pytest.approx(1 / 2, abs=CLEAR * best["se"])
    assert cardsim.solve(game, so_far="1", n=100, seed=1).table["mean"][0] == 1
