"""Card counting: the systems, what each card is worth, and the plays and bets that follow from a count."""
