"""Enough of LaTeX to read a statement in a terminal. What is not known stays as it was typed."""

import re

_ARGUMENT = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_VERBATIM = r"(?s)\\begin\{(?:verbatim|lstlisting)\}(.*?)\\end\{(?:verbatim|lstlisting)\}"
_MATH = r"(?s)(?<!\\)\$\$?(.+?)(?<!\\)\$\$?|\\[(\[](.+?)\\[)\]]"
_MACRO = rf"(?m)^[ \t]*\\(?:re)?newcommand\{{\\([A-Za-z]+)\}}{_ARGUMENT}"
_LONGEST_MACRO = 100
_SYMBOLS = {
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "neq": "≠",
    "lt": "<",
    "gt": ">",
    "cdot": "·",
    "times": "×",
    "pm": "±",
    "infty": "∞",
    "sum": "Σ",
    "pi": "π",
    "in": "∈",
    "to": "→",
    "rightarrow": "→",
    "lfloor": "⌊",
    "rfloor": "⌋",
    "lceil": "⌈",
    "rceil": "⌉",
    "sqrt": "√",
    "oplus": "⊕",
    "approx": "≈",
    "equiv": "≡",
    "cup": "\N{UNION}",
    "cap": "∩",
    "wedge": "∧",
    "vee": "\N{LOGICAL OR}",
    "bmod": "mod",
    "quad": " ",
    "left": "",
    "right": "",
    **dict.fromkeys(("dots", "ldots", "cdots", "textellipsis"), "…"),
    **{name: name for name in ("min", "max", "log", "gcd", "sin", "cos")},
}
_RULES = (
    (rf"\\(?:problemname|label|vspace\*?|hspace\*?)(?:{_ARGUMENT})?", ""),
    (rf"\\illustration{_ARGUMENT * 3}|\\includegraphics(?:\[[^]]*\])?{_ARGUMENT}", "(picture)"),
    (rf"\\section\*?{_ARGUMENT}", r"\n\n## \1\n\n"),
    (rf"\\subsection\*?{_ARGUMENT}", r"\n\n### \1\n\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", r"\n\n## \1\n\n"),
    (rf"\\textbf{_ARGUMENT}", r"**\1**"),
    (rf"\\(?:emph|textit){_ARGUMENT}|\{{\\(?:em|it)\s+([^{{}}]*)\}}", r"*\1\2*"),
    (rf"\\href{_ARGUMENT * 2}", r"\2 (\1)"),
    (rf"\\footnote{_ARGUMENT}", r" (\1)"),
    (rf"\\pmod{_ARGUMENT}", r"(mod \1)"),
    (r"\\not ?=", "≠"),
    (r"\\verb([^\w\s])(.*?)\1", r"`\2`"),
    (r"``|''", '"'),
    (rf"\\texttt{_ARGUMENT}|\{{\\tt +([^{{}}]*)\}}", r"`\1\2`"),
    (rf"\\(?:text|textrm|textsc|mathrm|mathit|underline|caption|url){_ARGUMENT}", r"\1"),
    (rf"\\[dt]?frac{_ARGUMENT * 2}", r"(\1)/(\2)"),
    (rf"\\begin\{{\w+\*?\}}(?:\[[^]]*\])?(?:{_ARGUMENT})*|\\end\{{\w+\*?\}}", "\n\n"),
    (r"\s*\\item\b\s*", "\n- "),
    (r"\\(?:noindent|centering|hline|nextsample|remainingsamples|(?:big|med|small)skip)\b", ""),
    (r"\\\\\s*", "  \n"),
    (r"(?<!\\)~|\\[ ,;]", " "),
    (r"---?", "—"),
)


def problem_name(latex: str) -> str:
    found = re.search(r"%%\s*plainproblemname:(.*)", latex) or re.search(
        rf"\\problemname{_ARGUMENT}", latex
    )
    return found[1].strip() if found else ""


def markdown_of(latex: str) -> str:
    parts = re.split(_VERBATIM, _with_macros_filled(latex))
    return "".join(
        f"\n```\n{part.strip(chr(10))}\n```\n" if index % 2 else _prose(part)
        for index, part in enumerate(parts)
    ).strip()


def _with_macros_filled(latex: str) -> str:
    """Statements name their bounds, as in \\newcommand{\\maxn}{1000}. One pass, so none loops."""
    macros = {name: body for name, body in re.findall(_MACRO, latex) if len(body) <= _LONGEST_MACRO}
    latex = re.sub(_MACRO, lambda match: "" if match[1] in macros else match[0], latex)
    return re.sub(r"\\([A-Za-z]+)(?:\{\})?", lambda match: macros.get(match[1], match[0]), latex)


def _prose(text: str) -> str:
    text = re.sub(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*|^[ \t]+", "", text)
    text = re.sub(r"\\\\\[[^]]*\]", r"\\\\", text)
    text = re.sub(_MATH, lambda match: _formula(match[1] or match[2]), text)
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _SYMBOLS.get(match[1], match[0]), text)
    return re.sub(r"\n{3,}", "\n\n", text)


def _formula(text: str) -> str:
    text = re.sub(r"([_^])\{(\w+)\}", r"\1\2", text)
    return re.sub(r"(?<!\\)([*<])", r"\\\1", re.sub(r"([_^])\{([^{}]*)\}", r"\1(\2)", text))
