"""Settings as a player would say them, such as 'blackjack pays 6 to 5' for `blackjack-pays=6:5`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cardsim.inputs.values import counted, spell

# Words with a {} for the value as it is typed, a function of that, or one of those for each value.
# In a mapping, "" stands for every other value.
Wording = str | Callable[[str], str]
Phrase = Wording | Mapping[str, Wording]


def said(phrase: Phrase | None, name: str, value: Any) -> str:
    """A setting in words. Without a phrase, they are made from its name."""
    text = spell(value)
    wording = phrase.get(text, phrase.get("")) if isinstance(phrase, Mapping) else phrase
    if wording is None:
        wording = {"yes": "with {name}", "no": "without {name}"}.get(text, "{name} {}")
        wording = wording.replace("{name}", name.replace("-", " "))
    return wording(text) if callable(wording) else wording.replace("{}", text)


def either(yes: str, no: str) -> Phrase:
    """For a rule that is on or off."""
    return {"yes": yes, "no": no}


def so_many(noun: str, words: str = "{}") -> Wording:
    """For a number of things, which go in the place of the {}."""
    return lambda text: words.replace("{}", counted(int(text), noun))


@dataclass(frozen=True)
class Says:
    """A strategy's parameter in words, as in `stick: Annotated[int, Says("stick on {}")] = 16`.

    `value(rules, value)` gives what stands for the {}, if that is not the value as it is typed.
    """

    words: str = "{}"
    value: Callable[[Any, Any], str] = lambda rules, value: spell(value)
