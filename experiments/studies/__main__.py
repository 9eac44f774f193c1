"""Run or resume the studies, and rewrite the figures and tables of their pages under reports/."""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import boxsolve
from boxsolve.plots import styled
from experiments import pages
from experiments.studies.catalogue import STUDIES, Spec
from experiments.studies.page import Page, provenance


def trials_of(spec: Spec, runs: Path, *, tiny: bool, again: bool, jobs: int | None):
    """Run the trials that a spec's folder lacks, and return them all."""
    folder = runs / spec.name
    if again and folder.exists():
        shutil.rmtree(folder)
    command = ["run", str(spec.path), "--out", str(folder), "--retry-errors", "--strict"]
    command += shlex.split(spec.tiny) if tiny else []
    command += ["--jobs", str(jobs)] if jobs else []
    if status := subprocess.run([sys.executable, "-m", "boxsolve", *command]).returncode:
        print(f"{spec.name} failed, so its page is unchanged", file=sys.stderr)
        sys.exit(status)
    trials = boxsolve.read_results(folder)
    if len(trials) != trials.attrs["planned"]:
        sys.exit(f"{folder} holds trials that its spec no longer has; use --again {spec.name}")
    # Leaving out the slow boards would bias every share.
    if not spec.may_time_out and (trials["status"] != "ok").any():
        sys.exit(f"some trials in {folder} timed out; `boxsolve run --retry` repeats them")
    return trials


def publish(study, trials, reports):
    """Write a study's page, its figures and its line in the index."""
    page = Page(reports, study)
    with styled():
        finding = import_module(f"experiments.{study}.page").write(page, *trials)
    page.fill("runs", provenance(STUDIES[study], trials))
    page.announce(finding)
    print(f"wrote {page.path}", flush=True)


def main(arguments=None):
    """Carry out the studies asked for."""
    specs = [spec.name for study in STUDIES.values() for spec in study]
    parser = argparse.ArgumentParser(prog="python -m experiments.studies", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--tiny", action="store_true", help="a few boards, in a temporary folder")
    parser.add_argument("--out", type=Path, help="write runs/ and a copy of reports/ here instead")
    parser.add_argument("--jobs", type=int, help="processes; by default one a core")
    parser.add_argument(
        "--again",
        action="append",
        default=[],
        choices=[*specs, "all"],
        metavar="RUN",
        help=f"discard a stored run first: all, {', '.join(specs)}; may be repeated",
    )
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(STUDIES):
        parser.error(f"no such study: {', '.join(sorted(unknown))}")
    root = options.out or (Path(tempfile.mkdtemp()) if options.tiny else pages.ROOT)
    reports = root / "reports"
    if root.resolve() != pages.ROOT.resolve():
        if not reports.exists():
            shutil.copytree(pages.REPORTS, reports)
    elif options.tiny:
        parser.error("a tiny run may not replace the published pages")
    for study in options.names or STUDIES:
        trials = [
            trials_of(
                spec,
                root / "runs",
                tiny=options.tiny,
                again=not {spec.name, "all"}.isdisjoint(options.again),
                jobs=options.jobs,
            )
            for spec in STUDIES[study]
        ]
        publish(study, trials, reports)


if __name__ == "__main__":
    main()
