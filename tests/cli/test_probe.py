import boxsolve
from boxsolve import Box, BoxRules, LimitReached
from tests.samples import CHAMBER

SMALL = Box.from_atoms(5, 5, [(1, 1), (2, 4), (4, 2)], name="<b>Small</b>")


def test_a_blank_box(cli):
    ran = cli("probe", "--size", "5x5", "--atoms", 3, "--json")
    (found,) = ran.objects
    assert (ran.status, found["layouts"], found["settled"]) == (0, 2300, False)
    assert (
        found["next"] == found["choices"][0]["port"] == list(boxsolve.probe(size=5, atoms=3).next)
    )
    assert found["chances"] == [[0.12] * 5] * 5


def test_the_terminal_and_the_picture_show_the_chances(cli, pack, tmp_path):
    box = SMALL.with_ports([("top", 1)])
    found, picture = boxsolve.probe(box), tmp_path / "chances.svg"
    ran = cli("probe", pack(box), "-o", picture)
    corner = round(100 * found.chances[1, 1])
    assert f"r1   ?  {corner} " in ran.out
    assert f"Fire {found.next}" in ran.out
    assert f">{corner}</text>" in picture.read_text()


def test_a_pack_is_played_box_by_box(cli, pack):
    impossible = Box.from_table(5, 5, 3, dict.fromkeys(SMALL.table, "R"))
    ran = cli("probe", pack(SMALL, CHAMBER, impossible), "--auto", "--by", "points", "--json")
    played, chamber, nothing = ran.objects
    assert played["points"] == boxsolve.probe(SMALL, auto=True, by="points").points
    assert (played["rays"], played["atoms"]) == (len(played["fired"]), [[1, 1], [2, 4], [4, 2]])
    assert (chamber["verdict"], nothing["layouts"], ran.status) == ("invalid", 0, 2)
    assert cli("probe", pack(impossible)).status == 1


def test_a_picture_is_reported_though_a_limit_stopped_the_proof(cli, tmp_path, monkeypatch):
    def stopped(*_):
        raise LimitReached("the time limit was reached")

    monkeypatch.setattr("boxsolve.blackbox.probe.play._widened", stopped)
    done = cli("probe", "--size", "12", "--atoms", "9", "-o", tmp_path / "chances.svg")
    assert done.status == 3 and "wrote" in done.err and (tmp_path / "chances.svg").exists()


def test_flags_that_do_not_go_together(cli, pack):
    assert "no INPUT" in cli("probe", pack(SMALL), "--size", 5).err
    assert "draws one box" in cli("probe", pack(SMALL, SMALL), "-o", "both.svg").err
    assert cli("probe").status == 2


def test_a_reflection_first_is_refused_by_name(cli, pack):
    ran = cli("probe", pack(Box.from_atoms(3, 3, [(1, 1)], rules=BoxRules(reflection_first=True))))
    assert (ran.status, ran.out) == (2, "")
    assert "reflection_first" in ran.err
