"""Black Maria in words."""

from cardsim.compiler.primitives.bits import count
from cardsim.games.black_maria.game import (
    GAME,
    MOST_DEALS,
    PASS,
    BlackMariaRules,
    Passing,
    match_so_far,
    receiver,
)
from cardsim.model.cards import PACK, card_name, card_names
from cardsim.model.estimate import Estimate
from cardsim.model.parts import Shortcut, Words
from cardsim.model.phrases import Phrase, either, so_many


def _spade_costs(rules: BlackMariaRules) -> list[str]:
    return [f"{card_name(spade)} {cost}" for spade, cost in rules.penalty_spades.items()]


def _direction(rules: BlackMariaRules) -> str:
    return {"across": "across", "rotate": "each way in turn"}.get(rules.pass_to, f"to the {rules.pass_to}")


def heading(rules: BlackMariaRules) -> str:
    passing = f"pass {rules.pass_cards} {_direction(rules)}" if rules.pass_cards else "no passing"
    bonuses = [
        f"{name} {points}" for name, points in (("J♦", rules.jack), ("no trick", rules.no_tricks)) if points
    ]
    parts = [f"{rules.players} players", passing, ", ".join([*_spade_costs(rules), "hearts 1", *bonuses])]
    if rules.moon:
        parts.append("moon shots")
    if rules.goal:
        parts.append(f"game to {rules.goal}")
    return " · ".join(parts)


def rules_in_words(rules: BlackMariaRules) -> list[str]:
    removed, size = PACK ^ rules.pack, count(rules.pack) // rules.players
    without = f", from a pack without {card_names(removed)}" if removed else ""
    said = [f"{rules.players} players get {size} cards each{without}."]
    if rules.pass_cards:
        said.append(f"Everybody passes {rules.pass_cards} {_direction(rules)}, before receiving any.")
        if rules.pass_to == "rotate":
            across = "" if rules.players % 2 else " across,"
            said.append(f"The turns are left, right,{across} and then no pass.")
    if rules.lowest_club_opens:
        said.append("The first lead is the lowest club, from whoever has it.")
    else:
        said.append("The first lead is any card, from the dealer's left.")
    said.append("Follow suit if you can. Aces are high, with no trumps. Win a trick, and you lead next.")
    if rules.clean_first_trick:
        said.append("Penalty cards stay off the first trick, unless you have no choice.")
    if rules.break_hearts:
        said.append("Until a heart or the Q♠ is played, you may lead a heart only if you hold nothing else.")
    return said + _scoring_in_words(rules)


def _scoring_in_words(rules: BlackMariaRules) -> list[str]:
    costs = ", ".join([*_spade_costs(rules), "every heart 1"])
    said = [f"Cards in your tricks count against you: {costs}, which makes {rules.total}."]
    if rules.moon:
        said.append(f"Take them all and you shoot the moon: you score 0, and the others {rules.total} each.")
    if rules.jack:
        said.append(f"Whoever takes the J♦ scores {rules.jack}. It is no penalty card.")
    if rules.no_tricks:
        said.append(f"Whoever takes no trick scores {rules.no_tricks}.")
    if rules.goal:
        said.append(f"The deal passes left, and play goes on until somebody has {rules.goal} points.")
        if rules.may_not_end:
            said.append(f"Bonuses could put that off for ever, so it stops at {MOST_DEALS:,} deals.")
    said.append(f"The lowest score wins the {GAME.unit_under(rules)}, and a tie splits the win.")
    return said


def meaning(rules: BlackMariaRules, value: Estimate) -> str:
    par = GAME.par(rules)
    if rules.goal:
        return f"an even share of games is {1 / rules.players:.1%}"
    return "points a deal; lower is better" + (f", and an even share is {par:.3g}" if par else "")


def _picture_of_pass(passing: Passing) -> list[str]:
    deal, seat = passing.deal, passing.seat
    to = f"you pass {passing.number} to seat {receiver(deal, seat) + 1}."
    return [f"You are seat {seat + 1}; {match_so_far(deal)}{to}", f"Your hand: {passing.hand}"]


PASS.picture = _picture_of_pass
PASS.choices = lambda passing: f"any {passing.number} different cards of the hand"
PASS.spell = lambda cards: card_names(cards) if cards & ~PACK == 0 else f"{cards} (no set of cards)"
PASS.describe = lambda passing: f"seat {passing.seat + 1} holds {card_names(passing.hand)}."
GAME.unit_under = lambda rules: "game" if rules.goal else "deal"
KEYS: dict[str, Phrase] = {
    "players": so_many("player"),
    "pass-cards": {"0": "no pass", "": so_many("card", "pass {}")},
    "pass-to": {"across": "pass across", "rotate": "the pass rotates", "": "pass to the {}"},
    "queen": "the Q♠ costs {}",
    "king": "the K♠ costs {}",
    "ace": "the A♠ costs {}",
    "opening": {"eldest": "the dealer's left leads", "lowest-club": "the lowest club leads"},
    "clean-first-trick": either("no penalty on the first trick", "any card on the first trick"),
    "break-hearts": either("hearts must be broken", "hearts may be led at once"),
    "moon": either("shooting the moon", "no shooting the moon"),
    "jack": {"0": "no bonus for the J♦", "": "the J♦ scores {}"},
    "no-tricks": {"0": "no bonus for no tricks", "": "no tricks scores {}"},
    "match-to": {"none": "one deal", "": "a match to {}"},
}
GAME.words = Words(heading, rules_in_words, meaning, keys=KEYS)
GAME.shortcuts = (
    Shortcut("pass", "How to choose the cards to pass, such as high-cards.", decision="pass"),
    Shortcut("play", "How to play the cards, such as duck.", decision="play"),
)
GAME.fewest_cards = None
GAME.examples = (
    "cardsim black-maria --pass high-cards --against random",
    "cardsim black-maria --rules hearts --play lowest,duck,counter",
    "cardsim black-maria --strategy search -n 1000",
)
