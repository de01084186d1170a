"""TOML as people type it. A faulty statement is mended if it has one meaning, and refused if not."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import Any

from cardsim.errors import CardsimError, caution, suggestion, unknown
from cardsim.inputs.values import dashed

DEEPEST = 20
LARGEST = 10**30

_STRING = r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+\''''
_TOKEN = re.compile(rf"{_STRING}|“[^“”\n]*+”|#.*|[^][{{}}\n\"'“#;,=]+|[\s\S]")
_SETTING = re.compile(
    r""""?(?P<key>[\w.-]++(?: ++[\w-]++)*+)"?(?P<sign>\s*+=| *+[:;,\t])(?P<value>.*)""", re.S
)
_ITEM = re.compile(rf"""({_STRING})|([^][{{}},="'\s][^][{{}},="'\n]*+)(=?)""")
_CURLY_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_PADDING = " \t;,"  # what a spreadsheet leaves in empty cells

# Given a title and the settings below it: the setting that the title may be meant as, if any.
TitleCheck = Callable[[str, dict[str, Any]], str | None]


class _LineError(CardsimError):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement, without its comments, and the line on which it starts."""
    line = start = 1
    depth = 0  # of brackets
    dots = 0  # in a dotted key, which nests too
    tokens: list[str] = []
    assigned = False
    for token in _TOKEN.findall(text + "\n"):
        line += token.count("\n")
        if token in ("[", "{"):
            depth += 1
        elif token in ("]", "}"):
            depth -= 1
        if token in ",=\n":
            dots = 0
        elif token[0] not in "\"'“#":
            dots += token.count(".")
        if depth > DEEPEST or dots > DEEPEST:
            raise _LineError(start, f"this is nested more than {DEEPEST} deep.")
        if depth <= 0 and (token == "\n" or (token == ";" and assigned)):
            yield start, "".join(tokens).strip()
            start = line
            depth = 0
            tokens = []
            assigned = False
        elif token[0] != "#":
            tokens.append(token)
            assigned |= token == "="
    if tokens:
        raise _LineError(start, "a bracket is opened here and never closed.")


def _loaded(statement: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(statement)
    except ValueError:
        return None


def _scalar(text: str) -> str:
    """TOML for one value, which may lack its quotes, be in capitals, or hold a Windows path."""
    for spelling in (text, text.lower() if text[0] not in "\"'" else text):
        if _loaded(f"value = {spelling}"):
            return spelling
    if re.fullmatch(r'"[^"\n]*"', text):
        return json.dumps(text[1:-1], ensure_ascii=False)
    if re.fullmatch(r"[-+]?\d+,(\d{1,2}|\d{4,})%?|0,\d+%?", text):
        raise CardsimError(f'{text} could be one number or two. Write {text.replace(",", ".")} or "{text}".')
    if '"' in text or text[0] == "'":
        raise CardsimError(f"the quotes do not pair up around {text[:40]}")
    return json.dumps(text, ensure_ascii=False)


def _value(text: str) -> str:
    if text[0] in "“„‘[{":
        text = text.translate(_CURLY_QUOTES)
    if text[0] not in "[{":
        return _scalar(text)
    return _ITEM.sub(lambda item: item[0] if item[3] else _scalar((item[1] or item[2]).strip()), text)


def _key(text: str) -> str:
    return "-".join(dashed(text).split())


def _mended(statement: str, keys: Collection[str], may_be_title: bool) -> str | None:
    """A statement as TOML, or None if it is neither a setting nor the header of a table."""
    if (quoted := re.match(r'"([\w -]+)"(?=\s*=)', statement)) and _key(quoted[1]) in keys:
        statement = _key(quoted[1]) + statement[quoted.end() :]
    if _loaded(statement) is not None:
        return statement
    statement = "".join(" " if unicodedata.category(c) == "Zs" else c for c in statement).rstrip(_PADDING)
    if not statement or re.fullmatch(r"```\w*", statement):
        return ""
    if _loaded(statement) is not None:
        return statement
    if not (match := _SETTING.fullmatch(statement)):
        return None
    key, value = match["key"], match["value"].strip()
    is_phrase = "=" not in match["sign"] and re.search("[ .]", key)
    if is_phrase and may_be_title and _key(key) not in keys and not suggestion(_key(key), keys):
        return None  # such as 'Friday night: house rules'
    if not value:
        raise CardsimError(f"{key[:40]} has no value.")
    return f"{_key(key)} = {_value(value)}"


def _is_title(statement: str, keys: Collection[str]) -> bool:
    """Whether a first line that is no setting is clearly not an attempt at one."""
    words = "-".join(re.findall(r"[\w-]+", dashed(statement))) + "-"
    ends_in_value = re.search(r"(^|-)(\d{1,3}|yes|no|true|false)-$", words)
    names_key = any(words.startswith(f"{key}-") for key in keys)
    return not (ends_in_value or names_key or "=" in statement or statement[0] in "[{")


def _tidied(value: Any) -> Any:
    """With every key in its one spelling, and no number that cannot be meant."""
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    if isinstance(value, int | float) and not abs(value) < LARGEST:
        raise CardsimError("a number must be finite, and below 1e30.")
    if not isinstance(value, dict):
        return value
    table: dict[str, Any] = {}
    for key, item in value.items():
        if dashed(key) in table:
            raise CardsimError(f"{dashed(key)} is given twice.")
        table[dashed(key)] = _tidied(item)
    return table


def _respelt(statement: str) -> str:
    """With its leading key in the one spelling, so that TOML itself notices a key that is given twice."""
    return re.sub(r"^[\[\w .-]+", lambda key: key[0].lower().replace("_", "-"), statement)


def _lines(text: str, keys: Collection[str] | None, titles: dict[int, str]) -> Iterator[tuple[int, str]]:
    """The lines of a true TOML document, each with its number in the file. Any others go into `titles`."""
    begun = in_table = False
    for line, statement in _statements(text):
        try:
            mended = _mended(statement, keys or (), may_be_title=not begun)
            if mended is None and not begun and _is_title(statement, keys or ()):
                titles[line] = statement.rstrip(_PADDING)
                continue
            if mended is None or (loaded := _loaded(mended)) is None:
                raise CardsimError(f"cannot read '{statement[:60]}'. Write a setting as key = value.")
            begun, in_table = begun or bool(loaded), in_table or mended.startswith("[")
            for key in _tidied(loaded):
                if keys is not None and key not in keys and (mended.startswith("[") or not in_table):
                    raise unknown("key", key, keys)
        except CardsimError as error:
            raise _LineError(line, error) from None
        yield from enumerate(_respelt(mended).split("\n"), line)


def parse(
    text: str, name: str, keys: Collection[str] | None = None, check_title: TitleCheck | None = None
) -> dict[str, Any]:
    """The settings in the text of the file with this name."""
    titles: dict[int, str] = {}
    try:
        lines = list(_lines(text, keys, titles))
        settings: dict[str, Any] = _tidied(tomllib.loads("".join(f"{text}\n" for _, text in lines)))
    except tomllib.TOMLDecodeError as error:
        # Each statement is sound on its own, so the fault is a clash between two.
        line, statement = lines[int(re.findall(r"line (\d+)", str(error))[-1]) - 1]
        raise CardsimError(
            f"{name}, line {line}: {statement.partition('=')[0].strip()} is given twice."
        ) from None
    except CardsimError as error:
        raise CardsimError(f"{name}{',' if isinstance(error, _LineError) else ':'} {error}") from None
    for line, title in titles.items():
        if check_title and (setting := check_title(title, settings)):
            raise CardsimError(
                f"{name}, line {line}: '{title[:60]}' could be a title or a setting."
                f" Write {setting}, or put # before a title."
            )
        caution(f"{name}, line {line}: taking '{title[:60]}' as a title. Put # before it.")
    if not settings:
        raise CardsimError(f"{name} has no settings. Write each on a line of its own, as key = value.")
    return settings
