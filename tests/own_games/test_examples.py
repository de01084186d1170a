"""Each example against a value that shares no code with it."""

import itertools
import math
import random
from fractions import Fraction
from statistics import mean, stdev

import pytest

import cardsim
import cardsim.testing
from command import as_json
from manual import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"
PACK = [(rank, suit) for rank in range(2, 15) for suit in range(4)]


def first_row(name, **options):
    return cardsim.simulate(EXAMPLES / f"{name}.py", **options).table.iloc[0]


def agrees(row, samples):
    error = (row["se"] ** 2 + stdev(samples) ** 2 / len(samples)) ** 0.5
    return abs(row["mean"] - mean(samples)) < 4 * error


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_an_example_compiles_conforms_and_is_short(path, caplog):
    cardsim.testing.assert_conforms(path, n=2000)
    assert "cannot be compiled" not in caplog.text
    longer = {"thirty_one": 100, "oh_hell": 120, "letter": 120, "higher": 50, "leduc": 90}
    most = (longer | dict.fromkeys(["kuhn", "baccarat", "three_card_poker"], 60)).get(path.stem, 40)
    assert len(path.read_text(encoding="utf-8").splitlines()) < most


# The published six-pack edges (Shackleford, wizardofodds.com).
@pytest.mark.parametrize(("name", "edge"), [("perfect_pairs", 0.061093), ("twenty_one_plus_three", 0.032386)])
def test_a_side_bet_has_its_published_edge(name, edge):
    assert first_row(name, exact=True)["house_edge"] == pytest.approx(edge, abs=5e-7)
    played = first_row(name, n=2_000_000, seed=1)
    assert played["house_edge"] == pytest.approx(edge, abs=4 * played["house_edge_se"])


# The standard table for eight packs.
@pytest.mark.parametrize(("bet", "edge"), [("banker", 0.010579), ("player", 0.012351), ("tie", 0.143596)])
def test_baccarat_has_its_published_edges(bet, edge):
    assert first_row("baccarat", exact=True, set={"bet": bet})["house_edge"] == pytest.approx(edge, abs=5e-7)
    played = first_row("baccarat", n=2_000_000, seed=1, set={"bet": bet})
    assert played["house_edge"] == pytest.approx(edge, abs=4 * played["house_edge_se"])


def test_baccarats_sheet_counts_every_order_of_six_cards():
    sheet = as_json(f"report {EXAMPLES / 'baccarat.py'} --only money -n 1000")
    ways = {each["outcome"]: each["combinations"] for each in sheet["outcomes"]}
    assert sum(ways.values()) == math.perm(416, 6) and ways == baccarat_ways([128] + [32] * 9)


def baccarat_ways(shoe):
    """By the table of third cards, as casinos print it."""
    draws_against = {3: {0, 1, 2, 3, 4, 5, 6, 7, 9}, 4: {2, 3, 4, 5, 6, 7}, 5: {4, 5, 6, 7}, 6: {6, 7}, 7: ()}
    found = dict.fromkeys(["Banker", "Player", "Tie"], 0)
    for cards in itertools.product(range(10), repeat=6):
        player, banker, rest = sum(cards[:2]) % 10, sum(cards[2:4]) % 10, list(cards[4:])
        if player < 8 and banker < 8:
            third = rest.pop() if player <= 5 else None
            if banker <= 5 if third is None else third in draws_against.get(banker, range(10)):
                banker = (banker + rest.pop()) % 10
            player = (player + (third or 0)) % 10
        ways = math.prod(shoe[card] - cards[:place].count(card) for place, card in enumerate(cards))
        found["Tie" if player == banker else "Player" if player > banker else "Banker"] += ways
    return found


# Shackleford, wizardofodds.com: 3.3730% of the ante, and 2.01% of all that is wagered.
def test_three_card_poker_has_its_published_edges():
    exact, played = (first_row("three_card_poker", **how) for how in ({"exact": True}, {"n": 2e6, "seed": 1}))
    assert exact["house_edge"] == pytest.approx(0.033730, abs=5e-7)
    assert exact["edge_per_wager"] == pytest.approx(0.0201, abs=5e-5)
    for name in "house_edge", "edge_per_wager":
        assert played[name] == pytest.approx(exact[name], abs=4 * played[f"{name}_se"])


def test_three_card_poker_is_solved_exactly():
    solved = cardsim.solve(EXAMPLES / "three_card_poker.py", n=1000, seed=1)
    assert "Play Q-6-4 or better. Otherwise fold." in solved.text("markdown")
    assert solved.table["is_exact"][0] and solved.table["mean"][0] == pytest.approx(-0.033730, abs=5e-7)


def higher_for_two(first_changes, second_changes):
    """The first seat's score. Cards are numbered from 0 to 51, and a choice goes by rank and changes."""
    total = Fraction(0)
    for one, other in itertools.permutations(range(52), 2):
        rest = [card for card in range(52) if card not in (one, other)]
        changed = first_changes(one // 4 + 2, 0)
        ours, theirs = (
            rest if changed else [one],
            rest if second_changes(other // 4 + 2, changed) else [other],
        )
        # Two changes are as likely to favour either player.
        wins = 0 if ours is theirs else sum(1 if a > b else -1 for a in ours for b in theirs)
        total += Fraction(wins, len(ours) * len(theirs))
    return total / (52 * 51)


def below(keep):
    return lambda rank, changes: rank < keep


def test_higher_is_exact_for_two():
    exact = float(higher_for_two(below(11), below(9)))
    options = {"players": 2, "seat": 1, "strategy": "threshold:keep=11"}
    assert first_row("higher", exact=True, **options)["mean"] == pytest.approx(exact, abs=1e-10)
    played = first_row("higher", n=1_000_000, seed=1, **options)
    assert played["mean"] == pytest.approx(exact, abs=4 * played["se"])


def test_solve_finds_the_best_reply_in_higher_and_saves_it(tmp_path):
    values = {keep: float(higher_for_two(below(keep), below(6))) for keep in range(7, 12)}
    chart, options = tmp_path / "chart.csv", "--players 2 --seat 1 --against threshold:keep=6"
    found = as_json(f"solve {EXAMPLES}/higher.py {options} -n 1e5 --seed 1 -o {chart}")
    assert found["solutions"][0]["exact"] == pytest.approx(max(values.values()), abs=1e-10)
    assert found["results"][0]["mean"] == found["solutions"][0]["exact"]
    again = as_json(f"{EXAMPLES}/higher.py {options} --strategy {chart} --exact")
    assert again["results"][0]["mean"] == pytest.approx(max(values.values()), abs=1e-10)


def count_31(hand):
    return max(sum(11 if rank == 14 else min(rank, 10) for rank, s in hand if s == suit) for suit in range(4))


def best_three(cards):
    """The three to keep and the one to throw, which is the first of equals."""
    place = max(range(4), key=lambda place: count_31(cards[:place] + cards[place + 1 :]))
    return cards[:place] + cards[place + 1 :], cards[place]


def thirty_one(chance):
    stock = chance.sample(PACK, 52)
    hands, top, knocker = [[stock.pop() for _ in range(3)] for _ in range(3)], stock.pop(), None
    for seat in itertools.cycle(range(3)):
        if seat == knocker or not stock or 31 in map(count_31, hands):
            break
        now = count_31(hands[seat])
        if now >= 24 and knocker is None:
            knocker = seat
        else:
            wanted = count_31(best_three([*hands[seat], top])[0]) >= now + 3
            hands[seat], top = best_three([*hands[seat], top if wanted else stock.pop()])
    is_lowest = count_31(hands[0]) == min(map(count_31, hands))
    return -is_lowest * (2 if knocker == 0 else 1)


def test_thirty_one_agrees_with_a_plain_simulation():
    chance = random.Random(1)
    assert agrees(
        first_row("thirty_one", seat=1, n=100_000, seed=1), [thirty_one(chance) for _ in range(10_000)]
    )


def oh_hell_card(hand, trick, trumps, wanted):
    def power(card):
        return card[1] == trumps, card[1] == trick[0][1], card[0]

    legal = [card for card in hand if trick and card[1] == trick[0][1]] or hand
    winners = [card for card in legal if not trick or power(card) > max(map(power, trick))]
    losers = [card for card in legal if card not in winners]
    card = (max(winners) if winners else min(legal)) if wanted else max(losers) if losers else min(legal)
    return card, card in winners


def oh_hell(chance):
    """The dealer's score, with four players and five cards."""
    cards = chance.sample(PACK, 21)
    hands, trumps, bids = [cards[at : at + 5] for at in range(0, 20, 5)], cards[20][1], []
    for hand in hands:
        bids.append(int(sum(0.6 if suit == trumps else rank == 14 for rank, suit in hand) + 0.5))
    if sum(bids) == 5:
        bids[3] += -1 if bids[3] else 1
    taken, leader = [0] * 4, 0
    for _ in range(5):
        trick = []
        for seat in [(leader + step) % 4 for step in range(4)]:
            card, wins = oh_hell_card(hands[seat], trick, trumps, bids[seat] > taken[seat])
            hands[seat].remove(card)
            trick.append(card)
            leader = seat if wins else leader
        taken[leader] += 1
    return taken[3] + 10 * (taken[3] == bids[3])


def test_oh_hell_agrees_with_a_plain_simulation():
    chance = random.Random(1)
    assert agrees(first_row("oh_hell", seat=4, n=200_000, seed=1), [oh_hell(chance) for _ in range(20_000)])


def test_a_report_answers_a_designers_questions():
    report = cardsim.report(EXAMPLES / "higher.py", n=20_000, seed=1)
    page = report.text("markdown")
    for heading in "The edge of each seat", "How long it lasts", "Skill and luck", "What each rule changes":
        assert heading in page
    assert "A deal has 3 decisions" in page
    assert {"players=2", "players=4"} <= set(report.table["label"])


def test_a_side_bet_gets_the_house_edge_report():
    page = cardsim.report(EXAMPLES / "perfect_pairs.py", n=20_000, seed=1).text("markdown")
    # One card in 311 completes each kind of pair: 5 of one suit, 6 of one colour and 12 others.
    assert "6.1093%" in page and f"| {5 / 311:.4%} | 62.20 | +25 |" in page and f"{23 / 311:.4%}" in page
    assert f"{((5 * 625 + 6 * 144 + 12 * 36 + 288) / 311 - (19 / 311) ** 2) ** 0.5:.2f} units" in page
    assert "best play" not in page and "| decks 7 | decks 6 |" in page
