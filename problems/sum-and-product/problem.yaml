format: 1
title: {en: Sum and Product, ko: 수}
aliases: [22943]
source: BOJ 22943

statement:
  en: |
    You have ten cards, one for each digit from 0 to 9. Lay `K` of them in a row to make a
    `K`-digit number. No digit can appear twice, and the number must not begin with 0.

    Count the numbers you can make that meet both conditions:

    1. The number is the sum of two **different** primes.
    2. Divide the number by `M` again and again, for as long as `M` divides it exactly (which may
       be never). What is left is the product of two primes, which **may be equal**.

    For example, with `K` = 2 and `M` = 3, the number 12 counts: it is 5 + 7, and dividing it by 3
    leaves 4, which is 2 × 2.

    ## Input

    One line with two integers, `K` and `M` (1 ≤ K ≤ 5; 2 ≤ M ≤ 1,000,000,000).

    ## Output

    Print how many numbers meet both conditions.
  ko: |
    0부터 9까지의 숫자가 하나씩 적힌 카드 열 장이 있다. 이 중 `K`장을 한 줄로 놓아 `K`자리 수를
    만든다. 같은 숫자는 두 번 쓸 수 없고, 맨 앞에는 0이 올 수 없다.

    이렇게 만들 수 있는 수 가운데 다음 두 조건을 모두 만족하는 수의 개수를 구하시오.

    1. **서로 다른** 두 소수의 합으로 나타낼 수 있다.
    2. `M`으로 나누어떨어지는 동안 계속 `M`으로 나누었을 때, 남은 수가 두 소수의 곱이다. 이때 두
       소수는 **같아도 된다**. 처음부터 나누어떨어지지 않으면 나누지 않는다.

    예를 들어 `K` = 2, `M` = 3일 때 12는 두 조건을 모두 만족한다. 12 = 5 + 7이고, 12를 3으로 나누고
    남은 4는 2 × 2이기 때문이다.

    ## 입력

    첫째 줄에 두 정수 `K`, `M`이 주어진다. (1 ≤ K ≤ 5, 2 ≤ M ≤ 1,000,000,000)

    ## 출력

    두 조건을 모두 만족하는 수의 개수를 출력한다.

limits: {time: 2s, memory: 1024MB, allowances: standard}

input:
  - K: 1..5
    M: 2..1000000000

reference: solutions/sieve.py
solutions:
  - {path: solutions/all_pairs.cpp, expect: AC}
  - {path: solutions/Goldbach.java, expect: AC}
  - {path: solutions/allows_equal_terms.py, expect: WA}
  - {path: solutions/divides_before_the_sum.py, expect: WA}
  - {path: solutions/divides_once.py, expect: WA}
  - {path: solutions/excludes_squares.py, expect: WA}
  - {path: solutions/keeps_m_itself.py, expect: WA}
  - {path: solutions/skips_first_number.py, expect: WA}
  - {path: solutions/takes_one_for_a_prime.py, expect: WA}
  - {path: solutions/SquareOverflows.java, expect: RE}
  - {path: solutions/slow_pairs_for_each_number.cpp, expect: TLE}

samples:
  - {input: 1 11, output: 1}

tests:
  # Every K with two primes, a square, a composite, and an M too large to divide anything.
  - {name: k1-m2, input: 1 2, output: 1}
  - {name: k2-m2, input: 2 2, output: 19}
  - {name: k3-m2, input: 3 2, output: 182}
  - {name: k4-m2, input: 4 2, output: 1100}
  - {name: k5-m2, input: 5 2, output: 6009}

  - {name: k1-m3, input: 1 3, output: 0}
  - {name: k2-m3, input: 2 3, output: 23}
  - {name: k3-m3, input: 3 3, output: 141}
  - {name: k4-m3, input: 4 3, output: 697}
  - {name: k5-m3, input: 5 3, output: 3293}

  - {name: k1-m4, input: 1 4, output: 1}
  - {name: k2-m4, input: 2 4, output: 27}
  - {name: k3-m4, input: 3 4, output: 171}
  - {name: k4-m4, input: 4 4, output: 884}
  - {name: k5-m4, input: 5 4, output: 4485}

  - {name: k1-m6, input: 1 6, output: 1}
  - {name: k2-m6, input: 2 6, output: 25}
  - {name: k3-m6, input: 3 6, output: 145}
  - {name: k4-m6, input: 4 6, output: 712}
  - {name: k5-m6, input: 5 6, output: 3577}

  - {name: k1-m-largest, input: 1 1000000000, output: 1}
  - {name: k2-m-largest, input: 2 1000000000, output: 20}
  - {name: k3-m-largest, input: 3 1000000000, output: 100}
  - {name: k4-m-largest, input: 4 1000000000, output: 445}
  - {name: k5-m-largest, input: 5 1000000000, output: 2168}

  # M is itself a number that would count, but dividing leaves 1.
  - {name: m-is-the-only-candidate, input: 1 9, output: 0}
  - {name: m-is-a-square-candidate, input: 2 49, output: 19}
  - {name: m-is-a-large-candidate, input: 5 98734, output: 2167}

  # Each M makes a number at the edge of the range count: 102, 1024, 10234 and 98764.
  - {name: counts-102, input: 3 17}
  - {name: counts-1024, input: 4 256, output: 456}
  - {name: counts-10234, input: 5 731, output: 2172}
  - {name: counts-98764, input: 5 24691, output: 2168}
  - {name: counts-98762, input: 5 38}

  # 9875 and 10235, the outermost odd numbers, would count if they were sums of two primes.
  - {name: skips-9875, input: 4 25}
  - {name: skips-10235, input: 5 5}

  # M is too large to make any number count, and still stops 98734 from counting.
  - {name: m-halves-a-large-candidate, input: 5 49367, output: 2167}

  - {name: m-strips-zeros, input: 4 10, output: 607}
  - {name: m-is-a-large-prime, input: 4 617, output: 446}

  # Cut to 16 bits, this M is 2, and its square overflows 32 bits.
  - {name: m-overflows, input: 3 65538, output: 100}

  - {generator: generators/divisor.py, args: [4, 2], count: 2}

  - boundaries: true
  - random: 3
