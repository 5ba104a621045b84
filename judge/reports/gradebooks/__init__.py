"""The marks as spreadsheets: our own, and the instructor's Canvas or Moodle sheet."""

from judge.reports.gradebooks.grades import write_gradebooks
from judge.reports.gradebooks.lms_sheet import FilledSheet, check_sheet, fill_sheet

__all__ = ["FilledSheet", "check_sheet", "fill_sheet", "write_gradebooks"]
