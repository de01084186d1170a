"""Saving a study's progress, and going on from it."""
