def find(n, k):
    if n >= k:
        return n - k
    if k == 1:
        return 1
    if k % 2 == 1:
        return 1 + min(find(n, k - 1), find(n, k + 1))
    return min(k - n, 1 + find(n, k // 2))


n, k = map(int, input().split())
print(find(n, k))
