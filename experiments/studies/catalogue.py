"""The studies, and the specs that each one runs."""

from typing import NamedTuple

from experiments import pages


class Spec(NamedTuple):
    """A spec in a study's folder."""

    study: str
    stem: str
    tiny: str
    """The flags of `run` that cut it down for a test."""
    may_time_out: bool = False

    @property
    def path(self):
        """Its file."""
        return pages.ROOT / "experiments" / self.study / f"{self.stem}.toml"

    @property
    def name(self):
        """The name of its folder under runs/."""
        return self.study if self.stem == "spec" else f"{self.study}-{self.stem}"


_SPECS = [
    Spec("uniqueness", "spec", "--count 4"),
    Spec("tips", "spec", "--count 20"),
    Spec("rays", "spec", "--count 2"),
    Spec("engines", "crosscheck", "--count 3", may_time_out=True),
    Spec("engines", "damaged", "--count 5"),
    Spec("engines", "encodings", "--count 1"),
    Spec("engines", "timing", "--count 1 --time-limit 0.2", may_time_out=True),
    Spec("encodings", "spec", "--count 1 --time-limit 0.2", may_time_out=True),
    Spec("transition", "spec", "--count 2"),
    Spec("par", "spec", "--count 200"),
    Spec("par", "budgets", "--count 20"),
    Spec("rules", "spec", "--count 20"),
    Spec("rules", "supply", "--count 100"),
    Spec("difficulty", "boxes", "--count 12"),
    Spec("difficulty", "chambers", "--count 12"),
]

STUDIES = {
    study: [spec for spec in _SPECS if spec.study == study]
    for study in dict.fromkeys(spec.study for spec in _SPECS)
}
"""In the order in which a study's `page.write` is given their trials."""
