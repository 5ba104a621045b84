import sys
import tempfile
import threading
import time


def depth(left):
    return 1 + depth(left - 1) if left else 0


with open("/dev/stdin") as stdin:
    action = stdin.read().strip()
if action == "ordinary":
    thread = threading.Thread(target=time.sleep, args=(0.01,))
    thread.start()
    thread.join()
    with tempfile.TemporaryFile("w+") as unnamed, tempfile.NamedTemporaryFile("w+") as named:
        unnamed.write("ok")
        named.write("예")
        unnamed.seek(0)
        named.seek(0)
        print(unnamed.read(), named.read())
elif action == "deep":
    sys.setrecursionlimit(1_100_000)
    share = 20 if sys.implementation.name == "pypy" else 1  # a million of its frames do not fit
    print(depth(1_000_000 // share) * share)
elif action == "crash":
    print([0][len(action)])
else:
    held = [b"x" * (1 << 20) + bytes([n % 256]) for n in range(1024 if action == "grow" else 300)]
