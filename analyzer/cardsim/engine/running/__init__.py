"""Cutting a study into chunks, and merging what they add up to."""
