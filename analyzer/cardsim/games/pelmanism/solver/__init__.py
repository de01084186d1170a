"""Best play at Pelmanism, for players who forget nothing and take every pair that they know."""
