"""Karnoeffel's keys."""

from cardsim.model.rules import Rules, key


class KarnoeffelRules(Rules):
    """The rules of Karnoeffel."""

    follow_suit: bool = key(
        False, "yes, no", "Whether you must follow suit. A trump belongs to the suit printed on it."
    )
    devil_opens: bool = key(True, "yes, no", "Whether the Devil may be led to the first trick.")
