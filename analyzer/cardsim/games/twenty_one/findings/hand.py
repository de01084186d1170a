"""`solve --hand`: what each legal move is worth on the cards that a punter names."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.findings import caveats
from cardsim.games.twenty_one.findings.reasons import hand_reason
from cardsim.games.twenty_one.findings.wording import ends_table, signed
from cardsim.games.twenty_one.rules import TwentyOneRules, read_ranks
from cardsim.games.twenty_one.solver.advice import (
    HandValue,
    Way,
    first_card_worth,
    habit,
    histories_of,
    value_hand,
)
from cardsim.games.twenty_one.solver.chances import Problem, at_least_stake
from cardsim.games.twenty_one.solver.hands import shoe_of
from cardsim.games.twenty_one.solver.play import best_of
from cardsim.games.twenty_one.solver.players import banker_of, equilibrium_facing, play_of
from cardsim.games.twenty_one.standings import PONTOON, TRICK, VALUES
from cardsim.games.twenty_one.views import SPLIT, value_name
from cardsim.games.twenty_one.vocabulary import Vocabulary
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.cards import RANK_NAMES
from cardsim.model.player import Player
from cardsim.model.scenario import Exact, Question, Solution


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


def _shown_rank(rules: TwentyOneRules, text: str | None, cards: int) -> int:
    """The banker's card, or 0 if none shows."""
    bank = rules.WORDS.bank
    if text is None:
        if rules.banker_shows and cards > 1:
            raise CardsimError(f"The {bank}'s card shows under these rules. Name it, as in --{bank} 6.")
        return 0
    if not rules.banker_shows:
        raise CardsimError(
            "The banker's card is hidden under these rules. Leave out --banker, or --set banker-shows=yes."
        )
    if cards == 1:
        raise CardsimError(
            f"--hand has one card, and the {rules.WORDS.first_stake} is made before the {bank}'s card shows."
            f" Name your other cards too, or leave out --{bank}."
        )
    if len(ranks := read_ranks(text, f"--{bank}")) > 1:
        raise CardsimError(f"--{bank} takes one card: the one that shows.")
    return ranks[0]


def _check_cards(rules: TwentyOneRules, ranks: Sequence[int], shown: int) -> None:
    own, counts = [min(rank, 10) for rank in ranks], shoe_of(rules).counts
    values = [*own, min(shown, 10)]
    for value in VALUES:
        if rules.packs and values.count(value) > counts[value - 1]:
            raise CardsimError(
                f"Those cards have {value_name(value)} {values.count(value)} times,"
                f" and the shoe only {counts[value - 1]}."
            )
    if sum(own) > 21:
        raise CardsimError(
            f"That hand is bust, at {sum(own)}. It has lost its {rules.WORDS.stake}, and has no move."
        )


def _place_of(shown: int) -> int:
    """On the solver's axis of the banker's cards."""
    return min(shown, 10) - 1 if shown else 0


def _problem(rules: TwentyOneRules, banker: Player | None) -> Problem:
    """Against the equilibrium, hands are told apart as its punter does."""
    problem, mixer = at_least_stake(rules, banker_of(rules, banker)), equilibrium_facing(rules, banker)
    return problem._replace(sight=mixer.sight) if mixer else problem


def valued(
    rules: TwentyOneRules,
    ranks: Sequence[int],
    shown: int,
    banker: Player | None,
    came_by: Sequence[int] = (),
) -> HandValue:
    """A hand of two or more cards, or the reason why nobody can be holding it.

    `came_by` are the moves that drew its later cards, if they are known.
    """
    _check_cards(rules, ranks, shown)
    problem, words = _problem(rules, banker), rules.WORDS
    histories = histories_of(problem, ranks)
    if (held := 2 + len(histories[0].moves)) < len(ranks):
        raise CardsimError(f"That hand ends with its first {held} cards, so it cannot take another.")
    histories = [each for each in histories if each.moves == tuple(came_by)] or histories
    found = value_hand(problem, histories, _place_of(shown), equilibrium_facing(rules, banker))
    if found is None:
        raise CardsimError(
            f"With those cards out of the shoe, the {words.bank} is sure to have a {words.natural}."
        )
    return found


def _first_card(rules: TwentyOneRules, rank: int, banker: Player | None) -> Solution:
    _check_cards(rules, [rank], shown=0)
    words, card, best = rules.WORDS, min(rank, 10), best_of(_problem(rules, banker))
    worth, stake = first_card_worth(rules, best, card), int(best.play.stakes[card])
    said = f"As a first card, {value_name(card)} is worth {signed(worth)} for each unit {words.staked}."
    stakes = [stake]
    if rules.max_stake > 1 and not rules.stake_first:
        said += f" {words.stake.capitalize()} {stake}."
        stakes += [rules.min_stake, rules.max_stake]
    values = {f"{words.stake} {units}": Exact(units * worth) for units in stakes}
    return Solution([Text(said, strong=True)], values)


def _listed(words: Vocabulary, moves: Iterable[int]) -> str:
    return ", ".join(map(words.move, moves))


def _verdict(words: Vocabulary, name: str, found: HandValue) -> str:
    (move, value), *others = found.ways[0].worth.items()
    worth = f"{signed(value)} {words.first_stake}s"
    if found.ended_as is not None:
        kinds = {PONTOON: f"a {words.natural}", TRICK: f"a {words.trick}"}
        kind = kinds.get(found.ended_as, str(min(found.ended_as, 21)))
        return f"{name} is {kind} and has no move left. It is worth {worth}."
    if not others:
        return f"With {name} you must {words.move(move)}. That is worth {worth}."
    second, its_value = others[0]
    return (
        f"With {name}, {words.move(move)}. That is worth {worth},"
        f" {value - its_value:.4f} more than to {words.move(second)}."
    )


def _moves_table(words: Vocabulary, found: HandValue) -> Listing:
    worth = found.ways[0].worth
    top = next(iter(worth.values()))
    rows = [
        (
            words.move(move),
            signed(value),
            f"{top - value:.4f}" if value < top else "",
            *(f"{each:.1%}" for each in found.outlooks[move][:4]),
        )
        for move, value in worth.items()
    ]
    return Listing(("Move", "Average profit", "Gives up", "Win", "Push", "Lose", "By a bust"), rows)


def _of_a_mix(words: Vocabulary, way: Way) -> list[Block]:
    """Why the move that is worth most against this very banker is not always the one to make."""
    said = []
    if len(way.mix) > 1:
        shares = ", ".join(f"{words.move(move)} {share:.0%}" for move, share in way.mix.items())
        said.append(f"Vary your play here, or he will learn to read your hand: {shares}.")
    if SPLIT in way.worth and way.worth[SPLIT] > next(iter(way.worth.values())):
        said.append(
            "A split is worth that much only because this banker then goes by the pair alone. One who watches"
            " each split hand takes more, so the equilibrium does not split."
        )
    return [Text(each) for each in said]


def _other_ways(words: Vocabulary, ways: Sequence[Way]) -> list[Block]:
    main, *others = ways
    if not others:
        return []
    moves = sorted({move for way in others for move in way.worth})
    rows = [
        (
            _listed(words, way.history.moves),
            words.move(next(iter(way.worth))),
            *(signed(way.worth[move]) if move in way.worth else "" for move in moves),
        )
        for way in others
    ]
    came_by = _listed(words, main.history.moves)
    return [
        Text(f"That is if the cards after the second came by: {came_by}. Or else:"),
        Listing(("They came by", "Best", *(words.move(move).capitalize() for move in moves)), rows),
    ]


def _habit(rules: TwentyOneRules, question: Question, found: HandValue, shown: int) -> list[Block]:
    """What the strategy in question does with these cards."""
    player, words = question.player, rules.WORDS
    if not (player and (play := play_of(_problem(rules, question.banker), player))):
        return []
    if (usual := habit(play, found.ways, _place_of(shown))) is None:
        return [Text(f"{player.name(rules)} would have stopped or split before it held these cards.")]
    came_by, move = usual
    after = f", having come by: {_listed(words, came_by)}" if came_by else ""
    return [Text(f"{player.name(rules)} would {words.move(move)}{after}.")]


def _small_print(rules: TwentyOneRules, found: HandValue, caveat: str) -> str:
    words = rules.WORDS
    said = [f"Profits are in {words.first_stake}s, for the whole hand, with best play from here on."]
    if rules.banker_checks and not found.before_the_check:
        said.append(f"The {words.bank} has checked, and has no {words.natural}.")
    if SPLIT in found.outlooks:
        said.append(
            "For a split, the chances are for all its hands together, and that of a bust is for each."
        )
    return " ".join([*said, caveat]).strip()


def _as_data(words: Vocabulary, way: Way) -> dict[str, Any]:
    data = {
        "came_by": [words.move(move) for move in way.history.moves],
        "moves": {words.move(move): value for move, value in way.worth.items()},
    }
    if way.mix:
        data["mix"] = {words.move(move): share for move, share in way.mix.items()}
    return data


def advise(rules: TwentyOneRules, question: Question) -> Solution:
    """The value of each move. Where it matters how the cards came, there is a line for each way."""
    words = rules.WORDS
    faced = question.options.get(words.bank)
    ranks = _own_ranks(question.hand or "", faced is not None)
    shown = _shown_rank(rules, faced, len(ranks))
    if len(ranks) == 1:
        return _first_card(rules, ranks[0], question.banker)
    found = valued(rules, ranks, shown, question.banker)
    name = ", ".join(RANK_NAMES[rank] for rank in ranks)
    if shown:
        name += f" against {value_name(min(shown, 10))}"
    ends_listed, ends = ends_table(
        words,
        found.bankers_standings,
        {RANK_NAMES[shown] if shown else "No card": found.bankers_chances},
        f"How the {words.bank} ends, if you {words.stick} and he plays on",
    )
    caveat = caveats.of_best_play(rules) if SPLIT in found.outlooks or rules.in_sittings else ""
    best = next(iter(found.ways[0].worth))
    reasons = {move: hand_reason(rules, found, ranks, shown, best, move) for move in found.ways[0].worth}
    blocks: list[Block] = [
        Text(_verdict(words, name, found), strong=True),
        *(Text(f"{why[0].upper()}{why[1:]}.") for why in list(reasons.values())[1:2] if why),
        _moves_table(words, found),
        *_of_a_mix(words, found.ways[0]),
        ends_listed,
        *_other_ways(words, found.ways),
        *_habit(rules, question, found, shown),
        Text(_small_print(rules, found, caveat), aside=True),
    ]
    return Solution(
        blocks,
        {words.move(move): Exact(value, caveat=caveat) for move, value in found.ways[0].worth.items()},
        {"ways": [_as_data(words, way) for way in found.ways], "bankers_ends": ends},
        fields={
            words.move(move): outlook._asdict() | {"reason": reasons[move] or None}
            for move, outlook in found.outlooks.items()
        },
    )
