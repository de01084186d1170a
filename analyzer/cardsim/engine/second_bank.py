"""The figure that is given beside a result whose bank the user left open: the same against the other bank."""

from contextlib import suppress
from dataclasses import replace

from cardsim.engine.execute import Outcome, execute
from cardsim.engine.planning.banks import banking_by, best_against, is_best_play, is_lifelike
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study, seated
from cardsim.engine.statistics.rows import best_rows, headline
from cardsim.errors import CardsimError
from cardsim.model.estimate import Row
from cardsim.model.scenario import Scenario

Second = tuple[Scenario, Row]


def flatters(scenario: Scenario, row: Row) -> bool:
    """Whether a strategy beats a default bank that the user did not ask for, and nobody really meets."""
    return bool(scenario.second_bank) and not is_lifelike(scenario) and headline(scenario, row)[1].high < 0


def with_second_bank(scenario: Scenario) -> Scenario:
    """The same scenario, with its other bank. Best play is worked out afresh."""
    game, bank = scenario.game, scenario.second_bank
    player = best_against(game, bank) if is_best_play(scenario) else banking_by(game, scenario.player, bank)
    against = None if scenario.is_alike else banking_by(game, scenario.against, bank)
    seat = None if scenario.seat is None else scenario.seat + 1
    return replace(
        seated(game, scenario.rules, player, against, seat, scenario.for_banker), label=scenario.label
    )


def _figure(scenario: Scenario, study: Study) -> Row:
    """By calculation if that can be had, and else by a run of no more than the usual length."""
    alone = Study((scenario,), study.seed, min(study.n, study.game.default_n))
    with suppress(CardsimError):
        return execute(alone, Options(exact=True)).rows[0]
    outcome = execute(alone, Options(jobs=1))
    if outcome.partial:
        raise KeyboardInterrupt
    return outcome.rows[0]


def second_figures(outcome: Outcome) -> dict[int, Second]:
    """By row. The default bank's is quick to find. The other is found only for a best row that flatters.

    They are an aside, so neither Ctrl-C nor a strategy that fails against the other bank costs the study.
    """
    scenarios, rows = outcome.study.scenarios, outcome.rows
    if outcome.partial or not any(each.second_bank for each in scenarios):
        return {}
    best, found = best_rows(scenarios, rows)[0], {}
    with suppress(KeyboardInterrupt, CardsimError):
        for index, scenario in enumerate(scenarios):
            if is_lifelike(scenario) or (index == best and flatters(scenario, rows[index])):
                second = with_second_bank(scenario)
                found[index] = second, _figure(second, outcome.study)
    return found
