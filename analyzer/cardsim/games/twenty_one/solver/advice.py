"""`solve --hand`: what each legal move is worth on the cards that a punter names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.round.graph import ASK, MOVE, PAIRED, STAKED, STANDING
from cardsim.games.twenty_one.round.hands import pair_classes
from cardsim.games.twenty_one.round.settlement import surrenders_early
from cardsim.games.twenty_one.rules import TwentyOneRules, read_ranks
from cardsim.games.twenty_one.solver import caveats
from cardsim.games.twenty_one.solver.best import best_of, round_of
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.outlook import Outlook, ends_table, outlook
from cardsim.games.twenty_one.solver.pack import shoe_of
from cardsim.games.twenty_one.solver.players import play_of
from cardsim.games.twenty_one.solver.punter import Punter
from cardsim.games.twenty_one.solver.tree import DRAWS, Tree
from cardsim.games.twenty_one.solver.wording import move_name, signed
from cardsim.games.twenty_one.standings import PONTOON, TRICK, VALUES
from cardsim.games.twenty_one.views import BUY, MOVES, SPLIT, SURRENDER, TWIST, value_name
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.cards import RANK_NAMES
from cardsim.model.scenario import Exact, Question, Solution

_SELDOM = 0.02  # a move that is made less often is left out of a mix


class _History(NamedTuple):
    """One way in which the cards after the second may have come."""

    moves: tuple[int, ...]
    hands: tuple[int, ...]  # in the tree, from two cards to them all

    @property
    def words(self) -> str:
        return ", ".join(map(move_name, self.moves))


def _own_ranks(text: str, faces_a_card: bool) -> list[int]:
    """The cards of `--hand`. A lone number that a card could be is a total, if the hand must be complete."""
    lowest = 2 if faces_a_card else 11
    number = re.fullmatch(r"(HARD|SOFT|TOTAL|[HS])?[ -]?(\d{1,2})", text.strip().upper())
    if number and (number[1] or lowest <= int(number[2]) <= 21):
        raise CardsimError(
            f"--hand {text.strip()[:20]} is a total, and the best move can depend on the cards that make it."
            " Name them, as in --hand 10,6 or --hand A,7."
        )
    return read_ranks(text, "--hand")


def _bankers_rank(rules: TwentyOneRules, text: str | None, cards: int) -> list[int]:
    if text is None:
        if rules.banker_shows and cards > 1:
            raise CardsimError("The banker's card shows under these rules. Name it, as in --banker 6.")
        return []
    if not rules.banker_shows:
        raise CardsimError(
            "The banker's card is hidden under these rules. Leave out --banker, or --set banker-shows=yes."
        )
    if cards == 1:
        raise CardsimError(
            "--hand has one card, and the first stake is made before the banker's card shows. Name your other"
            " cards too, or leave out --banker."
        )
    if len(ranks := read_ranks(text, "--banker")) > 1:
        raise CardsimError("--banker takes one card: the one that shows.")
    return ranks


def _check_cards(rules: TwentyOneRules, ranks: list[int], banker: list[int]) -> None:
    values, counts = [min(rank, 10) for rank in ranks + banker], shoe_of(rules).counts
    for value in VALUES:
        if rules.packs and values.count(value) > counts[value - 1]:
            raise CardsimError(
                f"Those cards have {value_name(value)} {values.count(value)} times,"
                f" and the shoe only {counts[value - 1]}."
            )
    if (total := sum(values[: len(ranks)])) > 21:
        raise CardsimError(f"That hand is bust, at {total}. It has lost its stake, and has no move.")


def _histories(rules: TwentyOneRules, tree: Tree, ranks: list[int]) -> Iterator[_History]:
    first, second, *drawn = (min(rank, 10) for rank in ranks)
    classes, deals = pair_classes(rules.hand), tree.deals
    column = PAIRED if classes[ranks[0]] == classes[ranks[1]] != 0 else second
    (root,) = tree.roots[(deals.first == first) & (deals.second == column) & (deals.origin == 0)]
    histories = [_History((), (int(root),))]
    for held, value in enumerate(drawn, start=2):
        longer: dict[int, _History] = {}
        for moves, hands in histories:
            for move in DRAWS:
                if hand := int(tree.children[move - TWIST, value - 1, hands[-1]]):
                    longer.setdefault(hand, _History((*moves, move), (*hands, hand)))
        if not (histories := list(longer.values())):
            raise CardsimError(f"That hand ends with its first {held} cards, so it cannot take another.")
    yield from histories


def _first_card(problem: Problem, value: int) -> Solution:
    rules = problem.rules
    best, counts = best_of(problem), shoe_of(rules).counts
    worth, stake = (
        float(best.first_cards[value]) * sum(counts) / counts[value - 1],
        int(best.play.stakes[value]),
    )
    chooses = rules.max_stake > 1 and not rules.stake_first
    advice = f" Stake {stake}." if chooses else ""
    words = f"As a first card, {value_name(value)} is worth {signed(worth)} for each unit staked.{advice}"
    values = {
        f"stake {units}": Exact(units * worth)
        for units in dict.fromkeys((stake, 1, rules.max_stake) if chooses else (stake,))
    }
    return Solution([Text(words, strong=True)], values)


def _verdict(name: str, worth: dict[str, float], ended_as: int | None) -> str:
    (move, value), *others = worth.items()
    if ended_as is not None:
        kind = {PONTOON: "a pontoon", TRICK: "a trick"}.get(ended_as, str(min(ended_as, 21)))
        return f"{name} is {kind} and has no move left. It is worth {signed(value)} first stakes."
    if not others:
        return f"With {name} you must {move}. That is worth {signed(value)} first stakes."
    return (
        f"With {name}, {move}. That is worth {signed(value)} first stakes,"
        f" {value - others[0][1]:.4f} more than to {others[0][0]}."
    )


def _moves_table(worth: dict[str, float], outlooks: dict[str, Outlook]) -> Listing:
    top = next(iter(worth.values()))
    rows = [
        (
            move,
            signed(value),
            f"{top - value:.4f}" if value < top else "",
            *(f"{each:.1%}" for each in outlooks[move]),
        )
        for move, value in worth.items()
    ]
    return Listing(("Move", "Average profit", "Gives up", "Win", "Push", "Lose", "By a bust"), rows)


def _habit(problem: Problem, question: Question, histories: list[_History], banker: int) -> list[Block]:
    """What the strategy in question does with these cards."""
    if not (question.player and (play := play_of(problem, question.player))):
        return []
    moves = play.moves[:, banker]
    for history in histories:
        if tuple(moves[list(history.hands[:-1])]) == history.moves:
            after = f", having come by: {history.words}" if history.moves else ""
            return [Text(f"{question.player.text} would {move_name(moves[history.hands[-1]])}{after}.")]
    return [Text(f"{question.player.text} would have stopped or split before it held these cards.")]


def _of_a_mix(mix: dict[str, float], worth: dict[str, float]) -> list[Block]:
    """Why the move that is worth most against this very banker is not always the one to make."""
    said, split = [], move_name(SPLIT)
    if len(mix) > 1:
        shares = ", ".join(f"{move} {share:.0%}" for move, share in mix.items())
        said.append(f"Vary your play here, or he will learn to read your hand: {shares}.")
    if worth.get(split, -np.inf) > next(iter(worth.values())):
        said.append(
            "A split is worth that much only because this banker then goes by the pair alone. One who watches"
            " each split hand takes more, so the equilibrium does not split."
        )
    return [Text(each) for each in said]


def advise(problem: Problem, question: Question, equilibrium: Punter | None = None) -> Solution:
    """The value of each move. Where it matters how the cards came, there is a line for each way.

    Against the equilibrium banker, the punter's side of the `equilibrium` says when to mix, and to split.
    """
    rules = problem.rules
    faced = question.options.get(rules.say("banker"))
    ranks = _own_ranks(question.hand or "", faced is not None)
    shown = _bankers_rank(rules, faced, len(ranks))
    _check_cards(rules, ranks, shown)
    if len(ranks) == 1:
        return _first_card(problem, min(ranks[0], 10))
    best, banker = best_of(problem), min(shown[0], 10) - 1 if shown else 0
    played = round_of(problem, best.play.moves)
    tree, by_move = played.chances.tree, played.values().by_move[:, :, banker]

    histories = list(_histories(rules, tree, ranks))
    # A hand that may surrender before the banker's check is valued before it too.
    is_early, root = len(ranks) == 2 and surrenders_early(rules), histories[0].hands[0]
    checked = played.chances.checked[tree.roots == root, banker][0] * (
        is_early and tree.fact(MOVE)[root] == ASK
    )
    if played.chance[histories[0].hands[-1], banker] <= 0:
        raise CardsimError("With those cards out of the shoe, the banker is sure to have a pontoon.")
    unchecked = 1 - checked / (checked + played.chance[root, banker])

    def mix(history: _History) -> dict[str, float]:
        shares = equilibrium.moves(tree, 1)[:, history.hands[-1], 0].tolist() if equilibrium else []
        return {move_name(move): share for move, share in enumerate(shares) if share >= _SELDOM}

    def worth(history: _History) -> dict[str, float]:
        hand = history.hands[-1]
        shuns_split = equilibrium is not None and move_name(SPLIT) not in mix(history)
        profits = (
            (by_move[:, hand] / played.chance[hand, banker] - tree.fact(STAKED)[hand]) * unchecked
            + unchecked
            - 1
        )
        legal = [
            move
            for move in np.flatnonzero(tree.legal[:, hand]).tolist()
            if move != SURRENDER or played.may_surrender[hand, banker]
        ]
        legal.sort(key=lambda move: (move == SPLIT and shuns_split, -profits[move]))
        return {move_name(move): float(profits[move]) for move in legal}

    def openness(history: _History) -> tuple[bool, bool, int]:
        hand = history.hands[-1]
        return not tree.legal[BUY, hand], not tree.legal[TWIST, hand], tree.fact(STAKED)[hand]

    histories = sorted(histories, key=openness)
    hand, main = histories[0].hands[-1], worth(histories[0])
    name = ", ".join(RANK_NAMES[rank] for rank in ranks)
    name += f" against {value_name(banker + 1)}" if shown else ""
    ended_as = None if tree.fact(MOVE)[hand] == ASK else int(tree.fact(STANDING)[hand])
    blocks: list[Block] = [Text(_verdict(name, main, ended_as), strong=True)]
    outlooks = {}
    for move in (move for move in range(MOVES) if move_name(move) in main):
        win, push, _, bust = (
            unchecked * each for each in outlook(played, best.play.moves, hand, banker, move)
        )
        outlooks[move_name(move)] = Outlook(win, push, max(1 - win - push, 0), bust)
    case = {RANK_NAMES[shown[0]] if shown else "No card": played.joint[played.chances.row[hand], banker]}
    table, ends = ends_table(
        played.chances.standings, case, "How the banker ends, if you stick and he plays on"
    )
    blocks += [_moves_table(main, outlooks), *_of_a_mix(mix(histories[0]), main), table]
    if len(histories) > 1:
        blocks.append(Text(f"That is if the cards after the second came by: {histories[0].words}. Or else:"))
        blocks.append(_other_ways([(each.words, worth(each)) for each in histories[1:]]))
    caveat = caveats.of_best_play(rules) if tree.legal[SPLIT, hand] or rules.in_sittings else ""
    given = " The banker has checked, and has no pontoon." if rules.banker_checks and unchecked == 1 else ""
    given += (
        " For a split, the chances are for all its hands together, and that of a bust is for each."
        * bool(tree.legal[SPLIT, hand])
    )
    small_print = (
        f"Profits are in first stakes, for the whole hand, with best play from here on.{given} {caveat}"
    )
    blocks += [*_habit(problem, question, histories, banker), Text(small_print.strip(), aside=True)]
    ways = [{"came_by": list(map(move_name, each.moves)), "moves": worth(each)} for each in histories]
    if equilibrium:
        ways = [way | {"mix": mix(each)} for way, each in zip(ways, histories, strict=True)]
    values = {move: Exact(value, caveat=caveat) for move, value in main.items()}
    fields = {move: each._asdict() for move, each in outlooks.items()}
    return Solution(blocks, values, {"ways": ways, "bankers_ends": ends}, fields=fields)


def _other_ways(ways: list[tuple[str, dict[str, float]]]) -> Listing:
    moves = [move for move in map(move_name, range(MOVES)) if any(move in worth for _, worth in ways)]
    rows = [
        (words, next(iter(worth)), *(signed(worth[move]) if move in worth else "" for move in moves))
        for words, worth in ways
    ]
    return Listing(("They came by", "Best", *map(str.capitalize, moves)), rows)
