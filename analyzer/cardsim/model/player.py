"""A player: a strategy with its parameters set, for each of a game's decisions."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardsim.compiler.dependencies import is_users
from cardsim.errors import CardsimError
from cardsim.inputs.user_files import blame
from cardsim.inputs.values import spell
from cardsim.inputs.workspace import Workspace, current, working_in
from cardsim.model.decision import Decision
from cardsim.model.phrases import said
from cardsim.model.rules import Rules
from cardsim.model.strategy import Parameter, Strategy


@dataclass(frozen=True, eq=False)
class Answer:
    """A strategy with all its parameters set, for one decision."""

    decision: Decision
    strategy: Strategy
    arguments: Mapping[str, Any]
    fallback: "Answer | None" = None  # what is asked when the strategy defers
    rival: "Player | None" = None  # whom it replies to, across the table from a bank
    workspace: Workspace = field(default_factory=current)  # its hooks may be called on any thread

    @property
    def replies(self) -> bool:
        """Whether its table is made for its rival."""
        return bool(self.strategy.prepare and "rival" in inspect.signature(self.strategy.prepare).parameters)

    def under(self, rules: Rules) -> "Answer":
        """What really plays under these rules."""
        return self.strategy.stand_in(rules) or self

    def _hook(self, hook: Callable[..., Any] | None, rules: Rules) -> Any:
        if hook is None:
            return None
        wanted = inspect.signature(hook).parameters
        offered = {"rival": self.rival, **self.arguments}
        try:
            with working_in(self.workspace):
                return hook(rules, **{name: value for name, value in offered.items() if name in wanted})
        except CardsimError:
            raise
        except Exception as error:
            if not is_users(hook):
                raise  # our own bug, which needs its traceback
            raise CardsimError(f"Strategy '{self.strategy.name}' failed in {blame(error)}") from error

    def check(self, rules: Rules) -> None:
        """Refuse parameters that the rules forbid."""
        self._hook(self.under(rules).strategy.check, rules)

    def table(self, rules: Rules) -> Any:
        """What its `table` argument receives under these rules."""
        if "table" in self.strategy.supplied and not self.strategy.prepare:
            raise CardsimError(
                f"Strategy '{self.strategy.name}' asks for a table, so needs @strategy(prepare=...)."
            )
        return self._hook(self.strategy.prepare, rules)


@dataclass(frozen=True)
class Part:
    """One of the pieces that `+` joins. Its settings are still text, and may be ranges."""

    source: str
    strategies: Mapping[Decision, Strategy] = field(hash=False)
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)
    path: Path | None = None
    is_bank: bool = False  # it was given as --bank
    player: str = ""  # the name of the player that it is a part of, if that has one
    workspace: Workspace = field(default_factory=current, compare=False)  # where it was named

    @property
    def text(self) -> str:
        """As it would be typed."""
        settings = ",".join(f"{name}={value}" for name, value in self.settings.items())
        return f"{self.source}:{settings}" if settings else self.source

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters of all its functions."""
        return {
            name: each for strategy in self.strategies.values() for name, each in strategy.parameters.items()
        }

    def value_name(self, rules: Rules, name: str) -> str:
        """What one parameter's value stands for."""
        parameter = self.parameters[name]
        value = parameter.parse(self.settings[name]) if name in self.settings else parameter.default
        return parameter.says.value(rules, value) if parameter.says else spell(value)

    def setting_in_words(self, rules: Rules, name: str) -> str:
        """Such as 'stick on 16'."""
        says = self.parameters[name].says
        return said(says.words if says else None, name, self.value_name(rules, name))

    def name(self, rules: Rules) -> str:
        """Such as 'threshold (stick on 16)'."""
        settings = ", ".join(self.setting_in_words(rules, name) for name in self.settings)
        name = self.source.rpartition(".py:")[2].replace("random@", "random ")
        return f"{name} ({settings})" if settings else name

    def answer(self, decision: Decision) -> Answer:
        """Its answer to one decision."""
        strategy = self.strategies[decision]
        arguments = {
            each.name: each.parse(self.settings[name]) if name in self.settings else each.default
            for name, each in strategy.parameters.items()
        }
        for value in arguments.values():  # a hook may read it only once other work is done, and written
            if isinstance(value, str | Path):
                self.workspace.note_read(self.workspace.located(value))
        return Answer(decision, strategy, arguments, workspace=self.workspace)


@dataclass(frozen=True)
class Player:
    """An answer for each of a game's decisions. Two are equal if their text and functions are."""

    text: str
    parts: tuple[Part, ...] = field(compare=False)
    answers: Mapping[Decision, Answer] = field(compare=False)
    functions: tuple[Callable[..., Any], ...] = ()
    bank: str = ""  # the text of what plays the bank, in a game whose house has choices

    def name(self, rules: Rules, text: str | None = None) -> str:
        """Its text, or any other that names its parts, with each of those in words."""
        text = self.text if text is None else text
        for part in self.parts:
            text = text.replace(part.text, part.name(rules))
        return text

    def bank_name(self, rules: Rules) -> str:
        """What plays the bank, in words."""
        return self.name(rules, self.bank)
