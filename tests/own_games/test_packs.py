"""Any pack: its chances against a plain count, its names in every output, and its secrets."""

import itertools
import re
from collections import Counter
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

import pytest

import cardsim
from cardsim.cards import JOKER, PACK, Card, Cards, cards_in, of_suit, only, parse_cards, rank_of, suit_of
from cardsim.model.packs import namer, read_pack
from command import cardsim as run
from command import succeeds
from manual import ROOT

LETTER = ROOT / "examples" / "letter.py"
FEW = parse_cards("2C 2S 9H KD") | only(JOKER)
PACKS = {"set": FEW, "copies": {-3: 2, 0: 3, 500: 1, 7: 0}, "large": [n % 9 for n in range(130)]}


class PackRules(cardsim.Rules):
    kind: str = "set"
    decks: int | str = 1


SWAP = cardsim.Game("swap", PackRules, pack=lambda rules: PACKS[rules.kind])


@SWAP.play
def swap(rules, table):
    kept, returned = table.draw(), table.draw()
    table.put_back([returned])
    low, high = table.hand(2, 0)
    table.score(0, kept + 2 * high - 3 * low + 50 * (high == returned))


def counted(cards, is_endless):
    """The mean of that game, by going through the different cards with their chances."""

    def draws(left):
        for card, copies in left.items():
            yield card, Fraction(copies, left.total()), left if is_endless else left - Counter([card])

    return float(
        sum(
            a * b * c * d * (kept + 2 * max(one, two) - 3 * min(one, two) + 50 * (max(one, two) == returned))
            for kept, a, rest in draws(Counter(cards))
            for returned, b, _ in draws(rest)
            for one, c, last in draws(rest)
            for two, d, _ in draws(last)
        )
    )


@pytest.mark.parametrize(
    ("kind", "decks"),
    [("set", 1), ("set", 2), ("set", "infinite"), ("copies", 1), ("copies", "infinite"), ("large", 2)],
)
def test_a_pack_deals_with_the_right_chances(kind, decks, caplog):
    given = PACKS[kind]
    cards = cards_in(given) if kind == "set" else list(Counter(given).elements())
    wanted = counted(cards * (2 if decks == 2 else 1), decks == "infinite")
    options = {"set": {"kind": kind, "decks": decks}}
    assert cardsim.simulate(SWAP, exact=True, **options).table["mean"][0] == pytest.approx(wanted, abs=1e-9)
    row = cardsim.simulate(SWAP, n=100_000, seed=1, **options).table.iloc[0]
    assert row["mean"] == pytest.approx(wanted, abs=4 * row["se"])
    assert "cannot be compiled" not in caplog.text


class Role(IntEnum):
    GUARD = 1
    PRINCESS = 8


def test_members_are_drawn_as_themselves_and_every_order_is_as_likely(caplog):
    game = cardsim.Game("roles", cardsim.Rules, pack={Role.GUARD: 5, Role.PRINCESS: 1})
    orders = game.breakdown("order", range(27), how_often=True)

    @game.play
    def play(rules, table):
        card = table.draw()
        table.score(0, card.value if card is Role.PRINCESS else 0)
        first, second, third = table.shuffled([(0, 0.5), (1, 0.5), (2, 0.5)])
        orders.record(table, 1, 9 * first[0] + 3 * second[0] + third[0])

    found = cardsim.simulate(game, exact=True)
    assert found.table["mean"][0] == pytest.approx(8 / 6) and "cannot be compiled" not in caplog.text
    rows = found.breakdowns
    often = {int(row): share for row, share in zip(rows["row"], rows["how_often"], strict=True) if share}
    assert often == pytest.approx({9 * a + 3 * b + c: 1 / 6 for a, b, c in itertools.permutations(range(3))})


def test_a_joker_is_a_card_of_no_suit():
    assert (str(JOKER), JOKER == "Joker", Card("joker"), suit_of(JOKER), JOKER.suit) == (
        "Joker",
        True,
        60,
        -1,
        -1,
    )
    assert rank_of(JOKER) > 14 and str(Cards("joker 2C")) == "2♣ Joker"
    assert not any(of_suit(only(JOKER), suit) for suit in range(4))


@pytest.mark.parametrize(
    ("pack", "card", "name"),
    [
        ([*cards_in(PACK), JOKER, JOKER], 59, "A♠"),
        ([*cards_in(PACK), JOKER, JOKER], 60, "Joker"),
        (cards_in(parse_cards("JS QS KS JH QH KH")) * 2, 51, "Q♠"),
        (range(3, 36), 35, "35"),
        ({5: 4, 10: 4, 20: 2}, 20, "20"),
        (Role, 8, "princess"),
        ([Role.GUARD, *cards_in(PACK)], 1, "guard"),
    ],
)
def test_a_card_is_named_as_what_it_is(pack, card, name):
    assert namer(read_pack(pack))(card) == name


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        ([], "it has 0 cards"),
        (["guard"], "a card is a whole number"),
        ([1.5], "a card is a whole number"),
        ({1: -2}, "cannot have -2 copies of 1"),
        ({1: 10**12}, "may have 1 to 10,000"),
        (range(10**12), "may have 1 to 10,000"),
        ([Role.PRINCESS, 8], "both the number 8"),
        ("AS KS", "must be a set of cards"),
        (lambda rules: 1 // 0, "ZeroDivisionError"),
    ],
)
def test_a_pack_that_cannot_be_is_refused_with_the_cause(pack, cause):
    game = cardsim.Game("bad", cardsim.Rules, pack=pack)
    game.play(lambda rules, table: table.score(0, 0))
    with pytest.raises(cardsim.CardsimError, match=cause):
        cardsim.simulate(game, n=10)


def changed(folder, old, new):
    text = LETTER.read_text(encoding="utf-8")
    assert old in text
    (path := folder / "letter.py").write_text(text.replace(old, new), encoding="utf-8")
    return path


def test_check_finds_a_leak_and_allows_what_one_seat_was_shown(tmp_path):
    def secret(path):
        return cardsim.check(path, only=["secret"], n=10_000, seed=1)

    honest = secret(LETTER)
    assert honest.passed and not honest.not_tested
    for old, new in [
        ("Guess(held[me], seen[me])", "Guess(held[me], held[other])"),
        ("table.show(held[other], to=me)", "table.show(held[other], to=other)"),
    ]:
        found = secret(changed(tmp_path, old, new))
        assert not found.passed and "through seen" in " ".join(str(found).split())


def test_a_card_that_is_not_out_cannot_be_put_back(tmp_path):
    path = changed(tmp_path, "table.put_back([held[other]])", "table.put_back([held[other]] * 7)")
    ended = run(f"{path} -n 1000 --seed 1 --show 50")
    assert ended.status == 2 and re.search(r"line \d+.*no such card is out of the pack", ended.err, re.S)


@pytest.mark.slow
def test_every_output_names_the_cards():
    names = {"guard", "spy", "duellist", "maid", "herald", "princess"}
    assert set(" ".join(cardsim.deals(LETTER, n=200, seed=1)["hand"]).split()) == names
    assert set(cardsim.decisions(LETTER, n=200, seed=1)["move"]) == names
    told = succeeds(f"{LETTER} -n 10 --seed 1 --show 5")
    assert re.search("holds the [a-z]+, and draws the [a-z]+", told) and not re.search(r"the \d", told)


def test_a_game_that_tells_nothing_still_shows_every_seat_s_score():
    told = succeeds(f"{ROOT}/examples/higher.py -n 10 --seed 1 --show 1")
    assert sorted(re.findall(r"Seat \d(?: \(you\))? scores (\S+)\.", told)) == ["-1", "-1", "2"]


class Call(NamedTuple):
    said: str
    rank: int


@pytest.mark.slow
def test_a_view_may_hold_text(caplog):
    game = cardsim.Game("calls", cardsim.Rules)
    answer = game.decision("answer", Call, moves=lambda call: (False, True))

    @game.play
    def play(rules, table):
        said = "höher" if table.flip() else "low"
        table.score(0, answer.ask(table, 0, Call(said + "!", rank_of(table.draw()))))

    @game.strategy(default=True)
    def listen(call: Call):
        return call.said.startswith("hö")

    assert cardsim.simulate(game, exact=True).table["mean"][0] == pytest.approx(0.5)
    rows = cardsim.decisions(game, n=50, seed=1)
    assert set(zip(rows["said"], rows["move"], strict=True)) == {("höher!", "yes"), ("low!", "no")}
    assert "cannot be compiled" not in caplog.text


class Bet(cardsim.Rules):
    commission: float = 2.75


@pytest.mark.parametrize(("commission", "scale"), [(5, 12_600), (2.75, 25_200), (2.37, 630_000)])
def test_a_commission_needs_no_scale(commission, scale):
    game = cardsim.Game("bet", Bet, banked=True)
    game.play(lambda rules, table: table.score(0, 1 - rules.commission / 100 if table.flip() else -1))
    found = cardsim.simulate(game, exact=True, set={"commission": commission})
    assert found.table["house_edge"][0] == pytest.approx(commission / 200, abs=1e-12)
    assert list(game.scales.values()) == [scale]
