"""What DOMjudge keeps beside a problem's tests: domjudge-problem.ini and .timelimit."""

import re
from typing import NamedTuple

from judge.formats.kattis.package import Package
from judge.model.limits import parse_duration

INI = "domjudge-problem.ini"

_SETTING = r"""(?m)^[^\S\n]*([\w-]+)[^\S\n]*=[^\S\n]*(?:"([^"]*)"|'([^']*)'|([^;\n]*))"""
_USUAL_PROGRAMS = {"special_compare": "compare", "special_run": "run"}


class Extras(NamedTuple):
    name: str
    time_limit: float | None


def read_extras(package: Package, has_validator: bool) -> Extras:
    found = re.findall(_SETTING, package.text(package.root / INI))
    settings = {key.lower(): value for key, *forms in found if (value := "".join(forms).strip())}
    for key, usual in _USUAL_PROGRAMS.items():
        if not has_validator and settings.get(key, usual) != usual:
            package.refuse(
                package.root / INI,
                f"{key} names '{settings[key]}', a program on a DOMjudge server; "
                "remove the line, and say in a problem.yaml how outputs are checked",
            )
    return Extras(settings.get("name", ""), _time_limit(package, settings.get("timelimit")))


def _time_limit(package: Package, in_ini: str | None) -> float | None:
    file = package.root / (INI if in_ini else ".timelimit")
    written = [in_ini] if in_ini else package.text(file).split()
    try:
        return parse_duration(written[0]) if written else None
    except ValueError as error:
        package.refuse(file, str(error))
        return None
