"""Spanish 21 is in blackjack's reference, as the rules give it: by what differs."""

from reference.blackjack import play

__all__ = ["play"]
