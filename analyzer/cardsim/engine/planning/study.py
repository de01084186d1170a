"""A study is a list of scenarios played on the same deals. Every command makes one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cardsim.engine.planning.banks import Banks, banking_by, best_against, names_own_bank, unnamed_banks
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import (
    assemble,
    check_player,
    expand,
    read_bank,
    read_parts,
    read_player,
    text_of,
)
from cardsim.engine.planning.variants import Skips, Variant, read_variants
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.inputs.sweep import check_size
from cardsim.inputs.values import MOST_TRIALS, counted
from cardsim.model.game import Game
from cardsim.model.player import Part, Player
from cardsim.model.scenario import Scenario, Split


@dataclass(frozen=True)
class Study:
    """`n` counts the game's unit, and is only a cap if there is a `precision`.

    Each of `pools` lists scenarios whose results are added up trial by trial, so that the totals can be
    compared with one another, as a league's ranking needs.
    """

    scenarios: tuple[Scenario, ...]
    seed: int
    n: int
    precision: float | None = None
    pools: tuple[tuple[int, ...], ...] = ()

    @property
    def game(self) -> Game[Any]:
        """The game of every scenario."""
        game: Game[Any] = self.scenarios[0].game
        return game


class Entrant(NamedTuple):
    """A strategy with single values, not yet checked against any rules."""

    label: str
    parts: tuple[Part, ...]
    varied: dict[str, str]
    ranged: bool


def _entrants(choices: Sequence[tuple[Part, ...]], kind: str) -> list[Entrant]:
    """Each choice, with each of its values. Where they differ only in parameters, those are the labels."""
    entrants: list[Entrant] = []
    for choice in choices:
        for parts, varied, ranged in expand(choice):
            text = text_of(parts) or parts[0].text
            settings = varied or (parts[0].settings if len(parts) == 1 else {})
            label = ",".join(f"{name}={value}" for name, value in settings.items())
            if len(choices) > 1:
                label, varied = "", {kind: text}
            entrants.append(
                Entrant(label or (text if kind == "strategy" else f"{kind}={text}"), parts, varied, ranged)
            )
        check_size(len(entrants))
    return entrants


def read_entrants(game: Game[Any], options: Options) -> list[Entrant]:
    """Every strategy that the options ask for, with every bank."""
    strategies = options.strategy or (game.default_strategy,)
    players = _entrants([read_parts(game, each) for each in strategies], "strategy")
    banks = _entrants([(read_bank(game, each),) for each in options.bank], "bank")
    check_size(len(players) * len(banks))

    def joined(player: Entrant, bank: Entrant) -> Entrant:
        labels = [player.label] if len(players) > 1 or len(banks) == 1 else []
        if len(banks) > 1:
            labels.append(bank.label)
        parts, varied = player.parts + bank.parts, player.varied | bank.varied
        return Entrant(",".join(labels), parts, varied, player.ranged or bank.ranged)

    return [joined(player, bank) for player in players for bank in banks] or players


def check_seat(game: Game[Any], rules: Any, seat: int | None) -> None:
    """Refuse a seat, counted from 1, that these rules lack."""
    if seat is not None and seat > game.seats(rules):
        raise ForbiddenError(f"There is no seat {seat}: these rules have {game.seats(rules)}.")


def check_role(game: Game[Any], rules: Any, for_banker: bool) -> None:
    """Refuse the banker's side where nobody keeps the bank."""
    if for_banker and game.house and game.house.passes(rules):
        raise CardsimError(
            "The bank passes under these rules, so your result already counts your turns as banker."
            " Leave out --role banker, or add --set bank-passes=no."
        )


def settle_scale(game: Game[Any], rules: Any) -> None:
    """The game's default players settle it, so that it is the same in every study and on every machine."""
    if game.finds_scale:
        from cardsim.engine.playing.scales import fit_scale

        usual = read_player(game, game.default_strategy)
        fit_scale(Scenario(game, rules, usual, usual))


def seated(
    game: Game[Any],
    rules: Any,
    player: Player,
    against: Player | None,
    seat: int | None,
    for_banker: bool = False,
) -> Scenario:
    """A scenario, if the rules allow it. `seat` counts from 1, as users do."""
    against = against or (player if game.banked else read_player(game, game.default_strategy))
    check_seat(game, rules, seat)
    check_role(game, rules, for_banker)
    game.shoe(rules), game.cut(rules)  # each refuses what the pack does not allow
    if game.house:
        player, against = game.house.facing(rules, player, against)
    check_player(game, player, rules)
    if game.seats(rules) > 1:
        check_player(game, against, rules)
    settle_scale(game, rules)
    place = None if seat is None else seat - 1
    return Scenario(game, rules, player, against, place, player.text, for_banker=for_banker)


def _label(variant: Variant, entrant: Entrant, entrants: int) -> str:
    return ",".join(filter(None, [variant.label, entrant.label if entrants > 1 or not variant.label else ""]))


def _with_banks(
    game: Game[Any], rules: Any, player: Player, against: Player | None, banks: Banks, options: Options
) -> Scenario:
    """The scenario, with the bank that the user left open filled in."""
    if names_own_bank(game, player):
        banks = Banks()
    if banks.first:
        player = (
            banking_by(game, player, banks.first) if options.strategy else best_against(game, banks.first)
        )
        against = against and banking_by(game, against, banks.first)
    scenario = seated(game, rules, player, against, options.seat, options.for_banker)
    return replace(scenario, second_bank=banks.second)


def read_scenarios(game: Game[Any], options: Options, teaches: bool = False) -> list[Scenario]:
    """Each set of rules with each strategy, in the order given.

    A command that `teaches` best play is a question about that, even if a strategy is named.
    """
    variants, entrants = read_variants(game, options), read_entrants(game, options)
    check_size(len(variants) * len(entrants))
    against = None if options.against is None else read_player(game, options.against)
    unnamed = unnamed_banks(game, options, variants, is_best_play=teaches or not options.strategy)
    scenarios, skips = [], Skips()
    for variant, banks in zip(variants, unnamed, strict=True):
        for entrant in entrants:
            label = _label(variant, entrant, len(entrants))
            try:
                player = assemble(game, entrant.parts)
                scenario = _with_banks(game, variant.rules, player, against, banks, options)
            except ForbiddenError as error:
                skips.add(label, error, variant.ranged or entrant.ranged)
            else:
                if banks.first and not (options.strategy or variant.label):
                    label = scenario.player.text  # best play goes by its bank
                varied = {**variant.varied, **entrant.varied}
                scenarios.append(replace(scenario, label=label, varied=varied, rules_label=variant.label))
    skips.report(scenarios)
    if options.by is not None:
        scenarios = [replace(each, by=_split(each, options.by)) for each in scenarios]
    return _round_the_table(scenarios, options) if options.seats else scenarios


def _split(scenario: Scenario, by: Any) -> Split:
    from cardsim.engine.planning.splits import read_split

    split = read_split(scenario.game, scenario.rules, by)
    is_taken = any(each.name == split.name for each in scenario.game.measures(scenario.rules) if each.rows)
    return split._replace(name=f"{split.name}_of_view") if is_taken else split


def _check_table(scenarios: Sequence[Scenario], options: Options) -> None:
    first, game = scenarios[0], scenarios[0].game
    if len(scenarios) > 1:
        raise CardsimError(
            "--seats reports each seat of one table, so give one strategy and one set of rules."
        )
    if options.against is not None:
        raise CardsimError("--seats names every other seat, so leave out --against.")
    if (others := game.seats(first.rules) - 1) != len(options.seats):
        raise CardsimError(
            f"These rules have {counted(others, 'other seat')}, and --seats names {len(options.seats)}."
            " Give it once for each, in order from your left, or change --players."
        )
    if game.house and first.player.bank != game.house.default:
        raise CardsimError("--seats needs the banker who keeps to his rule, so leave out --bank.")
    if game.own_seats(first.rules, 0) != {0, *game.partners(0)}:
        raise CardsimError("--seats gives each player one seat, and under these rules you have several.")


def _round_the_table(scenarios: Sequence[Scenario], options: Options) -> list[Scenario]:
    """A scenario for each player of a mixed table. They play the very same deals, from their own seats."""
    _check_table(scenarios, options)
    first, game = scenarios[0], scenarios[0].game
    players = [first.player, *(read_player(game, each) for each in options.seats)]
    found = []
    for step in range(len(players)):
        player, *others = players[step:] + players[:step]
        seat = None if first.seat is None else (first.seat + step) % len(players) + 1
        place = "you" if step == 0 else "on your left" if step == 1 else f"{step} to your left"
        scenario = seated(game, first.rules, player, others[0], seat)
        label = f"{place if seat is None else f'seat {seat}'}: {player.text}"
        found.append(replace(scenario, label=label, others=(scenario.against, *others[1:]), by=first.by))
    return found


def plan(scenarios: Sequence[Scenario], options: Options, default_n: int | None = None) -> Study:
    """The study of these scenarios, of the length that the options ask for."""
    game = scenarios[0].game
    if default_n is None:
        players = (player for each in scenarios for player in each.players)
        slow = any(answer.strategy.slow for player in players for answer in player.answers.values())
        default_n = min(game.default_n, 2000) if slow else game.default_n
    n = options.n or (MOST_TRIALS if options.precision else default_n)
    return Study(tuple(scenarios), options.seed, n, options.precision)
