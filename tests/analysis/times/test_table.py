import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxsolve import InvalidInput
from boxsolve.analysis.times.table import Timing, parse_times, read_times
from tests.reading.test_workbooks import xlsx

CLEAN = "name,seconds,solved\nCafé one,83.5,true\nTwo,1250,false\n"
MEANT = [("Café one", 83.5, True), ("Two", 1250, False)]


def facts(rows):
    return [(row.keys[-1], row.seconds, row.solved) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, line_end):
    path = tmp_path / "times.csv"
    path.write_bytes(CLEAN.replace("\n", line_end).encode(encoding))
    times = read_times(path)
    assert (facts(times.rows), times.warnings) == (MEANT, ())


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nName;Seconds;Solved\nCafé one;83,5;WAHR\nTwo;1.250;FALSCH\n",
        'name,seconds,solved\nCafé one,83.5,1\nTwo,"1,250",0\n',
        "Puzzle\tTime (s)\tSolved?\nCafé one\t1:23.5\tyes\nTwo\t0:20:50\tno\n",
        "Playtest of May\n\n,,,\n,name,time,solved\n,Café one,1m 23.5s,x\n,,,\n,Two,1\xa0250 s,\n",
        "```\n| name | seconds | solved |\n|---|--:|---|\n| Café one | 83.5 | Y |\n"
        "| Two | 1250 | N |\n```\n",
        "name       seconds  solved\nCafé one   83.5     yes\nTwo        1250     gave up\n",
        "Café one, 83.5, yes\nTwo, 1250, no\n",
        "solved,time_ms,puzzle name\ntrue,83500,Café one\nfalse,1250000,Two\n",
        "time,name,seconds,solved\n09:15,Café one,83.5,true\n09:20,Two,1250,false\n",
        "name,seconds,solved\nCafé one,83.5,true\nname,seconds,solved\nTwo,1250,false\nThanks!\n",
    ],
)
def test_files_as_people_type_them(text):
    assert facts(parse_times(text)[0]) == MEANT


def test_the_play_pages_file():
    rows, warnings = parse_times(
        "id,name,game,seconds,moves,outcome,solved,saw_solution\n"
        "nu-0123456789abcdef,'=1+1,nucleus,12.3,5,won,true,true\n"
    )
    assert rows == (Timing(2, ("nu-0123456789abcdef", "=1+1"), 12.3, True, True, (0, "")),)
    assert not warnings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found no table"),
        ("name,seconds\n", "no times below"),
        ("name,score\na,5\nb,6\n", "found no table"),
        ("name;seconds\na;1.250\nb;90\n", "line 2: 1.250 could be 1250 or about 1"),
        ('name,seconds\na,"1,250"\n', "line 2: 1,250 could be"),
        ("name,seconds\na,83,5\n", "line 2: there are more cells"),
        ("name,seconds,solved\na,83,5\n", "line 2: `solved` is yes or no"),
        ("name,seconds\na,5\n\nb,ages\n", "line 4: a time is such as"),
        ("name,seconds\na,-5\n", "a time is such as"),
        ("name,seconds\na,1:75\n", "a time is such as"),
        ("name,seconds\na,inf\n", "a time is such as"),
        ("name,minutes,seconds\na,1,5\n", "could each be `time`"),
        ("name,seconds,sovled\na,5,no\n", "did you mean `solved`"),
        ('name,seconds\n"a,5\nb,6\n', "line 2: a quote is never closed"),
        ("name,seconds\na,5\nname,minutes\nb,6\n", "line 3: this header differs"),
        ("a,5\nname,seconds\nb,6\n", "line 1: 'a 5' is not applied"),
        ("name,seconds\na,5\nb;6\n", "line 3: 'b;6' is not applied"),
        ("All times in minutes\nname,time\na,5\n", "line 1: .*give the unit in the heading"),
        ("name,time\n,(min)\na,5\n", "line 2: .*give the unit in the heading"),
        ("name,seconds,solved\na,5,yes\nb,6,no\nc,7,\n", "line 4: `solved` is yes or no"),
        ("name,time (mm:ss)\na,1:02:03\nb,04:10:00\n", "line 3: .*a spreadsheet rewrote"),
        ("name,time\na,04:10:00\nb,01:23:00\n", "line 2: .*a spreadsheet rewrote"),
        ("name,time\na,00:40:00\nb,95\n", "line 2: .*a spreadsheet rewrote"),
        ("Puzzle 1 0\nPuzzle 2 1\n", "where each name ends"),
        ("a,83,5\nb,20,0\n", "`solved` is yes or no"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    with pytest.raises(InvalidInput, match=message):
        parse_times(text)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("name,seconds,solved\na,5,no\nb,6,\n", "as on line 3, is yes"),
        ("name,seconds,solved\na,5,yes\nb,6,\n", "as on line 3, is no"),
        ("name,seconds,result\na,5,gave up\n", "not used: 'result'"),
        ("name,seconds\na,5\nThanks\n", "line 3 is taken for a note"),
    ],
)
def test_each_assumption_is_told(text, warning):
    [told] = parse_times(text)[1]
    assert warning in told


PIECES = ["name", "seconds", "solved", "a", "1", "000", "e9", "m", *',,;\t |"\n\n.:-٣²']


@given(st.sampled_from(["", "name,seconds\na,"]), st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_gives_times_or_a_refusal(start, pieces):
    try:
        rows, _ = parse_times(start + "".join(pieces))
    except InvalidInput as error:
        assert error.cause
    else:
        assert rows and all(row.seconds is None or 0 <= row.seconds < 1e200 for row in rows)


@pytest.mark.parametrize(
    ("heading", "cell", "seconds"),
    [
        ("time (h:mm)", "2:05", 7500),
        ("Duration [hh:mm]", "02:05", 7500),
        ("time (hours:minutes)", "2:05", 7500),
        ("time_hh_mm", "2:05", 7500),
        ("h:mm", "2:05", 7500),
        ("hours", "2:05", 7500),
        ("hours", "1.5", 5400),
        ("time (h:mm)", "2:05:00", 7500),
        ("time (h:mm)", "45 min", 2700),
        ("time (h:mm:ss)", "2:05", 125),
        ("time (mm:ss)", "2:05", 125),
        ("time (min:sec)", "45", 45),
        ("time (mm:ss.ms)", "2:05.5", 125.5),
        ("minutes", "2:05", 125),
        ("time (days)", "0.125", 10800),
    ],
)
def test_the_stated_unit_is_honoured(heading, cell, seconds):
    (row,), warnings = parse_times(f"name,{heading}\nOne,{cell}\n")
    assert (row.seconds, warnings) == (seconds, ())


def test_an_unknown_unit_is_named():
    assert "'time (ticks)' names no unit" in parse_times("name,time (ticks)\nOne,40\n")[1][0]


def test_the_outside_file_in_hours(shared):
    assert read_times(shared / "inputs/misread/times-in-hours.csv").rows[0].seconds == 5400
    with pytest.raises(InvalidInput, match="a spreadsheet rewrote"):
        read_times(shared / "inputs/failing/reading/times-rewritten.csv")


def test_a_workbook(tmp_path):
    rows = [["name", "seconds", "solved"], ["Café one", 83.5, True], ["Two", 1250, False]]
    assert facts(read_times(xlsx(tmp_path / "t.xlsx", Notes=[["May"]], Times=rows)).rows) == MEANT


def test_a_row_of_totals_is_no_time():
    rows, [warning] = parse_times("puzzle,seconds,solved\nMean,30,yes\nTwo,50,no\nTotal,80,\n")
    assert [row.keys for row in rows] == [("Mean",), ("Two",)]
    assert "line 4 is taken for a note" in warning
