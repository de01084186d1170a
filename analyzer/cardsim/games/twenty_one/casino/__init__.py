"""What blackjack and Spanish 21 share: their keys, their words, and their parts of the report."""
