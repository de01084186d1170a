"""Reading a question about the middle of a round."""

import re

from cardsim.errors import CardsimError
from cardsim.games.chase_the_face.game import SWAP
from cardsim.games.chase_the_face.solver.advice import read_card
from cardsim.inputs.values import whole_numbers
from cardsim.model.advice import Position
from cardsim.model.cards import ACE_LOW_PACK, KING, cards_in, of_rank, rank_of
from cardsim.model.scenario import Question, Scenario

MOST_LIVES = 100


def _kings(words: list[str], text: str, players: int) -> list[int]:
    """The places that show a king."""
    later = whole_numbers(text, "--kings", len(text.replace(",", " ").split()), range(1, players + 1))
    kings = sorted(
        {place for place, word in enumerate(words) if word == "king"} | {seat - 1 for seat in later}
    )
    if len(kings) > 4:
        raise CardsimError("That makes more than four kings.")
    if len(words) in kings or len(words) + 1 in kings:
        raise CardsimError("You have no choice when you, or the next player, show a king.")
    return kings


def _answers(words: list[str], kings: list[int]) -> list[int]:
    answers = []
    for place, word in enumerate(words):
        is_asked, swaps = place not in kings and place + 1 not in kings, SWAP.spellings.get(word)
        if word != "king" and (swaps is None or (swaps and not is_asked)):
            why = "write keep, swap or king" if swaps is None else "a king stays where it is"
            raise CardsimError(f"Move {place + 1} of --so-far, '{word[:20]}', is impossible: {why}.")
        if is_asked:
            answers.append(swaps or 0)
    return answers


def position(scenario: Scenario, question: Question) -> Position:
    """There is a word for each player before you. `--players` are those who are still in."""
    players, facts = scenario.rules.players, question.options
    words = [word.removesuffix("s") for word in re.findall(r"[^\s,;]+", (question.so_far or "").lower())]
    if (you := len(words)) >= players:
        raise CardsimError(
            f"Move {players} of --so-far is the dealer's, so the round is over. Check --players."
        )
    kings, card = _kings(words, facts.get("kings", ""), players), read_card(question.hand or "")
    answers, source = _answers(words, kings), you
    while source and SWAP.spellings.get(words[source - 1]):  # a run of swaps carries one card along
        source -= 1
    if (source < you) != ("gave-up" in facts):
        raise CardsimError("--gave-up names your card if, and only if, the player before you swapped for it.")
    dealt = {source: card} | ({you: read_card(facts["gave-up"], card)} if source < you else {})
    if len(set(dealt.values())) < len(dealt):
        raise CardsimError("--gave-up is the card that you hold.")
    dealt |= dict(zip(kings, cards_in(of_rank(ACE_LOW_PACK, KING)), strict=False))
    rest = (each for each in cards_in(ACE_LOW_PACK) if each not in dealt.values() and rank_of(each) != KING)
    stack = [dealt.get(place) or next(rest) for place in range(players + 1)]
    lives = (
        whole_numbers(facts["lives"], "--lives", players, range(1, MOST_LIVES + 1))
        if "lives" in facts
        else []
    )
    return Position(you, stack, answers, lives)
