from collections import Counter
from itertools import groupby, pairwise

import pytest

from cardsim import CardsimError
from cardsim.cards import parse_cards
from cardsim.games.brag import GAME
from cardsim.games.brag.game import ranking_of
from cardsim.games.brag.hands import HANDS, class_name, class_of, hand_number, percentile_of, value_name
from reference import brag as reference


def ranked(**keys):
    return ranking_of(GAME.preset().changed(keys))


def strength(text, **keys):
    return int(ranked(**keys).strengths[hand_number(parse_cards(text))])


@pytest.mark.parametrize(
    ("ranking", "counts"),
    [
        # With 3 Braggers there are 49 plain cards: ten ranks of four, and three of three.
        ("braggers", {"three": 43, "wild three": 355, "pair": 3114, "wild pair": 3321, "high card": 15267}),
        # The standard table of three-card hands.
        (
            "modern",
            {"prial": 52, "running flush": 48, "run": 720, "flush": 1096, "pair": 3744, "high card": 16440},
        ),
    ],
)
def test_all_hands_fall_into_the_stated_counts(ranking, counts):
    assert (
        Counter(class_name(class_of(each)) for each in ranked(ranking=ranking).strengths.tolist()) == counts
    )


def test_every_hand_has_its_own_number():
    assert [hand_number(cards) for cards in ranked().cards.tolist()] == list(range(HANDS))


@pytest.mark.parametrize(
    "keys", [{}, {"ranking": "modern"}, {"braggers": "none"}, {"braggers": "AS AH AD 2C"}], ids=str
)
def test_every_hand_stands_where_the_reference_puts_it(keys):
    rules, ranking = GAME.preset().changed(keys).settings(), ranked(**keys)
    hands = ([divmod(card, 4) for card in range(60) if cards >> card & 1] for cards in ranking.cards.tolist())
    pairs = sorted(
        zip((reference.worth(rules, hand) for hand in hands), ranking.strengths.tolist(), strict=True)
    )
    worse = 0
    for (_, _, name), equals in groupby(pairs, key=lambda pair: pair[0]):
        strengths = [each for _, each in equals]
        (shared,) = set(strengths)
        assert class_name(class_of(shared)) == name.lower()
        assert percentile_of(shared) == pytest.approx(100 * (worse + len(strengths) / 2) / HANDS)
        worse += len(strengths)


@pytest.mark.parametrize(
    ("ranking", "best_first"),
    [
        (
            "braggers",
            {
                "AS AH AC": "three A-A-A",
                "2S 2H 2C": "three 2-2-2",
                "AD JC 9D": "wild three A-A-A",
                "JC 9D KS": "wild three K-K-K",
                "JC 2S 2H": "wild three 2-2-2",
                "3S 3H 2C": "pair 3-3-2",
                "2S 2H AC": "pair 2-2-A",
                "9D AS KS": "wild pair A-A-K",
                "AD 3S 2S": "wild pair 3-3-2",
                "AS KS QS": "high card A-K-Q",
                "4S 3S 2S": "high card 4-3-2",
            },
        ),
        (
            "modern",
            {
                "3S 3H 3C": "prial 3-3-3",
                "AS AH AD": "prial A-A-A",
                "AS 2S 3S": "running flush A-2-3",
                "4S 3S 2S": "running flush 4-3-2",
                "AS 2H 3S": "run A-2-3",
                "AS KH QS": "run A-K-Q",
                "4S 3H 2S": "run 4-3-2",
                "KS AS 2S": "flush A-K-2",
                "AD AS KS": "pair A-A-K",
                "KS AH 2S": "high card A-K-2",
            },
        ),
    ],
)
def test_the_edges_of_each_class(ranking, best_first):
    strengths = [strength(hand, ranking=ranking) for hand in best_first]
    assert all(better > worse for better, worse in pairwise(strengths))
    assert [value_name(ranked(ranking=ranking).values[each]) for each in strengths] == [*best_first.values()]


def test_three_braggers_equal_wild_aces():
    assert strength("AD JC 9D") == strength("JC AS AH")


@pytest.mark.parametrize("spelling", ["9d ad jc", "J♣ 9♦ A♦", ["AD", "9D", "JC"], "AD/JC/9D"])
def test_braggers_have_one_spelling(spelling):
    assert GAME.preset().changed({"braggers": spelling}) == GAME.preset()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"braggers": "AS AH AD AC KS"}, "up to four cards"),
        ({"braggers": "AS AS"}, "named twice"),
        ({"braggers": "1X"}, "not a card"),
        ({"braggers": 3}, "has no suit"),
        ({"braggers": "2S", "ranking": "modern"}, "no wild cards"),
    ],
)
def test_bad_braggers_are_refused(keys, message):
    with pytest.raises(CardsimError, match=message):
        GAME.preset().changed(keys)
