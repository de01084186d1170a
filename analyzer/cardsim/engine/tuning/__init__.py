"""Searching for a strategy's best parameters."""
