# Classic problems of different input shapes, each with a sample.
hide-and-seek:
  input:
    - N: 0..100000
      K: 0..100000
  sample: "5 17\n"
prime-path:
  input:
    - T: 1..100
    - repeat: T
      of:
        - A: {range: 1000..9999, where: prime(A)}
          B: {range: 1000..9999, where: prime(B)}
  sample: "2\n1033 8179\n1033 1033\n"
maximum-subarray:
  input:
    - N: 1..20000
    - A: {count: N, range: -1e9..1e9}
  sample: "3\n-1 0 7\n"
range-sums:
  input:
    - N: 1..1000
      Q: 1..500
    - A: {count: N, range: 0..2^31-1, one_per_line: true}
    - repeat: Q
      of:
        - L: 1..N
          R: L..N
  sample: "2 1\n5\n6\n1 2\n"
tree-diameter:
  input:
    - N: 1..2000
    - tree: N
      with: {W: 1..10^4}
  sample: "3\n1 2 5\n3 2 1\n"
shortest-path:
  input:
    - N: 2..300
      M: 1..2000
    - graph: N
      edges: M
      connected: true
      with: {W: 1..1e9}
    - S: 1..N
      T: 1..N
      where: S != T
  sample: "3 3\n1 2 4\n2 3 4\n1 3 9\n1 3\n"
topological-sort:
  input:
    - N: 1..50
      M: 0..2000
    - {graph: N, edges: M, directed: true, acyclic: true, from: 0}
  sample: "3 2\n0 2\n1 2\n"
maze:
  input:
    - H: 1..1000
      W: 1..1000
      where: H * W <= 2500
    - repeat: H
      of:
        - Row: {length: W, alphabet: ".#"}
  sample: "2 3\n..#\n#..\n"
inversions:
  input:
    - T: 1..200
    - repeat: T
      total: {N: 2000}
      of:
        - N: 1..2000
        - P: {permutation: N}
  sample: "2\n1\n1\n3\n3 1 2\n"
binary-search:
  input:
    - N: 1..1000
    - A: {count: N, range: -1e18..1e18, order: increasing}
    - X: -1e18..1e18
  sample: "2\n-4 9\n9\n"
closest-pair:
  input:
    - N: 2..200
    - repeat: N
      distinct: [X, Y]
      of:
        - X: {range: -100..100, decimals: 3}
          Y: {range: -100..100, decimals: 3}
  sample: "2\n0 0.5\n-1.250 100\n"
stack:
  input:
    - Q: 1..200
    - repeat: Q
      of:
        - op: {choice: [push, pop, top]}
          X: {range: 1..100, when: op == "push"}
  sample: "2\npush 3\npop\n"
word-search:
  input:
    - S: {length: 0..1000, alphabet: a-z}
    - N: 1..20
    - Words: {count: N, length: 1..8, alphabet: a-z, distinct: true}
  sample: "banana\n2\nan nab\n"
number-triangle:
  input:
    - N: 1..30
    - repeat: N
      index: i
      of:
        - A: {count: i, range: 0..99, where: A % 3 == 0}
  sample: "2\n3\n6 9\n"
