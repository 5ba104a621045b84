format: 1
title: {en: Prime Path, ko: 소수 경로}
aliases: [1963]
source: BOJ 1963, after NWERC 2006, problem G

statement:
  en: |
    A safe has a four-digit code, and accepts only codes that are prime. You want to change the
    code from the prime `A` to the prime `B`.

    One step replaces a single digit of the code with any other digit. After every step the code
    must again be a four-digit prime, so it can never begin with 0. For example,
    1033 → 1733 → 3733 takes two steps.

    How few steps does it take?

    ## Input

    The first line has the number of cases, `T` (1 ≤ T ≤ 100). Each of the next `T` lines has two
    four-digit primes, `A` and `B`.

    ## Output

    For each case, print one line with the fewest steps that turn `A` into `B`, or `Impossible`
    if it cannot be done.
  ko: |
    네 자리 소수만 비밀번호로 쓸 수 있는 금고가 있다. 이 금고의 비밀번호를 소수 `A`에서 소수
    `B`로 바꾸려고 한다.

    한 단계에 한 자리만 다른 숫자로 바꿀 수 있고, 바꾼 뒤의 비밀번호도 항상 네 자리 소수여야
    한다. 따라서 맨 앞자리는 0이 될 수 없다. 예를 들어 1033 → 1733 → 3733은 두 단계이다.

    비밀번호를 바꾸려면 최소 몇 단계가 필요할까?

    ## 입력

    첫째 줄에 테스트 케이스의 수 `T`가 주어진다. (1 ≤ T ≤ 100) 이어지는 `T`개의 줄에 네 자리
    소수 `A`, `B`가 주어진다.

    ## 출력

    각 테스트 케이스마다 `A`를 `B`로 바꾸는 데 필요한 최소 단계 수를 한 줄에 출력한다. 바꿀 수
    없으면 `Impossible`을 출력한다.

limits: {time: 2s, memory: 256MB, allowances: standard}

input:
  - T: 1..100
  - repeat: T
    of:
      - A: {range: 1000..9999, where: prime(A)}
        B: {range: 1000..9999, where: prime(B)}

reference: solutions/bfs.py
solutions:
  - {path: solutions/bitsets.cpp, expect: AC}
  - {path: solutions/Digits.java, expect: AC}
  - {path: solutions/allows_leading_zero.py, expect: WA}
  - {path: solutions/gives_up_after_seven.py, expect: WA}
  - {path: solutions/keeps_seen_between_cases.py, expect: WA}
  - {path: solutions/misses_last_prime.py, expect: WA}
  - {path: solutions/never_writes_zero.py, expect: WA}
  - {path: solutions/sieve_stops_at_89.py, expect: WA}
  - {path: solutions/takes_squares_for_primes.py, expect: WA}
  - {path: solutions/table_too_short.py, expect: RE}
  - {path: solutions/slow_deepening.cpp, expect: TLE}

samples:
  - input: |
      3
      1033 8179
      1373 8017
      1033 1033
    output: |
      6
      7
      0

tests:
  - name: same-prime
    input: |
      1
      1009 1009
    output: |
      0

  # A leading zero would save a step.
  - name: leading-zero
    input: |
      1
      1009 2017
    output: |
      5

  # The smallest prime is 1009 and the largest is 9973.
  - name: extremes-as-ends
    input: |
      5
      1009 9973
      9973 1009
      9973 9973
      1019 1009
      9173 9973
    output: |
      5
      5
      0
      1
      1

  # The shortest paths must pass through 1009, 1013, 9967 and 9973, in that order.
  - name: extremes-on-the-way
    input: |
      4
      5009 1019
      7013 1033
      9067 4967
      9173 1973
    output: |
      2
      2
      2
      2

  # Nothing of one search may be left for the next.
  - name: repeated-cases
    input: |
      7
      1033 3733
      1033 3733
      3733 1033
      1033 1033
      1033 1733
      1733 1733
      1033 3739
    output: |
      2
      2
      2
      0
      1
      0
      3

  # The square of each prime from 37 to 97, in order, would be a shortcut.
  - name: prime-squares
    input: |
      14
      1367 1069
      7681 1181
      8849 1879
      9209 2207
      2909 2801
      3881 1481
      3727 3701
      4409 7489
      5641 5011
      5323 8329
      6841 6211
      6899 6089
      7321 7901
      4409 9109
    output: |
      3
      3
      3
      3
      3
      3
      3
      3
      3
      3
      3
      3
      3
      3

  # The only pairs that are eight steps apart, both ways round. None is further.
  - name: longest-paths
    input: |
      8
      2441 9199
      4391 6983
      4651 6983
      6983 8951
      9199 2441
      6983 4391
      6983 4651
      8951 6983
    output: |
      8
      8
      8
      8
      8
      8
      8
      8

  # In every place, each digit that a prime can have there is both written and replaced.
  - files: data/one-step.in

  # Every step from 1423 and 9433, which have 14 neighbours each. No prime has more.
  - files: data/most-neighbours.in

  # The ends differ in two digits, and every shortest path has a prime that differs in all four.
  - name: away-from-the-goal
    input: |
      3
      5987 6983
      6983 5987
      6983 3989

  # Between them, these pairs have:
  # - every prime but 6983 as a start or a goal, and as a step that no shortest path avoids
  #   (6983 is never such a step, and is an end in longest-paths);
  # - as a shortcut, every four-digit composite and every prime below 1000 that can be one alone.
  - files: data/coverage-*.in

  - {generator: generators/pairs.py, args: [10], count: 2}

  # A plain search takes up to 25 ms for a case. So there are no `boundaries`, which would repeat
  # 1009 9973 a hundred times, and this name gives seeds that draw few cases.
  - {name: drawn, random: 3}
