"""What became of a problem's mutants, for the terminal and as JSON."""

from collections import Counter
from collections.abc import Sequence

from judge.authoring.mutation import Fate, Mutant
from judge.model.text import Locale, Text, printable, printable_bytes
from judge.model.verdict import Verdict
from judge.reports.json_report import Json
from judge.reports.layout import bold, coloured, dim, indented
from judge.reports.terminal import failure_lines

_FATES: dict[Fate, Text] = {
    "killed": Text("killed by the tests", "테스트가 걸러 냄"),
    "exposed": Text("exposed by search", "탐색으로 반례 발견"),
    "no_difference": Text("no difference found", "차이를 찾지 못함"),
    "not_searched": Text("not searched", "탐색하지 않음"),
}


def mutant_lines(mutants: Sequence[Mutant], locale: Locale, verbose: bool) -> list[str]:
    counts = Counter(mutant.fate for mutant in mutants)
    figures = ", ".join(
        Text(f"{counts[fate]} {words.en}", f"{words.ko} {counts[fate]}개").pick(locale)
        for fate, words in _FATES.items()
        if counts[fate] or fate != "not_searched"
    )
    heading = Text("Mutants", "변이 프로그램").pick(locale)
    lines = [f"{bold(heading)}: {figures}"]
    # The exposed ones matter most, so they come last, where the eye lands.
    for mutant in sorted(mutants, key=lambda it: (it.fate == "exposed", it.fate != "killed")):
        if verbose or mutant.fate != "killed":
            lines += indented(_one_mutant(mutant, locale))
    return lines


def _one_mutant(mutant: Mutant, locale: Locale) -> list[str]:
    fate, body = _FATES[mutant.fate], [dim(f"- {mutant.before}"), f"+ {mutant.after}"]
    if mutant.killer:
        fate += Text(f" ({mutant.killer.verdict}, {mutant.killer.name})")
    elif mutant.fate == "no_difference":
        fate += Text(f" in {mutant.tried} inputs", f" (입력 {mutant.tried}개)")
    elif name := printable(mutant.saved_as or ""):
        fate += Text(f", saved as {name}", f", {name} 테스트로 저장")
    place, found = f"{mutant.file}:{mutant.line}", mutant.counterexample
    if not found:
        return [f"{place}  {dim(fate.pick(locale))}", *indented(body)]
    summary = f"{coloured(found.verdict)}: {found.message.pick(locale)}".splitlines()[0]
    body += [summary, *failure_lines(found.result, locale)[1:]]
    return ["", f"{bold(place)}  {coloured(Verdict.WA, fate.pick(locale))}", *indented(body)]


def mutation_json(mutants: Sequence[Mutant]) -> Json:
    counts = Counter(mutant.fate for mutant in mutants)
    return {**{fate: counts[fate] for fate in _FATES}, "mutants": [*map(_mutant_json, mutants)]}


def _mutant_json(mutant: Mutant) -> Json:
    killer, found = mutant.killer, mutant.counterexample
    return {
        "file": mutant.file,
        "line": mutant.line,
        "before": mutant.before,
        "after": mutant.after,
        "fate": mutant.fate,
        "killed_by": {"test": killer.name, "verdict": killer.verdict} if killer else None,
        "tried": mutant.tried,
        "counterexample": found
        and {
            "input": printable_bytes(found.input),
            "expected": printable_bytes(found.expected),
            "output": printable_bytes(found.output),
            "verdict": found.verdict,
        },
        "saved_as": mutant.saved_as,
    }
