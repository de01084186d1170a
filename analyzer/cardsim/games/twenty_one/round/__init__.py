"""The plain round, which is the authority on the rules."""
