format: 1
title: {en: Hide and Seek, ko: 숨바꼭질}
aliases: [1697]
source: BOJ 1697, after USACO US Open 2007

statement:
  en: |
    You and a friend are playing hide and seek along a straight road. You stand at position `N`.
    Your friend is hiding at position `K`, and stays there.

    In one move you can go from position `X` to any one of these:

    - `X - 1`, a step back;
    - `X + 1`, a step forward;
    - `2 × X`, a teleport.

    How few moves does it take to reach your friend?

    ## Input

    One line with two integers, `N` and `K` (0 ≤ N ≤ 100,000; 0 ≤ K ≤ 100,000).

    ## Output

    Print the fewest moves that take you from `N` to `K`.
  ko: |
    곧게 뻗은 길에서 친구와 숨바꼭질을 하고 있다. 나는 위치 `N`에 서 있고, 친구는 위치 `K`에
    숨어서 움직이지 않는다.

    위치 `X`에서는 한 번에 다음 중 한 곳으로 이동할 수 있다.

    - 한 칸 뒤인 `X - 1`
    - 한 칸 앞인 `X + 1`
    - 순간이동으로 닿는 `2 × X`

    친구가 있는 곳까지 가려면 최소 몇 번 이동해야 할까?

    ## 입력

    첫째 줄에 두 정수 `N`, `K`가 주어진다. (0 ≤ N ≤ 100,000, 0 ≤ K ≤ 100,000)

    ## 출력

    `N`에서 `K`까지 가는 데 필요한 최소 이동 횟수를 출력한다.

limits: {time: 2s, memory: 128MB, allowances: standard}

input:
  - N: 0..100000
    K: 0..100000

reference: solutions/bfs.py
solutions:
  - {path: solutions/halving.cpp, expect: AC}
  - {path: solutions/Table.java, expect: AC}
  - {path: solutions/array_too_short.cpp, expect: WA}
  - {path: solutions/doubles_greedily.py, expect: WA}
  - {path: solutions/doubles_only_below_50000.py, expect: WA}
  - {path: solutions/misses_same_spot.py, expect: WA}
  - {path: solutions/never_overshoots.py, expect: WA}
  - {path: solutions/never_steps_back.py, expect: WA}
  - {path: solutions/never_visits_zero.py, expect: WA}
  - {path: solutions/recursion_too_deep.py, expect: RE}
  - {path: solutions/slow_relaxation.cpp, expect: TLE}

samples:
  - {input: 5 17, output: 4}

tests:
  # No move is needed.
  - {name: same-spot, input: 5 5, output: 0}
  - {name: same-spot-at-zero, input: 0 0, output: 0}
  - {name: same-spot-at-end, input: 100000 100000, output: 0}

  # Near 0, where doubling gains little or nothing and a step back leaves the road.
  - {name: back-to-zero, input: 1 0, output: 1}
  - {name: back-through-one, input: 2 0, output: 2}
  - {name: zero-to-one, input: 0 1, output: 1}
  - {name: zero-to-two, input: 0 2, output: 2}
  - {name: zero-to-three, input: 0 3, output: 3}
  - {name: one-to-two, input: 1 2, output: 1}
  - {name: two-to-four, input: 2 4, output: 1}
  - {name: back-to-one, input: 5 1, output: 4}

  # Routes that a greedy rule or a left-to-right table misses.
  - {name: overshoot, input: 4 7, output: 2}
  - {name: back-then-double, input: 4 6, output: 2}
  - {name: walking-beats-doubling, input: 7 10, output: 3}
  - {name: no-halving, input: 10 4, output: 6}
  - {name: back-between-doublings, input: 3 43, output: 6}
  - {name: all-ones-in-binary, input: 0 65535, output: 18}

  # The far end as a start, a goal and a necessary step.
  - {name: back-from-end, input: 100000 99999, output: 1}
  - {name: step-to-end, input: 99999 100000, output: 1}
  - {name: step-towards-end, input: 99998 99999, output: 1}
  - {name: back-through-99999, input: 100000 99997, output: 3}
  - {name: double-to-end, input: 50000 100000, output: 1}
  - {name: back-then-double-to-end, input: 50001 100000, output: 2}
  - {name: turn-at-end, input: 50000 99999, output: 2}
  - {name: five-doublings-then-turn-at-end, input: 3125 99999, output: 6}
  - {name: turn-at-99998, input: 49999 99997, output: 2}

  # Searches that cover much of the road. In Python, index -1 is position 100000.
  - {name: most-moves-from-zero, input: 0 76459, output: 25}
  - {name: zero-to-end, input: 0 100000, output: 22}
  - {name: zero-to-99999, input: 0 99999, output: 23}
  - {name: one-to-end, input: 1 100000, output: 21}

  # Long routes, against caps on depth and narrow counters.
  - {name: longest-walk-back, input: 100000 0, output: 100000}
  - {name: longest-walk-forward, input: 75000 100000, output: 25000}
  - {name: long-retreat-then-double, input: 74999 100000, output: 25000}
  - {name: retreat-then-double-often, input: 1596 89498}

  - {generator: generators/far.py, args: [1000], count: 3}

  - boundaries: true
  - random: 3
