"""Watching trials as they are played: every round and decision, for tables of data and for `--by`."""
