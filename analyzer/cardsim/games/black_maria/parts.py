"""Black Maria in words, and how its advice and leagues are arranged."""

from typing import Any

from cardsim.compiler.primitives.bits import count
from cardsim.games.black_maria.game import GAME, penalty_spades
from cardsim.games.black_maria.openings import adviser, openings, remarks_on_hand
from cardsim.games.black_maria.rules import MOST_DEALS, BlackMariaRules
from cardsim.games.tricks.turns import has_seen
from cardsim.model.advice import Heard, Reason, Thumb
from cardsim.model.cards import PACK, card_name, card_names, holds
from cardsim.model.estimate import Estimate
from cardsim.model.parts import Advice, League, Shortcut, Words, lazy


def _spade_costs(rules: BlackMariaRules) -> list[str]:
    return [f"{card_name(spade)} {getattr(rules, name)}" for name, spade in penalty_spades(rules).items()]


def _direction(rules: BlackMariaRules) -> str:
    return {"across": "across", "rotate": "each way in turn"}.get(rules.pass_to, f"to the {rules.pass_to}")


def heading(rules: BlackMariaRules) -> str:
    passing = f"pass {rules.pass_cards} {_direction(rules)}" if rules.pass_cards else "no passing"
    bonuses = [
        f"{name} {points}" for name, points in (("J♦", rules.jack), ("no trick", rules.no_tricks)) if points
    ]
    parts = [f"{rules.players} players", passing, ", ".join([*_spade_costs(rules), "hearts 1", *bonuses])]
    return " · ".join(parts + ["moon shots"] * rules.moon + [f"game to {rules.goal}"] * (rules.goal > 0))


def rules_in_words(rules: BlackMariaRules) -> list[str]:
    removed, size = PACK ^ rules.pack, count(rules.pack) // rules.players
    costs = ", ".join([*_spade_costs(rules), "every heart 1"])
    sentences = [
        f"{rules.players} players get {size} cards each"
        + (f", from a pack without {card_names(removed)}." if removed else "."),
        rules.pass_cards
        and f"Everybody passes {rules.pass_cards} {_direction(rules)}, before receiving any.",
        rules.pass_cards
        and rules.pass_to == "rotate"
        and f"The turns are left, right,{'' if rules.players % 2 else ' across,'} and then no pass.",
        "The first lead is any card, from the dealer's left."
        if rules.opening == "eldest"
        else "The first lead is the lowest club, from whoever has it.",
        "Follow suit if you can. Aces are high, with no trumps. Win a trick, and you lead next.",
        rules.clean_first_trick and "Penalty cards stay off the first trick, unless you have no choice.",
        rules.break_hearts
        and "Until a heart or the Q♠ is played, you may lead a heart only if you hold nothing else.",
        f"Cards in your tricks count against you: {costs}, which makes {rules.total}.",
        rules.moon
        and f"Take them all and you shoot the moon: you score 0, and the others {rules.total} each.",
        rules.jack and f"Whoever takes the J♦ scores {rules.jack}. It is no penalty card.",
        rules.no_tricks and f"Whoever takes no trick scores {rules.no_tricks}.",
        rules.goal and f"The deal passes left, and play goes on until somebody has {rules.goal} points.",
        rules.goal
        and rules.may_not_end
        and f"Bonuses could put that off for ever, so it stops at {MOST_DEALS:,} deals.",
        f"The lowest score wins the {GAME.unit_under(rules)}, and a tie splits the win.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]


def meaning(rules: BlackMariaRules, value: Estimate) -> str:
    par = GAME.par(rules)
    if rules.goal:
        return f"an even share of games is {1 / rules.players:.1%}"
    return "points a deal; lower is better" + (f", and an even share is {par:.3g}" if par else "")


def _has_seen(view: Any, place: int, card: int) -> bool:
    """What you passed was dealt to you, too."""
    return has_seen(view, place, card) or holds(getattr(view, "passed", 0), card)


def _thumbs(rules: BlackMariaRules) -> list[Thumb]:
    passing = [
        Thumb("Pass high cards, and not any cards", "high-cards", "random@pass"),
        Thumb("Pass the Q♠, K♠ and A♠ first, unless six lower spades guard them", "top-spades", "high-cards"),
        Thumb("Next, pass a short suit of high cards, to be rid of it", "void-suit", "top-spades"),
    ]
    return [
        *passing * (rules.pass_cards > 0),
        Thumb("Play the highest card that loses the trick, and discard top spades first", "duck", "lowest"),
        Thumb("Lead spades to flush out the top ones; spend high cards on safe tricks", "counter", "duck"),
        *[Thumb("When one player has every point so far, take a heart", "defender", "counter")] * rules.moon,
        *[Thumb("Keep the J♦ and the diamonds above it, to win it", "jack-chaser", "defender")]
        * (rules.jack < 0),
    ]


def _twins(rules: BlackMariaRules) -> list[str]:
    """With nothing to stop, to chase or to play for, these play as another does."""
    reasons = {"defender": rules.moon, "jack-chaser": rules.jack, "match-player": rules.goal}
    return [name for name, reason in reasons.items() if not reason]


GAME.words = Words(heading, rules_in_words, meaning)
GAME.advice = Advice(
    openings,
    remarks_on_hand,
    adviser,
    position=lazy(__package__, "position:position"),
    facts={
        "passed": "With --so-far: the cards that you passed.",
        "received": "The cards that you were passed.",
        "passing": "Where the pass rotates, this deal's: left (default), right, across or none.",
        "scores": "In a match: your score, and then the others' from your left.",
    },
    needs_position=lambda rules: rules.goal > 0 or rules.pass_to == "rotate",
    heard={"play": Heard.PLAINLY, "pass": Heard.AS_CARDS},
    has_seen=_has_seen,
    reasons={
        "takes_queen": Reason("takes the Q♠ in {} of deals", False),
        "takes_king": Reason("takes the K♠ in {} of deals", False),
        "takes_ace": Reason("takes the A♠ in {} of deals", False),
        "takes_jack": Reason("takes the J♦ in {} of deals", True),
        "moon": Reason("shoots the moon in {} of deals", True),
        "no_trick": Reason("takes no trick in {} of deals", True),
    },
    thumbs=_thumbs,
)
GAME.league = League(twins=_twins)
GAME.shortcuts = (
    Shortcut("pass", "How to choose the cards to pass, such as high-cards.", decision="pass"),
    Shortcut("play", "How to play the cards, such as duck.", decision="play"),
)
GAME.examples = (
    "cardsim black-maria --pass high-cards --against random",
    "cardsim black-maria --rules hearts --play lowest,duck,counter",
    "cardsim black-maria --strategy search -n 1000",
)
