"""Writing measured tables into the pages under reports/.

Each stretch of a page between `<!-- NAME -->` and `<!-- /NAME -->` is written by code, and the rest
is left alone.
"""

import platform
import re
from pathlib import Path

import boxsolve

ROOT = Path(__file__).parents[1]
REPORTS = ROOT / "reports"


def table(header, rows, text_columns=1):
    """A Markdown table. The columns after the first `text_columns` hold numbers."""
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, rule, *rows))


def fill(page, name, text):
    """Replace one marked stretch of a page."""
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    pattern = re.compile(f"{re.escape(opening)}.*?{re.escape(closing)}", re.DOTALL)
    written, count = pattern.subn(
        lambda _: f"{opening}\n{text}\n{closing}", page.read_text("utf-8")
    )
    if count != 1:
        raise SystemExit(f"{page} should hold {opening} and {closing} once")
    page.write_text(written, "utf-8")


def machine():
    """The processor, the cores, the system and the Python."""
    found = boxsolve.hardware()
    python = f"Python {platform.python_version()}"
    return f"{found['processor']}, {found['cores']} cores, {platform.system()}, {python}"
