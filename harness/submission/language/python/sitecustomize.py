"""Python imports this as it starts. When a run fixes its entropy, it fixes the clock and the seeds."""

import os


def fix(entropy: int) -> None:
    import random
    import time

    stream = random.Random(entropy)
    seed, sleep = random.Random.seed, time.sleep
    now, calls = 1_500_000_000 * 10**9 + stream.randrange(2 * 10**17), 0

    def nanoseconds() -> int:
        nonlocal now, calls
        calls += 1
        # A program that asks this often is waiting for the clock, which then runs fast.
        now += 5_000_011 if calls > 200 else 1_000_003
        return now

    def pause(seconds: float) -> None:
        nonlocal now
        sleep(seconds)
        now += int(seconds * 10**9)

    def seeded(self: random.Random, a: "int | None" = None, version: int = 2) -> None:
        seed(self, stream.getrandbits(128) if a is None else a, version)

    def urandom(size: int) -> bytes:
        return bytes(stream.getrandbits(8) for _ in range(size))

    # No process has an id this high, so a signal that is sent to it goes nowhere.
    pid = 5_000_000 + stream.randrange(1_000_000)
    vars(os).update(urandom=urandom, getpid=lambda: pid)
    vars(time).update(sleep=pause, time=lambda: nanoseconds() / 1e9, time_ns=nanoseconds)
    vars(time).update(perf_counter=time.time, perf_counter_ns=nanoseconds)
    random.Random.seed = seeded  # type: ignore[method-assign,assignment]
    vars(random).update(_urandom=urandom, seed=vars(random)["_inst"].seed)
    random.seed()


def skip_sleeps() -> None:
    """The harness asks for this where it cannot skip them itself."""
    import _thread
    import time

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
