import pytest

from cardsim.compiler.internals import MEMBERS


@pytest.mark.parametrize("owner", MEMBERS, ids=lambda owner: owner.__name__)
def test_numba_still_has_the_private_names_that_we_lean_on(owner):
    assert [name for name in MEMBERS[owner] if not hasattr(owner, name)] == []
