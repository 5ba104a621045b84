"""The keys and words of problem.yaml."""

from judge.model.verdict import Verdict

FORMAT = 1
MOST_TESTS = 10_000

PROBLEM = (
    *("format", "title", "aliases", "source", "statement", "limits", "languages", "checker"),
    *("interactor", "io"),
    *("input", "validator", "reference", "solutions", "samples", "tests", "scoring", "groups"),
)
FILE = ("file",)
PROGRAM = ("path", "language", "code")
SOLUTION = (*PROGRAM, "expect")
INTERACTOR = ("program", "protocol", "args", "max_score")
CHECKER = ("float", *INTERACTOR)
IO = ("input", "output")
GROUP = ("name", "points", "scoring", "tests")

# Each kind of entry in a list of tests, by the key that marks it.
TEST_KINDS = {
    "input": ("name", "input", "output"),
    "files": ("files",),
    "generator": ("name", "generator", "args", "count", "seed"),
    "random": ("name", "random", "seed"),
    "boundaries": ("boundaries",),
}
SAMPLE_KINDS = ("input", "files")

COMPARISONS = ("lines", "tokens", "exact", "unordered")
EXPECTED = (Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE, Verdict.CE)
