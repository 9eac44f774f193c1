"""The atom count, wherever and however a text states it."""

import re
from typing import Any

from boxsolve.blackbox.puzzle import AtomCount
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import as_number
from boxsolve.reading.tokens import Line, Warn

_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:[0-9]{{1,9}}(?:\.0)?|{'|'.join(_NAMES)}|eleven|twelve)"
_VALUES = {name: value for value, name in enumerate((*_NAMES, "eleven", "twelve"))}
_SPAN = rf"(?:between |from )?({_NUMBER})(?:( ?(?:-|\.\.\.?|to|and|or) ?)({_NUMBER}))?"
_NOUN = r"(?:atoms?|balls?|marbles?)"
_MENTIONS = (
    re.compile(rf"(?<![\w#]){_SPAN}[ -]?(?:hidden )?{_NOUN}\b(?! ?[:=]| \d)"),
    re.compile(rf"\b(?:{_NOUN}(?: count| hidden)?(?: ?[:=] ?| is | )|k ?[:=] ?|^k ){_SPAN}(?!\w)"),
)
# What turns "5 atoms" into something other than a count of five.
_HEDGE_BEFORE = re.compile(
    r"(?:\b(?:least|most|than|to|or|of|not|max\w*|min\w*|about|over|under|\w+ty|hundred)\.?[ -]"
    r"|[<>≤≥~]=? ?|\d[./]|(?<!\S)-|^\d+ )$"
)
_HEDGE_AFTER = re.compile(r"\+|[./]\d| ?(?:- ?\d|or\b|at (?:least|most)|max|min|to \d)| \d+$")
# "One atom is in a corner" and "row 2 has 3 atoms" count only some of them.
_PARTIAL = re.compile(
    r"\b(?:hint|clue|tip|row|column|corners?|edges?|diagonal\w*|adjacent|touch\w*|others?"
    r"|each|more|fewer|extra|same|only one|found|known|remain\w*)\b"
)
# A sentence that goes on past the count may qualify it in some way that is not listed above.
_RUNS_ON = re.compile(
    rf"\b{_NOUN}(?: is| are)?+ (?!hid|count|inside|to find|in th\w+ (?:box|grid)|{_NUMBER})[a-z]"
)
# So may words that lead up to it, as in "last week's had 3 atoms", unless they are only these.
_PLAIN_LEAD = re.compile(
    r"(?:\b(?:there|is|are|has|holds|hides|contains|with|find|locate|place|exactly|all|the|this"
    r"|a|black|box|blackbox|grid|puzzle|hidden|total|number|no|of|by|x)\b|\dx\d|[\W\d])*+"
)


def parse_count(value: Any) -> Any:
    """A count from 5, "5", "3-6" or "3 to 6 atoms". Other values are left to be refused.

    >>> parse_count("5"), parse_count("3 to 6 atoms"), parse_count(["3", 6.0])
    (5, (3, 6), (3, 6))
    """
    if isinstance(value, list | tuple):
        return tuple(map(as_number, value))
    if not isinstance(value, str):
        return as_number(value)
    text = " ".join(plain(value).lower().split())
    text = re.sub(r"^\[ ?(\d+),? (\d+) ?\]$", r"\1-\2", text.replace(",", ", ").replace("  ", " "))
    match = re.fullmatch(rf"{_SPAN}(?: {_NOUN})?\.?", text)
    if not match or not _is_range(match):
        raise InvalidInput(f"an atom count is a number or a range such as 3-6, not {quoted(value)}")
    return _count(match)


def mentioned_counts(lines: list[Line]) -> list[tuple[Line, AtomCount | None]]:
    """Each count that prose such as "There are 3 balls" states, or None where it is unclear."""
    found: list[tuple[Line, AtomCount | None]] = []
    partial: list[tuple[Line, AtomCount | None]] = []
    for line in lines:
        text = line.words.lower()
        if not re.search(rf"{_NOUN}|\bk\b", text):
            continue
        for match in (match for pattern in _MENTIONS for match in pattern.finditer(text)):
            before = text[max(match.start() - 20, 0) : match.start()]
            # "Puzzle 2 - 3 atoms" is more likely a number and a count than a range.
            numbered = match[2] and re.search(r"\d $", before)
            dashed = match[2] == " - " and match.re is _MENTIONS[0] and before
            hedged = _HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(text, match.end())
            if before.endswith("number of "):
                hedged = _HEDGE_AFTER.match(text, match.end())
            clear = _is_range(match) and not (numbered or dashed or hedged)
            if clear and _PARTIAL.search(text):
                partial.append((line, None))
            else:
                found.append((line, _count(match) if clear else None))
    return found or partial


def is_only_a_count(line: Line) -> bool:
    """Whether a line says "3 atoms" and no more, and so is no row, though it opens like one."""
    return bool(_MENTIONS[0].fullmatch(line.words.lower()))


def without_count(line: Line) -> str:
    """What else a line says, beside any count that was read from it."""
    text = line.raw.lower()
    if any(count is not None for _, count in mentioned_counts([line])):
        text = _MENTIONS[1].sub(" ", _MENTIONS[0].sub(" ", line.words.lower())).rstrip(" :=")
    return text


def count_in_text(
    stated: AtomCount | None, prose: list[Line], given: str | None, warn: Warn
) -> AtomCount | None:
    """The count of an `atoms:` line, or failing that the one count that the prose agrees on."""
    mentions = mentioned_counts(prose)
    for line, count in mentions:
        if stated is not None:
            if count not in (None, stated):
                warn(f"line {line.number} speaks of another atom count, which was not used")
        elif count is None or count != mentions[0][1]:
            if given is not None:
                return None
            doubt = "is unclear" if count is None else f"differs from line {mentions[0][0].number}"
            raise line.fault(
                f"the atom count in {quoted(line.words)} {doubt}; "
                "add a line such as `atoms: 3` or `atoms: 3-6`, or give --atoms"
            )
    if stated is not None or not mentions:
        return stated
    line, count = mentions[0]
    if all(_is_in_passing(each) for each, _ in mentions):
        warn(f"the atom count was taken from {quoted(line.words)} on line {line.number}")
    return count


def missing_count(given: str | None, key: Any, warn: Warn) -> Any:
    """The count of a table that states none: the one given, or else that of its key."""
    if given is not None:
        return parse_count(given)
    if not isinstance(key, list):
        raise InvalidInput(
            "the atom count is missing; give it with --atoms, or add `atoms: 3` to a text or "
            '"atom_count": 3 to JSON (a comment is not read)'
        )
    warn(f"no atom count is stated, so it was taken from the key: {len(key)}")
    return len(key)


def _is_in_passing(line: Line) -> bool:
    """Whether the sentence that holds a count says more, and so may be about something else."""
    text = line.words.lower()
    start = min(match.start() for pattern in _MENTIONS if (match := pattern.search(text)))
    lead = re.split(r"[.!?] ", text[:start])[-1]
    return bool(_RUNS_ON.search(text)) or not _PLAIN_LEAD.fullmatch(lead)


def _count(match: re.Match[str]) -> AtomCount:
    least, most = (
        _VALUES[word] if word in _VALUES else int(float(word))
        for word in (match[1], match[3] or match[1])
    )
    return least if least == most else (least, most)


def _is_range(match: re.Match[str]) -> bool:
    """Whether the count is one unbroken range, as "3 or 4" is and "3 or 5" is not."""
    joint, count = (match[2] or "").strip(), _count(match)
    if joint == "and":
        return "between" in match[0]
    return joint != "or" or (isinstance(count, tuple) and count[1] == count[0] + 1)
