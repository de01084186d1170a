"""Best play for one round of Chase the Face: exact for two players, and from samples for more."""
