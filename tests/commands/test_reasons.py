"""A reason argues for the advice, in terms of the cards. Its claims are checked by counting."""

import io
import re
from itertools import combinations_with_replacement

import pytest

import cardsim

VALUES = dict(zip(["A", *map(str, range(2, 11))], range(1, 11), strict=True))
PERCENT = r"([\d.]+)%"


def reasons(game, hand, **options):
    table = cardsim.solve(game, hand=",".join(hand), **options).table
    return table.iloc[0], [row for _, row in table.iloc[1:].iterrows()]


def check_chances(best, other):
    """Each pair of chances that is quoted is the table's, and favours the advice."""
    said, move = other["reason"], best["label"]
    if found := re.search(rf"if you {move} you (win|lose) {PERCENT} of the time, against {PERCENT}", said):
        name, sign = ("win", 1) if found[1] == "win" else ("loss", -1)
        assert sign * (float(found[2]) - float(found[3])) > 0
        assert [float(found[2]), float(found[3])] == pytest.approx(
            [100 * best[name], 100 * other[name]], abs=0.51
        )
    if found := re.search(rf"you win {PERCENT} of the time and lose {PERCENT}, so it (pays|does not)", said):
        assert (float(found[1]) > float(found[2])) == (found[3] == "pays")


@pytest.mark.parametrize("dealer", ["2", "6", "7", "10", "A"])
def test_blackjacks_reasons_count_the_cards(dealer):
    close = total = 0
    for hand in combinations_with_replacement(VALUES, 2):
        best, others = reasons("blackjack", hand, dealer=dealer, rules="6D S17 DAS LS")
        left = [value for value in VALUES.values() for _ in range(96 if value == 10 else 24)]
        for card in *hand, dealer:
            left.remove(VALUES[card])
        busting = sum(sum(map(VALUES.get, hand)) + card > 21 for card in left)
        for other in others:
            check_chances(best, other)
            close, total = close + other["reason"].startswith("the chances are close"), total + 1
            if (
                {best["label"], other["label"]} == {"hit", "stand"}
                and busting
                and "close" not in other["reason"]
            ):
                assert f"busts you ({busting} of the 309 cards left)" in other["reason"]
                assert "the dealer busts" in other["reason"]
    assert close < total / 20


def test_pontoons_reasons_give_the_trick_its_chance_and_its_pay():
    options = {"rules": "simple", "set": "trick-cards=5,decks=infinite"}
    for hand in combinations_with_replacement(list(VALUES)[:6], 3):
        best, others = reasons("pontoon", hand, **options)
        for other in others:
            check_chances(best, other)
    # On a hard 14 of four cards, seven values in thirteen make the trick.
    _, others = reasons("pontoon", "2345", **options)
    assert all("five-card trick 54% of the time, and it pays 2 to 1" in each["reason"] for each in others)


@pytest.mark.parametrize("rank", ["2", "4", "6", "8", "10", "Q"])
def test_chase_the_face_argues_from_this_round(rank):
    def said(**options):
        table = cardsim.solve("chase-the-face", hand=f"{rank}H", n=20_000, seed=1, **options).table
        return table["label"][0], table["reason"][1]

    move, why = said(so_far="swap", gave_up="AC")
    assert (move, why) == ("keep", "you beat the card that you gave up, so you cannot lose this round")
    move, why = said(so_far="keep")
    lower = 4 * ({"Q": 12}.get(rank) or int(rank)) - 2  # all the lower ranks, and two lower suits
    assert (
        f"only {lower} would leave you worse off" if move == "swap" else f"beats {lower} of the 47"
    ) in why


def test_good_luck_saves_a_penalty():
    said = []
    for seed in range(4):
        moves = [f"{rank}{suit}" for rank in [*range(2, 11), *"JQKA"] for suit in "CDHS"] * 17
        options = {"set": "pass-cards=0", "n": 1, "seed": seed, "file": io.StringIO()}
        found = cardsim.play("black-maria", moves=moves, coach=False, **options)
        said.append(re.search(r"(\w+) you [\d.]+ in penalty\.\s*$", found._skill_and_luck())[1])
        assert said[-1] == ("saved" if found.luck >= 0 else "cost")
    assert "saved" in said
