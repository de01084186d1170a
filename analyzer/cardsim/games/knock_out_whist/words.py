"""Knock Out Whist in words."""

from cardsim.games.knock_out_whist.game import DOG, GAME, TRUMPS, Dog, WhistRules
from cardsim.model.cards import SUIT_NAMES, card_names
from cardsim.model.parts import Words
from cardsim.model.phrases import Phrase, either, so_many

_DOGS = (
    "But the first to fail, and any who fail with them, become dogs. A dog gets one card in the next hand,"
    " and at each turn plays it or knocks. Win a trick with it, and you are back in; the player on your left"
    " leads."
)


def heading(rules: WhistRules) -> str:
    main = f"{rules.players} players · first hand of {rules.cards} · later trumps {rules.trumps}"
    return f"{main} · dog's life" if rules.dogs_life else main


def rules_in_words(rules: WhistRules) -> list[str]:
    later = "looks at the new cards, names trumps and leads"
    if rules.trumps == "turned":
        later = "leads, and a card is turned up for trumps again"
    return [
        f"{rules.players} players get {rules.cards} each. A card is turned up to make trumps, and the"
        " first lead comes from the dealer's left.",
        "You must follow suit when you can. The top trump wins, or with no trump the top card of the suit"
        " led; aces are high. Win a trick, and you lead next.",
        "Finish a hand without a trick and you are out. The last player in wins.",
        *([_DOGS] if rules.dogs_life else []),
        f"Each hand is one card smaller, from a fresh shuffle. The player who took most tricks {later}."
        " Lots settle a tie for most tricks.",
    ]


def _picture_of_dog(dog: Dog) -> list[str]:
    trick, size, winning = dog.trick, dog.deal.size, "You may lead."
    if trick.led.exists:
        winning = f"The {trick.led} was led, and the {trick.best} is winning."
    return [
        f"You are a dog, and {SUIT_NAMES[dog.deal.trumps]} are trumps. {winning}",
        f"You are seat {dog.seat + 1}, and this is trick {size - dog.tricks_left} of {size}.",
        f"Your card: {dog.card}",
    ]


TRUMPS.picture = lambda naming: [f"Your hand: {naming.hand}"]
TRUMPS.choices = lambda naming: "CLUBS, DIAMONDS, HEARTS, SPADES"
TRUMPS.spell = lambda suit: SUIT_NAMES[suit] if 0 <= suit < 4 else f"no suit ({suit})"
TRUMPS.describe = lambda naming: f"seat {naming.seat + 1} holds {card_names(naming.hand)}."
DOG.picture = _picture_of_dog
DOG.describe = lambda dog: (
    f"seat {dog.seat + 1} is a dog with the {dog.card}, and {dog.tricks_left} tricks follow."
)
KEYS: dict[str, Phrase] = {
    "players": so_many("player"),
    "cards": "a first hand of {}",
    "trumps": "later trumps {}",
    "dogs-life": either("a dog's life", "no dog's life"),
}
GAME.words = Words(
    heading, rules_in_words, lambda rules, _: f"an even share of games is {1 / rules.players:.1%}", keys=KEYS
)
GAME.fewest_cards = lambda rules: rules.players * rules.cards + 1
GAME.examples = (
    "cardsim knock-out-whist --strategy win-cheaply --strategy draw-trumps --strategy trick-first",
    "cardsim knock-out-whist --players 2..7 --seat 1",
)
