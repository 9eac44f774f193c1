"""Simon Tatham's Black Box: the IDs `w8h8m5M5:HEX` and `w8h8m5M5#SEED`, links, and save files."""

import re
from collections.abc import Iterator
from hashlib import sha1
from itertools import count, islice
from urllib.parse import unquote

from boxsolve.blackbox.formats.json_form import rules_under
from boxsolve.blackbox.ports import Layout, Port, clockwise
from boxsolve.blackbox.puzzle import MAX_SIDE, Box
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import whole_number
from boxsolve.reading.assumed import NOTHING_ASSUMED, REMARK, Assumed, Warn, unheeded
from boxsolve.reading.fields import as_number

_DEFAULTS = {"w": 8, "h": 8, "m": 5, "M": 5}
# Loose on purpose: what is meant as an ID should be refused as one, with the reason.
_MEANT = re.compile(
    r"(?:[wh]\d+|m\d+(?=[whm]\d))[^\s:#%/\\]{0,40}(?:[:#]|%3a|%23)"
    r"|m\d+(?::[0-9a-f]{4}|#\S)|w\d+(?:[hm]\d+)+$|:[0-9a-f]{4,}$"
    r"|(?:\w+://|www\.)\S*(?:#[whm]\d|/puzzles/\S*#)|\S*blackbox\.html#",
    re.IGNORECASE,
)
_WRAPPING = "\ufeff\u200b\xa0 \t\r\n\"'“”‘’<>`,;"
# A list's bullet or number, emphasis, a bracket, or the words of a Markdown link.
_LEAD_IN = re.compile(r"^(?:[-+•]\s+|\d+[.)]\s+|[*(<`]\s*|\[[^\]]*\]\()+")
# What may follow the digits: a comment, a spreadsheet's next cell, or a sentence's end.
_TAIL = re.compile(r"([0-9a-fA-F]+)(?:(\s+(?:#|//).*)|\"?[\t,;].*|[.)*`>]+)", re.DOTALL)


def is_id(text: str) -> bool:
    """Whether a line is meant as an ID or a link, damaged or not."""
    return bool(_MEANT.match(_unwrapped(text[:1000])[:500]))


def from_id(text: str, assumed: Assumed = NOTHING_ASSUMED, warn: Warn = unheeded) -> Box:
    """The game, with its atoms as the key: an ID's full table, or a save file's rays so far.

    >>> from_id("w8h8m5M5#999785320716678").atoms
    ((4, 7), (7, 1), (7, 5), (7, 7), (8, 1))
    """
    if start := re.search(r"(?m)^[ \t]*SAVEFILE:", text):
        rules_under(assumed, False)  # its results were seen under Tatham's rules
        if text[: start.start()].strip():
            warn(REMARK)
        return _saved("\n" * text.count("\n", 0, start.start()) + text[start.start() :], warn)
    match = re.fullmatch(r"([^:#]*)([:#])(.*)", _unlinked(_unwrapped(text)), re.DOTALL)
    if not match:
        raise InvalidInput(
            "this Tatham ID gives a size but no game; `:` and hex digits, or `#` and a seed, follow"
        )
    cols, rows, least, most = _parameters(match[1])
    if re.search(r"w\d+h\d+m\d+M\d+[:#%]", match[3]):
        raise InvalidInput("there are several Tatham IDs here; give each a line of its own")
    tail = _TAIL.fullmatch(match[3])
    game = tail[1] if tail else match[3]
    if tail and re.search(r"\w", match[3][len(game) :]):
        warn(REMARK)
    if match[2] == ":":
        atoms = _described(game.strip(), cols, rows, least, most)
    else:
        if not game:
            raise InvalidInput("this Tatham ID has no seed after its #")
        # Any text can be a seed, so where it ends is an assumption.
        if tail and not tail[2]:
            warn(f"only {quoted(game)} of {quoted(match[3])} was taken as the seed")
        elif not game.isalnum():
            warn(f"all of {quoted(game)} was taken as the seed")
        atoms = sorted(_seeded(game, cols, rows, least, most))
    rules = rules_under(assumed, None)
    return Box.from_atoms(rows, cols, atoms, atom_count=(least, most), rules=rules)


def to_id(box: Box, atoms: Layout) -> str:
    """The ID of the game that hides these atoms."""
    if box.rules.reflection_first:
        raise InvalidInput("a Tatham ID cannot carry the rule reflection_first")
    if min(box.rows, box.cols) < 2:
        raise InvalidInput("Tatham's Black Box needs at least 2 rows and 2 columns")
    if not 1 <= box.least_atoms < box.rows * box.cols:
        raise InvalidInput("Tatham's Black Box needs at least one atom and one empty cell")
    data = bytes([box.cols, box.rows, *(n - 1 for row, col in atoms for n in (col, row))])
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    first = _masked(first, second)
    second = _masked(second, first)
    return f"w{box.cols}h{box.rows}m{box.least_atoms}M{box.most_atoms}:{(first + second).hex()}"


def _saved(text: str, warn: Warn) -> Box:
    """Replay the moves. Those past the saved position were undone, and a restart clears all."""
    fields, moves = _save_records(text)
    if fields.get("GAME", "Black Box") != "Black Box":
        raise InvalidInput(f"this save file is of {quoted(fields['GAME'])}, not of Black Box")
    if fields.get("VERSION", "1") != "1":
        raise InvalidInput(f"this save file has version {quoted(fields['VERSION'])}, and 1 is read")
    for name in ("CPARAMS", "DESC", "NSTATES", "STATEPOS"):
        if name not in fields:
            raise InvalidInput(f"the save file has no {name} line; it may be cut off")
    states = whole_number(as_number(fields["NSTATES"]), "NSTATES", 1)
    position = whole_number(as_number(fields["STATEPOS"]), "STATEPOS", 1, states)
    if len(moves) != states - 1:
        raise InvalidInput(f"the save file has {len(moves)} of its {states - 1} moves")
    box = from_id(f"{fields['CPARAMS']}:{fields['DESC']}")
    ports = {f"F{number}": port for number, port in enumerate(clockwise(box.rows, box.cols))}
    fired: list[Port] = []
    guess: set[Cell] = set()
    shown = False
    for kind, move in moves[: position - 1]:
        if kind == "RESTART":
            fired, guess, shown = [], set(), False
        elif move in ports:
            fired.append(ports[move])
        elif cell := re.fullmatch(r"T(\d\d?),(\d\d?)", move):
            guess ^= {(int(cell[2]), int(cell[1]))}
        elif move == "R":
            guessed, real = Box.from_atoms(box.rows, box.cols, guess).table, box.table
            shown |= guessed != real and all(guessed[port] == real[port] for port in fired)
        elif not re.fullmatch(r"S|L[BCR][\d,]+", move):
            raise InvalidInput(f"the save file's move {quoted(move)} is none of this box")
    if shown:
        warn("a wrong guess made the game show a ray that the file does not name, so it is unfired")
    return box.with_ports(fired)


def _save_records(text: str) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """A save file's fields and its moves. Each line is NAME:length:value."""
    fields, moves = {}, []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t`~"):
            continue
        match = re.fullmatch(r"\s*([A-Z]+) *:(\d{1,9}):(.*?)\s*", line[:20_000])
        if not match or (match[1] != "SEED" and len(match[3]) != int(match[2])):
            cause = f"{quoted(line)} is damaged, or no part of a save file"
            raise InvalidInput(cause, f"line {number}")
        if match[1] in ("MOVE", "SOLVE", "RESTART"):
            moves.append((match[1], match[3]))
        elif match[1] in fields:
            raise InvalidInput("a second game starts here; give each a file", f"line {number}")
        else:
            fields[match[1]] = match[3]
    return fields, moves


def _unwrapped(text: str) -> str:
    return _LEAD_IN.sub("", text.strip(_WRAPPING))


def _unlinked(text: str) -> str:
    address, _, fragment = text.partition("#")
    if "/" in address or address.lower().endswith(".html"):
        page = re.search(r"(\w+)\.html?$", address.partition("?")[0][-100:])
        if page and page[1].lower() not in ("blackbox", "index"):
            raise InvalidInput(f"this link is to {quoted(page[1])}, not to Black Box")
        return unquote(fragment)
    return text if re.search("[:#]", text) else unquote(text)


def _parameters(text: str) -> tuple[int, int, int, int]:
    text = re.sub("^W(?=[0-9]+h)", "w", text)  # as a word processor starts a line
    pairs = re.findall(r"([whmM])([0-9]{1,9})", text)
    if "".join(map("".join, pairs)) != text or len(dict(pairs)) < len(pairs):
        raise InvalidInput(
            f"a Tatham ID opens with w, h, m and M, each once and in that case, as in w8h8m3M6, "
            f"not {quoted(text)}"
        )
    given = _DEFAULTS | {letter: int(number) for letter, number in pairs}
    cols = whole_number(given["w"], "the Tatham ID's width", 2, MAX_SIDE)
    rows = whole_number(given["h"], "the Tatham ID's height", 2, MAX_SIDE)
    least, most = given["m"], given["M"]
    if least > most:
        raise InvalidInput(f"the Tatham ID's atom count runs backwards, from {least} to {most}")
    if least >= rows * cols:
        raise InvalidInput(f"{least} atoms are too many for Tatham's {rows}x{cols} box")
    return cols, rows, least, most


def _described(digits: str, cols: int, rows: int, least: int, most: int) -> list[Cell]:
    if wrong := re.search(r"[^0-9a-fA-F]", digits):
        raise InvalidInput(f"the Tatham ID holds {quoted(wrong[0])}, which is no hex digit")
    if len(digits) % 4 or not least <= len(digits) // 4 - 1 <= most:
        wanted = f"{4 * least + 4}" + (f" to {4 * most + 4}, in fours" if most > least else "")
        raise InvalidInput(
            f"the Tatham ID has {len(digits)} hex digits, and its atom count needs {wanted}; "
            "it may be cut off"
        )
    data = bytes.fromhex(digits)
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    second = _masked(second, first)
    width, height, *places = _masked(first, second) + second
    if (width, height) != (cols, rows):
        raise InvalidInput(f"the Tatham ID is damaged: its digits are not those of w{cols}h{rows}")
    atoms = [(y + 1, x + 1) for x, y in zip(places[::2], places[1::2], strict=True)]
    for place, (row, col) in enumerate(atoms):
        if row > rows or col > cols or (row, col) in atoms[:place]:
            where = "outside the box" if row > rows or col > cols else "twice"
            raise InvalidInput(f"the Tatham ID is damaged: it has {cell_name((row, col))} {where}")
    return atoms


def _masked(half: bytes, other: bytes) -> bytes:
    mask = (byte for block in count() for byte in sha1(other + b"%d" % block).digest())
    return bytes(byte ^ cover for byte, cover in zip(half, mask, strict=False))


def _seeded(seed: str, cols: int, rows: int, least: int, most: int) -> set[Cell]:
    stream = _random_bytes(seed.encode(errors="replace"))

    def draw(below: int) -> int:
        bits = below.bit_length() + 3
        share = (1 << bits) // below
        while True:
            value = int.from_bytes(bytes(islice(stream, (bits + 7) // 8))) % (1 << bits)
            if value < below * share:
                return value // share

    if most > rows * cols:
        raise InvalidInput(f"{most} atoms do not fit in a {rows}x{cols} box")
    wanted = least + (draw(most - least + 1) if most > least else 0)
    atoms: set[Cell] = set()
    while len(atoms) < wanted:
        col = draw(cols) + 1
        atoms.add((draw(rows) + 1, col))
    return atoms


def _random_bytes(seed: bytes) -> Iterator[int]:
    first = sha1(seed).digest()
    second = sha1(first).digest()
    for counter in count(int.from_bytes(first, "little")):
        yield from sha1((counter % 2**160).to_bytes(20, "little") + second).digest()
