"""Which of a problem's files may be read. Problems get downloaded, so no link is trusted."""

import os
from pathlib import Path


def is_ignored(name: str) -> bool:
    """Whether a file in a package is the litter of some tool."""
    return name.startswith((".", "-")) or name.endswith("~") or name in ("__pycache__", "__MACOSX")


def link_trouble(path: Path, root: Path) -> str:
    """Why a path under the resolved folder ``root`` may not be followed, if it may not."""
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        return "is a link that leads out of the problem's folder; copy the file there"
    if not os.path.islink(path):
        return ""
    if not os.path.exists(path):
        return "is a link to nothing; replace it with the file"
    above = (parent for parent in path.parents if parent.is_relative_to(root))
    if target.is_dir() and any(parent.resolve().is_relative_to(target) for parent in above):
        return "is a link to a folder that holds it; remove it"
    return ""
