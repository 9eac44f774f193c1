"""Nucleus's table of contents: which module does each job."""

from __future__ import annotations

from functools import cached_property

from boxsolve.core import game
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.shapes import SHAPES


class Nucleus(game.Game):
    name = "nucleus"
    title = "Nucleus"
    shapes = SHAPES
    engines = ENGINES
    encodings = ENCODINGS

    @cached_property
    def json_form(self) -> game.JsonForm:
        from boxsolve.nucleus.formats import json_form

        return json_form

    @cached_property
    def text_form(self) -> game.TextForm:
        from boxsolve.nucleus.formats import text

        return text

    @cached_property
    def solving_loop(self) -> game.SolvingLoop:
        from boxsolve.nucleus.engines import constraints

        return constraints

    @cached_property
    def grader(self) -> game.Grader:
        from boxsolve.nucleus.grade import difficulty

        return difficulty

    @cached_property
    def explainer(self) -> game.Explainer:
        from boxsolve.nucleus.explain import walkthrough

        return walkthrough

    @cached_property
    def trials(self) -> game.Trials:
        from boxsolve.nucleus import trials

        return trials

    @cached_property
    def variations(self) -> game.Variations:
        from boxsolve.nucleus import trials

        return trials


GAME = Nucleus()
