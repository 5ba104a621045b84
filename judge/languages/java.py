"""Java's rule that a file is named after its public class, and finding the class to start."""

import re
from typing import NamedTuple

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)'
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""",
    re.DOTALL,
)
_PACKAGE = re.compile(r"(?<![\w$.])package\s+([\w$.\s]+);")
_LANDMARK = re.compile(
    r"(?<![\w$.])(?:(?:class|interface|enum)\s+(?P<type>[\w$]+)"
    r"|record\s+(?P<record>[\w$]+)(?=\s*[(<])"
    r"|(?P<main>void\s+main\s*\(\s*(?:\)|(?:final\s+)?[\w.]*String\s*(?:\[|\.\.\.|[\w$]+\s*\[)))"
    r"|(?P<public>public\b))|[{};]"
)
_LONGEST_NAME = 200  # bytes; a longer one cannot be a file's


class Outline(NamedTuple):
    package: str
    public_class: str | None
    main_classes: list[str]  # binary names such as Outer$Inner, likeliest first


def outline(text: str) -> Outline:
    code = _NOT_CODE.sub(" ", text)
    package = _PACKAGE.search(code)
    public_class, mains = None, []
    blocks: list[str | None] = []  # the type that each open brace belongs to
    opening, is_public = None, False
    for match in _LANDMARK.finditer(code):
        if name := match["type"] or match["record"]:
            opening = name
            if is_public and not blocks and len(name.encode()) <= _LONGEST_NAME:
                public_class = public_class or name
        elif match["public"]:
            is_public = True
        elif match["main"]:
            if all(blocks):  # a main outside any class is the file's own implicit class
                mains.append(("$".join(filter(None, blocks)) or "Main", is_public))
        else:
            if match[0] == "{":
                blocks.append(opening)
            elif match[0] == "}" and blocks:
                blocks.pop()
            opening, is_public = None, False
    mains.sort(key=lambda it: (not it[1], it[0] != public_class, it[0] != "Main", "$" in it[0]))
    return Outline(
        "".join(package[1].split()) if package else "", public_class, [name for name, _ in mains]
    )
