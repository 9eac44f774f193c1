"""`verify`'s certificates: a formula, and a checkable proof that it has no solution."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from boxsolve.blackbox.formats import exports as boxes
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.cells import cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.exporting import Conversion, File, write_files
from boxsolve.core.files import Destination, in_its_folder
from boxsolve.core.judging import disputed
from boxsolve.core.results import Result
from boxsolve.nucleus.formats import exports as chambers
from boxsolve.nucleus.formats.certificate import certificate, shorter_plans
from boxsolve.nucleus.results import ChamberResult
from boxsolve.solvers.formula_files import Question, dimacs
from boxsolve.solvers.sat import Sat

# Up to these the solver refutes the bare rules, with nothing worked out for it.
_MOST_CELLS, _MOST_ATOMS = 144, 12
_LONGEST_SHORT_PAR = 8
_MOST_LABELS = 50_000
_LONGEST_NAME = 60


def certify(result: Result, settings: Settings) -> list[File]:
    """The files of a result's certificate, made in the time that its verdict left.

    There are none if it needs none, or if time runs out, which a note then says.
    """
    if not result.needs_refutation:
        return []
    seconds = settings.after(result.seconds).time_limit
    job = Conversion(Settings(time_limit=seconds, memory_limit=settings.memory_limit))
    allowance = job.allowance
    try:
        question, answer = _question(result, job)
        with Sat(proving=True) as solver:
            solver.load(question.formula, allowance)
            if solver.solve(allowance):
                raise Disagreement("the certificate's formula has a solution that was ruled out")
            # CaDiCaL logs no step for a formula that already has the empty clause.
            proof = "0\n" if question.formula.refuted else solver.proof()
        formula, *beside = dimacs(result.puzzle, question, allowance)
    except LimitReached as limit:
        result.notes += (f"no certificate was written: {limit}",)
        return []
    except Disagreement as bug:
        disputed(result, bug).independent = False
        return []
    result.notes += tuple(job.warnings)
    files = [formula, File(proof, _proof_beside, ours=r"[-d\d ]*0\n"), *beside]
    if answer is not None:
        files.append(File(answer + "\n", _answer_beside, ours=r"[A-Lrc\d ]*\n\Z"))
    return files


def _question(result: Result, job: Conversion) -> tuple[Question, str | None]:
    """The formula that has no solution if the verdict is right, and the answer left out of it.

    What an encoding works out beforehand is not in the proof, so this asks the barest formula that
    a solver can be expected to refute.
    """
    bare = replace(job, settings=replace(job.settings, encoding="textbook"))
    if isinstance(result, BoxResult):
        layout = result.solutions[0] if result.solutions else None
        job.rival = bare.rival = layout is not None
        box = replace(result.puzzle, atoms=layout)
        small = box.rows * box.cols <= _MOST_CELLS and box.most_atoms <= _MOST_ATOMS
        if small or (question := boxes.question(box, job)).formula.refuted:
            question = boxes.question(box, bare)
        else:
            job.warn("the box is large, so the formula trusts the cells that lean settles first")
        return question, None if layout is None else cell_names(layout)
    chamber, plan = cast(ChamberResult, result).puzzle, cast(ChamberResult, result).plan
    if plan is None:
        return certificate(chamber, None, job), None
    if len(plan) <= _LONGEST_SHORT_PAR:
        bare.horizon = len(plan) - 1
        return chambers.question(chamber, bare), plan
    with suppress(LimitReached):
        return certificate(chamber, plan, job, most_labels=_MOST_LABELS), plan
    return shorter_plans(chamber, plan, job), plan


def write_certificate(result: Result, files: list[File], folder: Destination) -> None:
    """Write the files under the puzzle's name. Another puzzle's are never replaced."""
    puzzle = result.puzzle
    name = re.sub(r"[^\w-]+", "-", puzzle.name or "")[:_LONGEST_NAME].strip("-") or puzzle.id
    path = in_its_folder(Path(folder, f"{name}.cnf"))
    if path.is_file():
        with path.open("rb") as file:
            if puzzle.id.encode() not in file.readline(1000):
                path = path.with_stem(f"{name}-{puzzle.id}")
    write_files(files, path, named=False)
    result.certificate = str(path)


def _proof_beside(formula: Path) -> Path:
    return formula.with_suffix(".drat")


def _answer_beside(formula: Path) -> Path:
    return formula.with_suffix(".answer")
