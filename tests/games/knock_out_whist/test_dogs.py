"""The search and the advice, in hands with dogs."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError, Rng
from cardsim.algorithms.advising.moment import moment_at
from cardsim.cards import HEARTS, Card, card_name, count, holds, of_suit
from cardsim.engine.playing.match import Match
from cardsim.games import knock_out_whist as whist
from cardsim.games.knock_out_whist import Deal, Dog, advice, game
from cardsim.games.tricks import NO_CARD, WORLD, card_at, first_trick, void_suits
from cardsim.model.scenario import Question
from cardsim_strategies.knock_out_whist import patient_dog, prospects, search_dog, trick_first
from cardsim_strategies.tricks import SEARCH_MEMORY
from command import as_json
from command import cardsim as command
from conformance.replay import KernelRun
from trick_tables import scenario

CLEAR = 4  # standard errors
DOGS = "knock-out-whist --set dogs-life=yes"
IMAGINE = {"play": whist.imagine, "dog": whist.imagine_dog, "trumps": whist.imagine_naming}
PLAYOUT = {"play": whist.playout, "dog": whist.dog_playout, "trumps": whist.naming_playout}


def chance():
    return Rng(np.array([1], np.int64))


@cache
def hands_with_dogs(strategy):
    """From real games: the asks of each such hand, the cards dealt, and the last trick."""
    played, found = scenario("knock-out-whist", strategy, keys={"players": 7, "dogs-life": True}, seat=0), []
    play_tricks, ends = game.play_tricks, {}

    def noting(table, standing, deal, hands):
        ends[deal.size] = hands.copy(), play_tricks(table, standing, deal, hands)
        return ends[deal.size][1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game, "play_tricks", noting)
        for trial in range(20):
            asks = KernelRun(Match(played), trial).asks
            asks = [ask for ask in asks if getattr(ask.view, "deal", ask.view).dogs]
            if asks:
                found.append((asks, *ends[asks[-1].view.deal.size]))
    return found


def test_a_playout_of_the_real_hands_ends_as_the_real_hand_did():
    def judge(deal, seat, survivors, best):
        return deal, seat, survivors, best

    dogs_back_in = 0
    for asks, hands, end in hands_with_dogs(""):
        deal = asks[-1].view.deal
        dogs_back_in += count(deal.dogs & end.takers)
        for ask in asks:
            value = PLAYOUT[ask.decision](trick_first, judge, patient_dog)
            ending = deal, ask.seat, end.takers, game.took_most(end, end.takers)
            assert value(ask.view, ask.answer, hands) == ending
    assert dogs_back_in


def test_imagined_hands_fit_what_is_known():
    rng, world, differed = chance(), np.zeros(WORLD, np.int64), set()
    for asks, hands, _ in hands_with_dogs("random"):
        for ask in asks:
            trick = getattr(ask.view, "trick", first_trick(1, 0))
            IMAGINE[ask.decision](ask.view, rng, world)
            real, imagined = hands & ~int(trick.played), world[:7]
            assert imagined[ask.seat] == real[ask.seat]
            assert [*map(count, imagined)] == [*map(count, real)]
            assert not any(one & other for one, other in combinations([*imagined, trick.played], 2))
            for seat in range(7):
                assert not any(
                    of_suit(imagined[seat], s) for s in range(4) if holds(void_suits(trick, seat), s)
                )
                if holds(asks[-1].view.deal.dogs, seat) and imagined[seat] != real[seat]:
                    differed.add(ask.decision)
    assert differed == IMAGINE.keys()


@pytest.mark.parametrize(("card", "plays"), [("4H", True), ("2H", False)])
def test_a_dog_that_searches_sees_what_its_rule_of_thumb_misses(card, plays):
    """The 3♥ is led, and the only player to come has shown no trumps. So the 4♥ is sure to win."""
    deal = Deal(3, HEARTS, NO_CARD, 0b10)
    trick = game.after(deal, game.after(deal, first_trick(0b101, 0), Card("AH")), Card("5D"))
    dog = Dog(Card(card), 1, 1, game.after(deal, game.take(deal, trick), Card("3H")), deal, 0, 0b10)
    assert not patient_dog(dog)
    assert search_dog(dog, chance(), np.zeros(SEARCH_MEMORY, np.int64), 400) == plays


def test_the_judge_counts_the_dogs_life():
    spent, to_be_had = Deal(2, HEARTS, NO_CARD), Deal(2, HEARTS, NO_CARD, 0, 0b111)
    assert prospects(spent, 2, 0b011, 0b011) == prospects(to_be_had, 2, 0b001, 0b001) == 0
    assert 0 < prospects(to_be_had, 2, 0b011, 0b011) < prospects(to_be_had, 0, 0b011, 0b011)
    assert sum(prospects(to_be_had, seat, 0b011, 0b011) for seat in range(3)) == pytest.approx(1000, abs=3)


def test_a_real_history_is_read_back_to_the_same_view():
    played = scenario("knock-out-whist", keys={"players": 7, "dogs-life": True})
    matches, read = [Match(replace(played, seat=seat)) for seat in range(7)], set()
    for asks, _, _ in hands_with_dogs("random"):
        leader, deal, moves, shown = asks[0].seat, asks[-1].view.deal, [], 0
        dogs = [(seat - leader) % 7 + 1 for seat in range(7) if holds(deal.dogs, seat)]
        facts = {"trumps": "CDHS"[deal.trumps], "dogs": " ".join(map(str, dogs)), "hand-size": str(deal.size)}
        for ask in asks[1:]:
            view, is_dog = ask.view, ask.decision == "dog"
            if not is_dog:  # a dog is not asked at the last trick
                moves += [card_name(card_at(view.history, at)) for at in range(shown, len(view.history))]
            question = Question(
                hand=str(view.card if is_dog else view.hand),
                options=facts,
                so_far=" ".join(moves),
            )
            position = advice.position(played, question)
            again = moment_at(matches[position.seat], 1, position).ask
            assert again.seat == (ask.seat - leader) % 7
            assert (again.view.trick.cards, again.view.trick.played) == (view.trick.cards, view.trick.played)
            assert count(again.view.dogs_to_come) == count(view.dogs_to_come)
            knocks = is_dog and not ask.answer
            moves.append("knock" if knocks else card_name(view.card if is_dog else ask.answer))
            shown = count(view.trick.played) + (not knocks)
            read.add(ask.decision)
    assert read == {"play", "dog"}


def rows_of(line):
    return {row["label"]: row for row in as_json(f"solve {DOGS} {line} --seed 1 -n 2e4 --jobs 1")["results"]}


def test_a_dogs_hidden_card_is_any_that_has_not_been_seen():
    """Seat 2 has no heart and the dog has knocked. Seat 1 has one trick, and leads the A♠ to the other.

    It has won the game unless the dog's card is one of 12 hearts. Seat 2 holds one of the 37 other unseen
    cards, which leaves 48. After a ruff, lots say who leads the hand of one, so the chances are even.
    """
    row = rows_of('--players 3 --dogs 3 --hand AS --so-far "AH 5D knock" --trumps h')["A♠"]
    assert row["mean"] == pytest.approx(1 - 12 / 48 * 0.5, abs=CLEAR * row["se"])


def test_a_dog_is_worth_what_counting_says():
    """The dog is last to the first of two tricks, and its ace takes it."""
    rows = rows_of('--players 3 --dogs 3 --hand AC --hand-size 2 --so-far "2C 3C" --trumps h')
    # Lots then say who leads the hand of one card, so each of the two has an even chance.
    assert rows["play"]["mean"] == pytest.approx(0.5, abs=CLEAR * rows["play"]["se"])
    assert rows["knock"]["mean"] < rows["play"]["mean"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            '--dogs 2 --hand "AS 4S" --so-far "3C knock knock"',
            "Move 3 of --so-far, a knock, is impossible: seat 3 is not a dog",
        ),
        ('--dogs 2 --hand "AS 4S" --so-far "3C 3C knock"', "Move 2 of --so-far, the 3♣"),
        ('--dogs 2 --hand "AS 4S" --so-far "3C knock 3C"', "Move 3 of --so-far, the 3♣"),
        (
            '--dogs 2 --hand AS --so-far "3C knock"',
            "Move 2 of --so-far, a knock, is impossible: seat 2 must play",
        ),
        ('--dogs 2 --hand AS --hand-size 3 --so-far "AC knock 2D 4C KC knock 5C 6C QC"', "Move 7"),
        ('--hand AS --so-far "3C knock"', "seat 2 is not a dog"),
        ("--dogs 2 --hand AS --so-far 3C", "Say with --hand-size"),
        ("--dogs 2 --hand AS --so-far 3C --hand-size 1", "a dog must play to the last trick"),
        ("--dogs 2 --hand AS --so-far 3C --hand-size 7", "nobody has been a dog yet"),
        ("--dogs 2 --hand AS --so-far 3C --hand-size x", "from 1 to 7"),
        ("--dogs 3 --hand AS --so-far 3C --hand-size 4", "a hand of 1 and not of 4"),
        ('--dogs 2 --hand "AS 4S" --so-far 3C', "Is a knock missing?"),
        ("--hand AS --set trumps=turned", "Name it with --turned"),
        ("--dogs 1 --hand AS", "Seat 1 led"),
        ("--dogs 5 --hand AS", "from 2 to 4"),
        ("--dogs 2,3,4 --hand AS", "two players who are not dogs"),
    ],
)
def test_an_impossible_position_is_refused(line, said):
    status, _, err = command(f"solve {DOGS} --trumps h {line}")
    assert status == 2 and said in " ".join(err.split())


def test_dogs_need_the_rule():
    with pytest.raises(CardsimError, match="add --set dogs-life=yes"):
        cardsim.solve("knock-out-whist", hand="AS", dogs=[2])


@pytest.mark.parametrize("asked", ["", '--so-far ""'])
def test_the_dogs_life_is_to_be_had_unless_it_is_gone(asked):
    line = f'--hand "2C 3D 4S" {asked}'
    assert all(row["dog"] > 0 for row in rows_of(line).values())
    assert not any(row.get("dog") for row in rows_of(f"{line} --dogs gone").values())
    assert "still to be had" in " ".join(command(f"solve {DOGS} {line} -n 100 --jobs 1")[1].split())
