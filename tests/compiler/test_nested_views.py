"""Cached code must not outlive the layout of a view that is inside another."""

from typing import NamedTuple

from cardsim.compiler.dependencies import fingerprint


def outer_with(*fields):
    inner = NamedTuple("Inner", [(name, int) for name in fields])
    return NamedTuple("Outer", [("inner", inner)])


def test_a_new_field_of_an_inner_view_changes_the_fingerprint():
    assert fingerprint(outer_with("a")) == fingerprint(outer_with("a")) != fingerprint(outer_with("a", "b"))
