"""Who is in the class, read from a list or from an LMS's own sheet."""

from judge.classroom.roster.model import Person, Roster, Sheet
from judge.classroom.roster.reader import read_roster

__all__ = ["Person", "Roster", "Sheet", "read_roster"]
