"""CPU time to generate and validate large inputs, beside plain Python that checks nothing."""

import random
import time
from collections.abc import Callable

from judge.files.yaml_document import parse_yaml
from judge.inputs import describe

CASES = {
    "array of 1,000,000": "[{N: 1..1e6}, {A: {count: N, range: -1e9..1e9}}]",
    "tree of 200,000": "[{N: 1..200000}, {tree: N}]",
    "200,000 rows": "[{N: 1..200000}, {repeat: N, of: [{L: 1..N, R: L..N}]}]",
}


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(name: str, text: str) -> None:
    node = parse_yaml(text, name)
    assert node
    description = describe(node, name)
    data = description.generate(1, shape="random", largest=True)
    assert description.validate(data) is None
    count = len(data.split())
    pairs = {
        "generate": (
            lambda: description.generate(1, shape="random", largest=True),
            lambda: " ".join([str(random.randint(1, 10**9)) for _ in range(count)]),
        ),
        "validate": (lambda: description.validate(data), lambda: list(map(int, data.split()))),
    }
    for job, (ours, plain) in pairs.items():
        took = seconds(ours)
        print(f"{name:20} {job}  {took:5.2f} s  {took / seconds(plain):5.1f} × plain Python")


if __name__ == "__main__":
    for case in CASES.items():
        measure(*case)
