"""From a class's download to one hand-in for each student and problem.

download.py lists the files, layouts/ says who sent each, students.py finds the senders on the
roster, unpacking.py and sources.py copy the work, and programs.py and choice.py pick what to grade.
"""

from judge.classroom.intake.taking import guess_problems, take_in

__all__ = ["guess_problems", "take_in"]
