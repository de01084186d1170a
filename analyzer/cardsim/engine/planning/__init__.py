"""From names and options to a study."""
