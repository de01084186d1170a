"""Imagined worlds fit all that a player knows, and are played out by the real rules."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

from cardsim import Rng
from cardsim.cards import count, holds, of_suit, parse_cards, suit_of
from cardsim.games import black_maria, karnoeffel, knock_out_whist
from cardsim.games.black_maria.game import ALL_HEARTS, after, take
from cardsim.games.tricks import WORLD, card_at, first_trick, seat_at
from cardsim.games.tricks.worlds import deal_hidden, note_hidden
from cardsim_strategies.black_maria import counter
from cardsim_strategies.karnoeffel import partner_card
from cardsim_strategies.knock_out_whist import trick_first
from trick_tables import RULES, watch

MODULES = {"black-maria": black_maria, "knock-out-whist": knock_out_whist, "karnoeffel": karnoeffel}


def chance():
    return Rng(np.array([1], np.int64))


def imagined(module, turn, rng):
    world = np.zeros(WORLD, np.int64)
    module.imagine(turn, rng, world)
    return {seat: int(world[seat]) for seat in range(7) if holds(turn.trick.seats, seat)}


def plays(turn):
    return [(seat_at(turn.history, at), card_at(turn.history, at)) for at in range(len(turn.history))]


def check_voids(turn, hands):
    for place, (seat, card) in enumerate(plays(turn)):
        led = suit_of(plays(turn)[place - place % len(hands)][1])
        assert suit_of(card) == led or not of_suit(hands[seat], led)


@pytest.mark.parametrize(("game", "keys"), RULES)
def test_imagined_hands_fit_what_is_known(game, keys):
    rng, differed = chance(), 0
    for trial in range(4):
        for turn, real in watch(game, "random", keys, trial).turns:
            hands, seat = imagined(MODULES[game], turn, rng), turn.trick.seat
            differed += hands != real
            assert hands[seat] == turn.hand
            assert [*map(count, hands.values())] == [*map(count, real.values())]
            assert not any(
                one & other for one, other in combinations([*hands.values(), turn.trick.played], 2)
            )
            if game != "karnoeffel" or turn.deal.follow_suit:
                check_voids(turn, hands)
            if game == "black-maria":
                assert sum(hands.values()) == sum(real.values())
                assert not turn.passed & ~(turn.trick.played | hands[black_maria.receiver(turn.deal, seat)])
            elif game == "karnoeffel":
                assert all(
                    holds(hands[s] | turn.trick.played, karnoeffel.face_up(turn.deal, s)) for s in hands
                )
            else:
                assert not holds(sum(hands.values()), turn.deal.turned)
    assert differed


def test_two_hidden_hands_are_dealt_evenly():
    """Seat 1 has no spades, so takes 3 of the 5 other cards: 10 ways."""
    unseen, world, rng = parse_cards("2S 3C 4C 5D 6H 7H"), np.zeros(WORLD, np.int64), chance()
    trick, seen = first_trick(0b111, 0)._replace(voids=1 << 4 + 3), Counter()
    for _ in range(2000):
        note_hidden(trick, parse_cards("AS AH AD"), unseen, world)
        deal_hidden(trick, unseen, True, rng, world)
        seen[world[1]] += 1
    assert len(seen) == 10
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("played", "seat", "possible"),
    [
        ("2C 2H", 1, ALL_HEARTS | parse_cards("QS")),  # a penalty card on the first trick
        ("2C 3C 4C 5C 2H", 3, ALL_HEARTS),  # a heart led before hearts are broken
    ],
)
def test_a_barred_card_shows_that_its_player_had_no_choice(played, seat, possible):
    deal, history = watch("black-maria", "random", {"preset": "hearts"}, 0).turns[0][0].deal, []
    trick = first_trick(0b1111, 0)
    for card in (parse_cards(name).bit_length() - 1 for name in played.split()):
        history.append(trick.seat << 6 | card)
        trick = after(deal, trick, card)
        trick = trick if trick.waiting else take(deal, trick)
    hand = parse_cards("2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD" + " AD" * (len(history) < 4))
    turn = black_maria.Turn(hand, hand, trick, 0, 0, deal, np.array(history))
    assert not imagined(black_maria, turn, chance())[seat] & ~possible


@pytest.mark.parametrize(("game", "keys"), RULES)
def test_a_playout_of_the_real_hands_ends_as_the_real_deal_did(game, keys):
    value = {
        "black-maria": lambda *asked: -black_maria.playout(counter)(*asked),
        "karnoeffel": karnoeffel.playout(partner_card),
        "knock-out-whist": knock_out_whist.playout(
            trick_first, lambda deal, seat, survivors, best: survivors
        ),
    }[game]
    for trial in range(4):
        run = watch(game, "", keys, trial)
        for (turn, hands), card in zip(run.turns[::5], run.cards[::5], strict=True):
            world = np.zeros(WORLD, np.int64)
            world[list(hands)] = list(hands.values())
            if game == "knock-out-whist":
                later = [each.trick.seats for each, _ in run.turns if each.deal.size < turn.deal.size]
                assert [value(turn, card, world)] == later[:1] or count(value(turn, card, world)) == 1 > len(
                    later
                )
            elif turn.trick.seat == 0:
                assert value(turn, card, world) == run.result


def test_a_pass_is_played_out_on_a_whole_deal():
    hand, world = parse_cards("AS KS QS AH KH QH JH TH AD KD QD AC KC"), np.zeros(WORLD, np.int64)
    deal = watch("black-maria", "random", {"preset": "hearts"}, 0).turns[0][0].deal
    passing, cards = black_maria.Passing(hand, 1, 2, deal), parse_cards("QS")
    black_maria.passing_imaginer(lambda view: view.hand & -view.hand)(passing, chance(), world)
    value = black_maria.passing_playout(counter)
    assert value(passing, cards, world) == value(passing, cards, world)
    assert world[3] & cards
    assert world[2] & hand == hand ^ cards
    assert [count(each) for each in world[:4]] == [13] * 4
    assert sum(world[:4]) == deal.pack
