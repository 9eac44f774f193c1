import pytest

from boxsolve import InvalidInput, fire, replay
from tests.samples import BOX, CHAMBER


def test_the_simulators_take_plain_values():
    assert fire(BOX, [[2, 4]], ["top", 5]).outcome == ("right", 1)
    assert set(replay(CHAMBER, "DDDCB")[-1]) == set(CHAMBER.rings)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (fire, (BOX, [], ("top", 6)), "no port of a 5x5 box"),
        (fire, (BOX, [(0, 1)], ("top", 1)), "outside"),
        (fire, (CHAMBER, [], ("top", 1)), "into a Box"),
        (replay, (CHAMBER, "DE"), "unknown emitter 'E'"),
        (replay, (BOX, "A"), "in a Chamber"),
    ],
)
def test_bad_arguments(function, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        function(*arguments)
