n, k = map(int, input().split())

if n >= k:
    print(n - k)
else:
    dp = [abs(n - i) for i in range(k + 1)]
    for i in range(n + 1, k + 1):
        dp[i] = dp[i - 1] + 1
        if i % 2 == 0:
            dp[i] = min(dp[i], dp[i // 2] + 1)
    print(dp[k])
