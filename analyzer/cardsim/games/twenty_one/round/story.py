"""What `--show` tells of a round. None of this is compiled."""

from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.round.graph import MAX_PRICE, MIN_PRICE, MOVE, STANDING
from cardsim.games.twenty_one.round.scene import table_scene
from cardsim.games.twenty_one.round.setup import (
    BANKERS_HAND,
    FIRST_STAKE,
    HANDS,
    HOLDER,
    INSURED,
    KITTY,
    MOST_HANDS,
    NODE,
    RANKS,
    SEAT,
    SIZE,
    Setup,
    rank_of,
)
from cardsim.games.twenty_one.standings import (
    BUST,
    FIVE_CARD_21,
    MIXED_SUITS,
    ONE_SUIT,
    PONTOON,
    RESCUED,
    SEVEN_CARD_21,
    SIX_CARD_21,
    SPADES,
    SUPER,
    SURRENDERED,
    TRICK,
)
from cardsim.games.twenty_one.views import BUY, STICK, TWIST
from cardsim.games.twenty_one.vocabulary import Vocabulary, vocabulary
from cardsim.model.cards import RANK_NAMES
from cardsim.model.story import STORY, StoryEndedError, announce, set_scene, tell

Arguments = ParamSpec("Arguments")


def _told(lines: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """A narrator that does no work unless somebody is listening."""

    @wraps(lines)
    def narrate(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        if STORY.get():
            lines(*args, **kwargs)

    return narrator(narrate)


def _ranks(hands: Ints, hand: int) -> list[int]:
    return [int(rank) for rank in hands[hand, RANKS : RANKS + hands[hand, SIZE]]]


def _cards(hands: Ints, hand: int) -> str:
    return " ".join(RANK_NAMES[rank] for rank in _ranks(hands, hand))


def _a_card(rank: int) -> str:
    name = {1: "ace", 11: "jack", 12: "queen", 13: "king"}.get(rank, str(rank))
    return f"{'an' if rank in (1, 8) else 'a'} {name}"


def _total(hands: Ints, hand: int) -> str:
    ranks = _ranks(hands, hand)
    hard = sum(min(rank, 10) for rank in ranks)
    return f"soft {hard + 10}" if 1 in ranks and hard <= 11 else str(hard)


def _first(hand: int) -> int:
    return hand - hand % MOST_HANDS


def _words(setup: Setup) -> Vocabulary:
    return vocabulary(setup.law.is_casino)


def _say(hands: Ints, hand: int, deed: str, heard: str | None = None) -> None:
    """`heard` is all that the other players learn, where that is less."""
    first, story = _first(hand), STORY.get()
    if story and heard is not None and not (story.tells_all or hands[first, SEAT] in story.ours):
        deed = heard
    which = f", hand {hand - first + 1}," if hands[first, HANDS] > 1 else ""
    if deed:
        who = "{:Seat}" if hands[first, FIRST_STAKE] else "The stand-in for {:seat}"
        announce(who + "{} {}.", hands[first, SEAT], which, deed)


def _show_table(setup: Setup, latest: int, is_dealt: bool = True) -> None:
    if story := STORY.get():
        set_scene(partial(table_scene, setup, story.ours, latest, is_dealt))


def _pay_out(units: float) -> None:
    if story := STORY.get():
        story.paid_out += units


def _special_ending(setup: Setup, hand: int, standing: int) -> str:
    """How a hand has ended, or nothing if it is a plain total."""
    words, hands = _words(setup), setup.hands
    if standing in (FIVE_CARD_21, SIX_CARD_21, SEVEN_CARD_21):
        return f"has 21 in {hands[hand, SIZE]} cards"
    endings = {
        PONTOON: f"has a {words.natural}",
        TRICK: f"has a {words.trick}",
        BUST: f"is bust on {_total(hands, hand)}",
        SURRENDERED: "surrenders",
        RESCUED: "takes the rescue",
        MIXED_SUITS: "has 21 in mixed suits",
        ONE_SUIT: "has 21 in one suit",
        SPADES: "has 21 in spades",
        SUPER: "wins the super bonus",
    }
    return endings.get(standing, "")


def _ending(setup: Setup, hand: int, standing: int) -> str:
    return _special_ending(setup, hand, standing) or f"{_words(setup).stick}s on {standing}"


def _won(units: float) -> str:
    return f"{'wins' if units > 0 else 'loses'} {abs(units):g}"


def _paid(setup: Setup, hand: int, payout: int) -> str:
    units = setup.hands[_first(hand), FIRST_STAKE] * payout / setup.law.scale
    return _won(units) if units else _words(setup).pushes


@narrator
def round_ends() -> None:
    """A round of a sitting is over, and there is to be another."""
    if story := STORY.get():
        set_scene(None)
        story.between_rounds()


@_told
def round_begins(setup: Setup, number: int) -> None:
    """A round of a sitting begins."""
    if number == setup.law.rounds:
        pack = _words(setup).pack
        tell("Play goes on, untold, until the {}, the bank and any kitty are as they began.", pack)
        raise StoryEndedError
    kitty = f" The kitty holds {setup.bank[KITTY]}." if setup.law.kitty else ""
    banker = " {:Seat} is the banker." if setup.law.bank_passes else ""
    announce(f"Round {number + 1}.{banker}{kitty}", setup.bank[HOLDER])


@_told
def stakes(setup: Setup, hand: int, stake_first: bool) -> None:
    """A punter has a first card and a first stake."""
    hands = setup.hands
    _show_table(setup, hand, is_dealt=False)
    dealt = f"is dealt {_a_card(rank_of(hands, hand, 0))}"
    staked = f"{_words(setup).stake}s {hands[hand, FIRST_STAKE]}"
    if hands[hand, FIRST_STAKE]:
        _say(hands, hand, f"{staked} and {dealt}" if stake_first else f"{dealt} and {staked}", staked)
    else:
        announce("{:Seat} sits out.", hands[hand, SEAT])


@_told
def shoots(hands: Ints, hand: int, units: int) -> None:
    """A punter has been offered a shoot bet."""
    if units:
        _say(hands, hand, f"shoots {units}")


@_told
def banker_shows(setup: Setup) -> None:
    """The banker has a first card."""
    _show_table(setup, -1)
    if setup.law.banker_shows:
        announce("The {} shows {}.", _words(setup).bank, _a_card(rank_of(setup.hands, BANKERS_HAND, 0)))


@_told
def holds(setup: Setup, hand: int) -> None:
    """A punter's turn has come."""
    _show_table(setup, hand)
    deed = f"holds {_cards(setup.hands, hand)}, making {_total(setup.hands, hand)}"
    _say(setup.hands, hand, deed, None if setup.law.is_casino else "")


@_told
def draws(setup: Setup, hand: int, node: int) -> None:
    """A hand has taken a card, by the move at this node."""
    hands, facts = setup.hands, setup.tables.nodes[node:]
    card = _a_card(_ranks(hands, hand)[-1])
    _show_table(setup, hand)
    if facts[MOVE] != TWIST:
        price = hands[_first(hand), FIRST_STAKE] * facts[MIN_PRICE if facts[MOVE] == BUY else MAX_PRICE]
        took = _words(setup).buys_card.format(card=card, price=price)
        heard = _words(setup).buys_card.format(card="a card", price=price)
    elif hands[hand, SIZE] == 2:
        took, heard = f"is dealt {card}", "is dealt a card"
    else:
        took = heard = f"{_words(setup).twist}s {card}"
    deed = f"{took}: {_cards(hands, hand)}, making {_total(hands, hand)}"
    _say(hands, hand, deed, None if setup.law.is_casino else heard)


@_told
def splits(hands: Ints, hand: int) -> None:
    """A hand is about to be split."""
    _say(hands, hand, f"splits {_cards(hands, hand)}")


@_told
def ends(setup: Setup, hand: int) -> None:
    """A hand is over."""
    facts = setup.tables.nodes[setup.hands[hand, NODE] :]
    dry = "" if facts[MOVE] == STICK else ", as there is no card to be had"
    is_shown = setup.law.is_casino or _special_ending(setup, hand, facts[STANDING])
    heard = None if is_shown else f"{_words(setup).stick}s"
    _say(setup.hands, hand, _ending(setup, hand, facts[STANDING]) + dry, heard)


@_told
def banker_ends(setup: Setup, node: int, to_beat: bool) -> None:
    """The banker has played, if there was need to."""
    words, facts = _words(setup), setup.tables.nodes[node:]
    first, second, *drawn = (RANK_NAMES[rank] for rank in _ranks(setup.hands, BANKERS_HAND))
    twists = f", {words.twist}s {' '.join(drawn)}," if drawn else ""
    ending = _ending(setup, BANKERS_HAND, facts[STANDING])
    if facts[MOVE] != STICK:
        ending = f"{ending}, as there is no card to be had" if to_beat else "has no need to draw"
    announce("The {} turns up {} {}{} and {}.", words.bank, first, second, twists, ending)


@_told
def settles(setup: Setup, hand: int, banker: int, payout: int) -> None:
    """A hand is paid or collected."""
    hands = setup.hands
    if not hands[_first(hand), FIRST_STAKE]:
        return
    paid = _paid(setup, hand, payout)
    _pay_out(hands[_first(hand), FIRST_STAKE] * payout / setup.law.scale)
    unplayed = setup.law.banker_checks and banker == PONTOON
    _say(
        hands,
        hand,
        f"{paid}, holding {_cards(hands, hand)}" if unplayed else paid,
        None if setup.law.is_casino else f"shows {_cards(hands, hand)}, and {paid}",
    )


@_told
def settles_shot(hands: Ints, hand: int, gain: int) -> None:
    """A hand's shoot bets are paid or collected."""
    _pay_out(gain)
    if gain:
        _say(hands, hand, f"{_won(gain)} {'from' if gain > 0 else 'to'} the kitty")


@_told
def insures(hands: Ints, hand: int) -> None:
    """A punter has been offered insurance."""
    if hands[hand, INSURED] and hands[hand, FIRST_STAKE]:
        _say(hands, hand, "takes insurance")


@_told
def settles_insurance(setup: Setup, hand: int, payout: int) -> None:
    """Insurance is paid or collected."""
    if not setup.hands[hand, FIRST_STAKE]:
        return
    announce("{:Seat} {} on insurance.", setup.hands[hand, SEAT], _paid(setup, hand, payout))
