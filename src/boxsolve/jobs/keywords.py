"""`Settings` from the keywords of a public function."""

from collections.abc import Mapping
from typing import TypedDict

from boxsolve.core.engine import Settings
from boxsolve.core.errors import not_one_of
from boxsolve.jobs.models import require_encoding


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keywords."""

    time_limit: float | None
    memory_limit: float | None
    limit: int | None
    count_plans: bool
    max_pulses: int
    encoding: str
    parameters: Mapping[str, object]
    seed: int | None
    log: bool


def settings_from(options: Options, *other_keywords: str) -> Settings:
    """Settings from keywords, of which a misspelt one is refused with the nearest right one."""
    for keyword in options.keys() - Options.__optional_keys__:
        raise not_one_of("keyword", keyword, [*Options.__annotations__, *other_keywords])
    settings = Settings(**options)
    require_encoding(settings.encoding)
    return settings
