"""What `cardsim count` says: whether the game can be beaten, by how much, and how."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cardsim.engine.planning.options import Options
from cardsim.errors import ForbiddenError
from cardsim.games.twenty_one.count_report import tables, trip, verdict
from cardsim.games.twenty_one.count_report.money import played_doubling, played_ruin
from cardsim.games.twenty_one.count_report.pricing import paired
from cardsim.games.twenty_one.count_report.shoes import BATCHES, CHOOSING
from cardsim.games.twenty_one.count_report.study import Bets, CountStudy, Priced, System, count_study
from cardsim.games.twenty_one.counting.effects import correlation, effects_of_removal, insurance_correlation
from cardsim.games.twenty_one.counting.files import indices_csv
from cardsim.games.twenty_one.counting.well_known import calculated_plays
from cardsim.games.twenty_one.round.counts import ESTIMATES, IS_TRUE, START, STEP
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game

_MOST_PLAYED_OUT = 50_000_000  # rounds, for each of the two chances
_TERMS = (
    "SCORE is the win in 100 rounds from a bankroll of 10,000, with the unit sized by Kelly. N0 is the"
    " rounds by which the expected win equals one standard deviation. The risk of ruin is the chance of"
    " ever losing the bankroll, approximated from the mean and the variance. A correlation of 1 means"
    " that the tags follow the effects perfectly."
)


def _fields(name: str, value: Estimate | None) -> dict[str, float | None]:
    figures = (value.mean, value.low, value.high) if value else (None,) * 3
    return dict(zip((name, f"{name}_ci_low", f"{name}_ci_high"), figures, strict=True))


@dataclass(frozen=True)
class CountFindings:
    """The shoes that were played, and the ramps that are priced on them."""

    study: CountStudy
    systems: Sequence[System]
    ideals: Sequence[System]  # the first, without its shortcuts
    bets: Bets

    def priced(self, **options: Any) -> "CountFindings":
        """The same shoes, with other ramps, another bankroll or other money."""
        bets = Bets.read(**options)
        bets = bets._replace(money=bets.money or self.bets.money)
        if options.get("spread") is None and options.get("ramp") is None:
            bankroll = self.bets.bankroll if options.get("bankroll") is None else bets.bankroll
            bets = self.bets._replace(bankroll=bankroll, money=bets.money)
        return self if bets == self.bets else replace(self, bets=bets)

    @cached_property
    def _rows(self) -> list[Priced]:
        return [row for system in self.systems for row in system.priced(self.bets)]

    @cached_property
    def _contest(self) -> list[Priced]:
        """A row of each system, the best first.

        It is the best ramp for the first spread if there is one, since one typed ramp cannot suit them all.
        """
        name = self._rows[len(set(self.bets.ramps)) if self.bets.spreads else 0].name
        return sorted(
            (each for each in self._rows if each.name == name), key=lambda row: -row.price.ratios[0]
        )

    @cached_property
    def _best_first(self) -> list[Priced]:
        """The rows as they are read. Data keeps the order in which the systems were given."""
        return [row for best in self._contest for row in self._rows if row.system is best.system]

    @cached_property
    def _shortcuts(self) -> list[Priced]:
        """The contest's ramp with no shortcut, with each, and then as it was asked."""
        systems, name = [*self.ideals, self.systems[0]] if self.ideals else [], self._contest[0].name
        return [row for each in systems for row in each.priced(self.bets) if row.name == name]

    @cached_property
    def _played_out(self) -> trip.PlayedOut:
        """The trips of the row that is read first."""
        assert self.bets.money
        row, bankroll = self._best_first[0], self.bets.bankroll
        budget = min(int(row.system.results.rounds.sum()), _MOST_PLAYED_OUT)
        try:
            play = self.study.stretches(row)
        except ForbiddenError:  # a ramp may be priced that no table would take
            return trip.PlayedOut(None, None)
        return trip.PlayedOut(
            played_ruin(play, bankroll, self.bets.money.rounds, budget),
            played_doubling(play, row.price, bankroll, budget),
        )

    def _in_money(self, rows: Sequence[Priced]) -> list[Block]:
        if not self.bets.money:
            return []
        labels, prices = [self._label(each, each.name) for each in rows], [each.price for each in rows]
        return list(trip.blocks(labels, prices, self.bets.money, self.bets.bankroll, self._played_out))

    def _plays(self, row: Priced) -> list[dict[str, Any]]:
        return tables.ranked_indices(self.study.rules, row, calculated_plays(self.study.indices))

    def _label(self, row: Priced, ramp: str) -> str:
        return f"{row.system.name}, {ramp}" if len(self.systems) > 1 else ramp

    def _strategy(self, row: Priced) -> str:
        return f"count:{self.study.settings(row.system.name)},{row.ramp.settings}"

    def title(self) -> str:
        """The table, and the systems."""
        game = self.study.game
        assert game.words.heading
        heading = game.words.heading(self.study.rules)
        named = heading if game.title in heading else f"{game.title} · {heading}"
        return f"{named} · counted by {', '.join(each.in_words for each in self.systems)}"

    def _assumptions(self) -> list[str]:
        game, rules = self.study.game, self.study.rules
        said = []
        if game.house and game.house.lifelike(rules):
            said.append("This banker follows a fixed rule. One who thinks would take more.")
        if rules.spots > 1:
            said.append(
                f"Each bet goes on each of your {rules.spots} spots. Wins and risks are for them all, and"
                " your edge is for each unit bet."
            )
        if rules.players > rules.spots:
            seat = (
                f"You sit last of {rules.players}"
                if rules.spots == 1
                else f"{rules.players} seats are played"
            )
            said.append(f"{seat}, and the others play as you do.")
        if not rules.stake_first:
            said.append("The stake goes by the count alone, and not by the first card.")
        return said

    def _small_print(self) -> list[Block]:
        study, rounds = self.study, int(self.systems[0].results.rounds.sum())
        method = (
            f"{rounds:,} rounds of each system, with the count rounded by {study.rounding}."
            f" {CHOOSING / BATCHES:.0%} of the shoes chose the ramps, and the rest scored them. Indices,"
            " and what they earn, are calculated. Ranges and ± are 95% intervals."
            f" Repeat with --seed {study.options.seed}."
        )
        assumed = [Text(" ".join(said))] if (said := self._assumptions()) else []
        return [*assumed, Text(_TERMS, aside=True), Text(method, aside=True)]

    def blocks(self, terminal: bool) -> list[Block]:
        """The answer first, and then the details of the best system."""
        rows, first = self._best_first, self._best_first[0]
        own, plays = [each for each in rows if each.system is first.system], self._plays(first)
        compared: list[Block] = []
        if len(self._contest) > 1:
            compared = [Text(verdict.of_the_systems(self._contest)), tables.comparison(self._contest)]
        return [
            Text(verdict.of_the_game(rows), strong=True),
            *compared,
            *tables.prices(rows, [self._label(each, each.name) for each in rows], self.bets.bankroll),
            *self._in_money(rows),
            *([tables.shortcuts(self.study.rules, self._shortcuts)] if self.ideals else []),
            tables.count_table(first.system, own, self.bets.bankroll),
            *([] if terminal else self.pictures(None)),
            tables.tags_table(self.study.rules, [each.system for each in self._contest]),
            *([tables.index_table(self.study.rules, plays)] if plays else []),
            *([] if terminal else self.pictures("card")),
            Text("To play the first row in any simulation:"),
            Text(f"--strategy {shlex.quote(self._strategy(first))}", verbatim=True),
            *self._small_print(),
        ]

    def pictures(self, kind: str | None) -> Sequence[Block]:
        """The plot of the edge, or the `card`."""
        if kind == "card":
            return tables.card(self.study.rules, self._best_first[0], self._plays(self._best_first[0]))
        return [tables.edge_plot([each.system for each in self._contest], self.title())]

    def records(self) -> list[dict[str, Any]]:
        """A row for each system and ramp."""
        rules, records, first = self.study.rules, [], self._rows[0].price
        for row in self._rows:
            system, price = row.system, row.price
            gain, lead = paired(price.means, first.means), paired(price.scores, first.scores)
            record: dict[str, Any] = {
                "label": self._label(row, row.label),
                "system": system.name,
                "strategy": self._strategy(row),
                "rules": rules.settings(),
            }
            record |= {"n": int(system.scoring.rounds.sum()), "mean": price.mean.mean, "se": price.mean.se}
            record |= {
                "ci_low": price.mean.low,
                "ci_high": price.mean.high,
                "delta": gain.mean,
                "delta_se": gain.se,
            }
            for name in "sd", "score", "n0", "risk_of_ruin":
                record |= _fields(name, getattr(price, name))
            record |= {**_fields("score_delta", lead), "score_delta_se": lead.se}
            record |= {
                "bankroll": self.bets.bankroll,
                "average_bet": price.average_bet,
                "share_played": price.share_played,
            }
            if self.bets.money:
                for name, value in trip.trip_of(price, self.bets.money, self.bets.bankroll)._asdict().items():
                    record |= _fields(name, value)
            record["betting_correlation"] = correlation(rules, system.tags, effects_of_removal(rules))
            record["insurance_correlation"] = insurance_correlation(rules, system.tags)
            records.append(record | {"assumption": " ".join(self._assumptions()) or None})
        return records

    def fields(self) -> dict[str, Any]:
        """The rest of the JSON. `ramp` and `indices` are the first row's."""
        ramp = self._rows[0].ramp
        return {
            "game": self.study.game.name,
            "seed": self.study.options.seed,
            "effects_of_removal": effects_of_removal(self.study.rules).tolist(),
            "tags": {each.name: list(each.tags) for each in self.systems},
            "best_system": self._contest[0].system.name,
            "starting_count": {
                each.name: 0.0 if each.counter[IS_TRUE] else float(each.counter[START])
                for each in self.systems
            },
            "ramp": list(ramp.bets),
            "ramp_start": ramp.start,
            "indices": self._plays(self._rows[0]),
            "by_count": [each for system in self.systems for each in tables.by_count(system)],
            "shortcuts": [
                {"estimate": next(k for k, v in ESTIMATES.items() if v == each.system.counter[STEP])}
                | {"indices": each.system.indices, "score": each.price.score.mean}
                | _fields("cost", paired(self._shortcuts[0].price.scores, each.price.scores))
                for each in self._shortcuts
            ],
            "money": self._money_fields(),
        }

    def _money_fields(self) -> dict[str, Any] | None:
        if not (money := self.bets.money):
            return None
        row = self._best_first[0]
        found = {"label": self._label(row, row.label), "unit": money.unit, "per_hour": money.per_hour}
        found |= {"hours": money.hours, "by_risk": trip.units_by_risk(row.price, money, self.bets.bankroll)}
        for name, value in self._played_out._asdict().items():
            found |= _fields(f"played_{name}", value)
        return found

    def indices_csv(self) -> str:
        """The first system's index plays, as `indices=` reads them."""
        return indices_csv(self.study.rules, self.systems[0].name, self.systems[0].plays)


def counting(
    game: Game[Any], options: Options, own: Mapping[str, Any]
) -> Callable[[Callable[[float], None]], CountFindings]:
    """Check what is asked, and give the function that plays it."""
    study = count_study(game, options, own)
    return lambda progress: CountFindings(study, *study.play(progress), study.bets)
