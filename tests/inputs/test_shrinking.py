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


@pytest.mark.parametrize(
    "text",
    ["[N: 1..2e5, A: {count: N, range: -1e9..1e9}]", "[N: 1..2e5, {repeat: N, of: [A: 0..1e9]}]"],
)
def test_an_overflow_among_many_small_values_ends_with_three_large_ones(described, text):
    description = described(text)
    start = description.generate(1, {"N": "500", "A": "4e6..6e6"}, shape="random")
    data, _ = shrink(description, start, lambda x: sum(x[1:]) >= 2**31)
    count, *items = map(int, data.split())
    assert (count, sum(items)) == (3, 2**31)


def test_paths_are_shortened_in_a_graph_that_need_not_be_connected(described):
    def has_two_routes_from_one(x):
        edges, reached = list(zip(x[2::2], x[3::2], strict=True)), [1]
        for node in reached:
            if reached.count(node) > 1:
                return all(end != 1 for _, end in edges)
            reached += [end for start, end in edges if start == node]
        return False

    description = described("[{N: 1..9, M: 0..9}, {graph: N, edges: M, directed: true}]")
    start = b"6 6\n3 2\n4 5\n6 5\n3 6\n1 3\n2 4\n"
    assert shrink(description, start, has_two_routes_from_one)[0].startswith(b"3 3\n")


def test_matching_strings_change_their_letters_together(described):
    description = described("[S: {length: 1..9, alphabet: A-Z}, T: {length: 1..9, alphabet: A-Z}]")
    assert b"AAA\nAA\n" in description.simpler(b"DDD\nDD\n")


def test_an_invalid_input_has_nothing_simpler(classic):
    assert list(classic("hide-and-seek").simpler(b"-1 5\n")) == []


def test_neighbours_include_the_sorted_array_and_repeat_for_a_seed(classic):
    description = classic("maximum-subarray")
    start = description.generate(1, {"N": "40"}, shape="random")
    found = list(islice(description.neighbours(start, 1), 100))
    assert found == list(islice(description.neighbours(start, 1), 100))
    arrays = [list(map(int, data.split()[1:])) for data in found]
    assert any(len(x) == 40 and all(a < b for a, b in pairwise(x)) for x in arrays)
