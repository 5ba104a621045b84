"""How long work tells its caller where it has got to."""

from collections.abc import Callable

from judge.model.text import Text

# What is being done, how many steps are done, and how many there are (0 if that is unknown).
Progress = Callable[[Text, int, int], None]


def ignore_progress(activity: Text, done: int, total: int) -> None:
    pass
