"""Python imports this as it starts. When a run fixes its entropy, it fixes the clock and the seeds."""

import os
import sys
import time

# A function that uses one of these names wants the date, and gets the real one.
CALENDAR = {"today", "fromtimestamp", "localtime", "gmtime", "ctime"}


def fix(entropy: int) -> None:
    # `random` builds on this module, and takes much longer to import.
    import _random

    stream = _random.Random(entropy)
    real, sleep = time.time, time.sleep
    now, calls = 1_500_000_000 * 10**9 + stream.getrandbits(57), 0

    class Seeded(_random.Random):
        def seed(self, n: object = None, /) -> None:
            super().seed(stream.getrandbits(128) if n is None else n)

    def nanoseconds() -> int:
        nonlocal now, calls
        calls += 1
        # A program that asks this often is waiting for the clock, which then runs fast.
        now += 5_000_011 if calls > 200 else 1_000_003
        return now

    def seconds() -> float:
        return real() if CALENDAR & {*sys._getframe(1).f_code.co_names} else nanoseconds() / 1e9

    def pause(length: float) -> None:
        nonlocal now
        sleep(length)
        now += int(length * 10**9)

    # No process has an id this high, so a signal that is sent to it goes nowhere.
    pid = 5_000_000 + stream.getrandbits(20)
    vars(os).update(urandom=lambda size: bytes(stream.getrandbits(8) for _ in range(size)), getpid=lambda: pid)
    vars(time).update(sleep=pause, time=seconds, time_ns=nanoseconds, perf_counter=seconds, perf_counter_ns=nanoseconds)
    vars(_random).update(Random=Seeded)
    # An installed package may have imported these already.
    for module in "random", "secrets":
        sys.modules.pop(module, None)


def skip_sleeps() -> None:
    """The harness asks for this where it cannot skip them itself."""
    import _thread

    sleep, sleeps = time.sleep, 0

    def pause(seconds: float) -> None:
        nonlocal sleeps
        sleeps += 1
        # Another thread could tell, and a program that sleeps this often does so for ever.
        sleep(seconds if _thread._count() or sleeps > 20_000 else min(seconds, 0))

    vars(time).update(sleep=pause)


if "HARNESS_SKIP_SLEEPS" in os.environ:
    skip_sleeps()
if "HARNESS_ENTROPY" in os.environ:
    fix(int(os.environ["HARNESS_ENTROPY"], 16))
