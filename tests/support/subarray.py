"""The maximum-subarray problem, with a right program and a wrong one."""

PROBLEM = """
input:
  - N: 1..200000
  - A: {count: N, range: -1e9..1e9}
reference: right.py
tests:
  - {input: "2\\n1 2"}  # by hand
"""
RIGHT = """
input()
best = run = -10**18
for x in map(int, input().split()):
    run = max(x, run + x)
    best = max(best, run)
print(best)
"""
ALLOWS_EMPTY = RIGHT.replace("-10**18", "0")
FILES = {"right.py": RIGHT}
