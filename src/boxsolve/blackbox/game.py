"""Black Box's table of contents: which module does each job."""

from __future__ import annotations

from functools import cached_property

from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.shapes import SHAPES
from boxsolve.core import game


class BlackBox(game.Game):
    name = "blackbox"
    title = "Black Box"
    shapes = SHAPES
    engines = ENGINES
    encodings = ENCODINGS

    @cached_property
    def json_form(self) -> game.JsonForm:
        from boxsolve.blackbox.formats import json_form

        return json_form

    @cached_property
    def text_form(self) -> game.TextForm:
        from boxsolve.blackbox.formats import text

        return text

    @cached_property
    def ids(self) -> game.IdForm:
        from boxsolve.blackbox.formats import tatham

        return tatham

    @cached_property
    def solving_loop(self) -> game.SolvingLoop:
        from boxsolve.blackbox.engines import constraints

        return constraints

    @cached_property
    def grader(self) -> game.Grader:
        from boxsolve.blackbox.grade import difficulty

        return difficulty

    @cached_property
    def explainer(self) -> game.Explainer:
        from boxsolve.blackbox.explain import walkthrough

        return walkthrough

    @cached_property
    def trials(self) -> game.Trials:
        from boxsolve.blackbox import trials

        return trials


GAME = BlackBox()
