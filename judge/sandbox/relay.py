"""Carrying the talk between two connected runs.

Passing it through the launcher gives a transcript and an output count, and lets the launcher
note which side ended first before the other can learn of it and fail in turn.
"""

import os
import threading
from collections import deque
from contextlib import suppress

TRANSCRIPT_EXCHANGES = 40
EXCHANGE_BYTES = 1000
# How long a closed output is kept from the other side, in case its writer is about to exit.
CLOSING_GRACE = 0.5


class Relay:
    def __init__(self) -> None:
        self.transcript: deque[tuple[int, bytes]] = deque(maxlen=TRANSCRIPT_EXCHANGES)
        self.written = [0, 0]
        self.ended = (threading.Event(), threading.Event())
        self.drained = threading.Event()  # all that the first side will ever say was passed on
        self.may_close = threading.Event()  # the second side may learn of that
        self.may_close.set()
        inputs, outputs = (os.pipe(), os.pipe()), (os.pipe(), os.pipe())
        # The stdin and stdout of each side. The caller closes them.
        self.ends = [(inputs[side][0], outputs[side][1]) for side in (0, 1)]
        self._carriers = [
            threading.Thread(
                target=self._carry, args=(side, outputs[side][0], inputs[1 - side][1]), daemon=True
            )
            for side in (0, 1)
        ]
        for carrier in self._carriers:
            carrier.start()

    def close(self) -> None:
        for event in (*self.ended, self.may_close):
            event.set()
        for carrier in self._carriers:
            carrier.join(timeout=1)  # an unconfined process may have escaped with a pipe

    def _carry(self, side: int, source: int, sink: int) -> None:
        while chunk := os.read(source, 1 << 16):
            self.written[side] += len(chunk)
            self.transcript.append((side, chunk[:EXCHANGE_BYTES]))
            with suppress(OSError):  # a writer is not at fault if its reader has gone
                while chunk:
                    chunk = chunk[os.write(sink, chunk) :]
        if side == 0:
            self.drained.set()
            self.may_close.wait()
        self.ended[side].wait(CLOSING_GRACE)
        os.close(source)
        os.close(sink)
