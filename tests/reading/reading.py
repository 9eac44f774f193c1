"""Reading a text as a command does: every puzzle, warning and refusal."""

import io

from boxsolve import InvalidInput
from boxsolve.jobs.load import records_of


def read_all(text):
    puzzles, warnings, faults = [], [], []
    for record in records_of("text", io.StringIO(text)):
        try:
            puzzle, notes = record.read()
        except InvalidInput as error:
            faults.append(str(error))
        else:
            puzzles.append(puzzle)
            warnings += notes
    return puzzles, warnings, faults
