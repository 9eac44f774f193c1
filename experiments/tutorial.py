"""`python -m experiments.tutorial` runs docs/tutorial.md, which is the tutorial's one source.

It writes what each block prints and draws into the page, and makes the notebook from the rest.
"""

import ast
import io
import json
import re
from contextlib import chdir, redirect_stdout
from tempfile import TemporaryDirectory

from experiments.pages import ROOT

PAGE = ROOT / "docs/tutorial.md"
NOTEBOOK = PAGE.with_suffix(".ipynb")

_BLOCK = re.compile(
    r"```python\n(.*?)\n```\n(?:\n```text\n(.*?)\n```\n)?(?:\n!\[[^\n]*\]\(images/tutorial-[^\n]*\n)?",
    re.DOTALL,
)


def parts(page):
    """The prose, the code and the printed output of each step. The last step is prose alone."""
    pieces = [*_BLOCK.split(page), None, None]
    return list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True))


def shown(code, names):
    """Run a block as a notebook would, and return what it prints and any picture."""
    *statements, last = ast.parse(code).body
    value, printed = None, io.StringIO()
    with redirect_stdout(printed):
        exec(compile(ast.Module(statements, []), PAGE.name, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(ast.unparse(last), names)
        else:
            exec(ast.unparse(last), names)
        picture = value._repr_svg_() if hasattr(value, "_repr_svg_") else None
        if value is not None and picture is None:
            print(value)
    return "\n".join(map(str.rstrip, printed.getvalue().splitlines())) or None, picture


def notebook(page):
    """The page as a notebook that has not been run."""
    cells = []
    for prose, code, _ in parts(page):
        cells.append({"cell_type": "markdown", "source": prose.strip().splitlines(True)})
        if code:
            source = code.splitlines(True)
            cells.append(
                {"cell_type": "code", "source": source, "outputs": [], "execution_count": None}
            )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [{**cell, "metadata": {}} for cell in cells],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }


def main():
    page, names, pictures = "", {}, 0
    with TemporaryDirectory() as scratch, chdir(scratch):
        for prose, code, _ in parts(PAGE.read_text("utf-8")):
            page += prose
            if not code:
                break
            printed, picture = shown(code, names)
            page += f"```python\n{code}\n```\n"
            if printed:
                page += f"\n```text\n{printed}\n```\n"
            if picture:
                pictures += 1
                path = f"images/tutorial-{pictures}.svg"
                (PAGE.parent / path).write_text(picture + "\n", "utf-8")
                page += f"\n![The {code.splitlines()[-1]}, as a notebook draws it]({path})\n"
    PAGE.write_text(page, "utf-8")
    NOTEBOOK.write_text(json.dumps(notebook(page), indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
