"""Verify, solve, grade and generate Black Box and Nucleus puzzles.

The names in `__all__` are the public API. Every submodule is internal and may change. Each name is
imported when first used, so that `import boxsolve` loads no solver.
"""

from importlib import import_module as _import_module

__version__ = "0.1.0"

_HOMES = {
    "api.census": "census",
    "api.drawing": "draw",
    "api.explaining": "explain hint",
    "api.exporting": "export",
    "api.generating": "generate hardest",
    "api.grading": "grade grade_table",
    "api.graphs": "graph",
    "api.models": "build_model",
    "api.reading": "load load_all loads",
    "api.simulating": "fire replay",
    "api.solving": "check solve solve_all verify verify_all",
    "api.times": "TimesReport compare_times",
    "api.writing": "dumps save",
    "analysis.report": "report",
    "analysis.results": "read_results",
    "blackbox.census": "BoxCensus",
    "blackbox.cp_model": "BoxModel",
    "blackbox.ports": "Port",
    "blackbox.puzzle": "Box",
    "blackbox.results": "BoxAnswer BoxCheck BoxResult",
    "blackbox.steps": "BoxStep",
    "core.census": "Census",
    "core.engine": "Settings engine_names register_engine",
    "core.errors": "BoxsolveError Disagreement InputWarning InvalidInput LimitReached",
    "core.explaining": "Explanation Hint Step",
    "core.grading": "Grading",
    "core.puzzle": "Puzzle",
    "core.results": "Check EngineRun Result",
    "core.verdict": "Verdict",
    "lab.runner": "run",
    "lab.tasks": "register_task",
    "nucleus.census": "ChamberCensus",
    "nucleus.cp_model": "ChamberModel",
    "nucleus.puzzle": "Chamber Particle Rules",
    "nucleus.results": "ChamberAnswer ChamberCheck ChamberResult",
    "nucleus.steps": "Move PulseStep",
    "play.page": "play_page",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'boxsolve' has no attribute {name!r}")
    value = globals()[name] = getattr(_import_module(f"boxsolve.{_HOME_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
