from itertools import islice, pairwise

import pytest


def shrink(description, data, fails):
    """The simplest failing input, and how many were tried."""

    def still_fails(candidate):
        tried.append(len(candidate))
        return fails([int(word) for word in candidate.split()])

    tried = []
    assert still_fails(data)
    while smaller := next(filter(still_fails, description.simpler(data)), None):
        data = smaller
    return data, len(tried)


def test_an_all_negative_array_ends_at_minus_one(described):
    description = described("[N: 1..200000, A: {count: N, range: -1e9..1e9}]")
    start = description.generate(1, shape="negative", largest=True)
    data, tries = shrink(description, start, lambda x: max(x[1:]) < 0)
    assert (start[:7], data) == (b"200000\n", b"1\n-1\n")
    assert tries < 20


@pytest.mark.parametrize(
    ("name", "start", "fails", "end"),
    [
        ("hide-and-seek", "7312 7312", lambda x: x[0] == x[1] > 0, "1 1"),
        ("hide-and-seek", "7312 7315", lambda x: x[1] - x[0] == 3, "0 3"),
        ("hide-and-seek", "91234 777", lambda x: x[0] > 50000, "50001 0"),
        ("prime-path", "2\n1033 8179\n1373 8017", lambda x: 8017 in x, "1\n1009 8017"),
        ("maximum-subarray", "5\n9 777 -4 777 3", lambda x: len(set(x[1:])) < x[0], "2\n0 0"),
        ("inversions", "2\n1\n1\n4\n1 4 2 3", lambda x: max(x[1:]) > 1, "1\n2\n1 2"),
        ("tree-diameter", "4\n1 2 9\n2 3 77\n3 4 5", lambda x: 77 in x, "2\n1 2 77"),
        ("range-sums", "3 2\n4\n5\n6\n1 1\n2 3", lambda x: x[-2] < x[-1], "2 1\n0\n0\n1 2"),
    ],
)
def test_shrinking_finds_the_simplest(classic, name, start, fails, end):
    data, tries = shrink(classic(name), start.encode(), fails)
    assert data.decode() == end + "\n"
    assert tries < 250


def test_an_invalid_input_has_nothing_simpler(classic):
    assert list(classic("hide-and-seek").simpler(b"-1 5\n")) == []


def test_neighbours_include_the_sorted_array_and_repeat_for_a_seed(classic):
    description = classic("maximum-subarray")
    start = description.generate(1, {"N": "40"}, shape="random")
    found = list(islice(description.neighbours(start, 1), 100))
    assert found == list(islice(description.neighbours(start, 1), 100))
    arrays = [list(map(int, data.split()[1:])) for data in found]
    assert any(len(x) == 40 and all(a < b for a, b in pairwise(x)) for x in arrays)
