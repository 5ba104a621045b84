"""A package's limits."""

from judge.files.yaml_fields import Field
from judge.formats.kattis.package import Package, given
from judge.model.limits import KB, LARGEST_SIZE, LONGEST_TIME, MB, Limits, parse_duration
from judge.model.package import TimeRule

_USED = (
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "memory", "output"),
    *("code", "validation_time", "validation_memory", "validation_output", "validation_passes"),
)
_HARMLESS = ("time_safety_margin", "compilation_time", "compilation_memory")


def read_limits(
    package: Package, field: Field, beside: float | None, fallback: float
) -> tuple[Limits, TimeRule | None]:
    """``beside`` is a time limit from another file, since the legacy format cannot state one.

    With a rule, the time is only what to fall back on if no solution can be run.
    """
    package.check_keys(field, _USED, _HARMLESS)
    stated = given(field["time_limit"]).parsed(parse_duration, None) or beside
    limits = Limits(stated or fallback, _size(field["memory"], 2048), _size(field["output"], 8))
    multipliers = field["time_multipliers"].mapping(("ac_to_time_limit", "time_limit_to_tle"))
    multiplier = given(multipliers["ac_to_time_limit"], field["time_multiplier"])
    rule = TimeRule(
        multiplier.number(5 if package.legacy else 2, low=1, high=1000),
        given(field["time_resolution"]).number(1, low=0.001, high=LONGEST_TIME),
    )
    return limits, None if stated else rule


def validator_needs(field: Field) -> Limits:
    return Limits(
        given(field["validation_time"]).number(60, low=0, high=LONGEST_TIME),
        _size(field["validation_memory"], 2048),
        _size(field["validation_output"], 8),
    )


def largest_source(field: Field) -> int | None:
    return int(given(field["code"]).number(0, low=1) * KB) or None


def _size(field: Field, megabytes: int) -> int:
    return int(given(field).number(megabytes, low=0.001, high=LARGEST_SIZE // MB) * MB)
