"""Starts a reference with its draws taken from a file, and notes each draw and seed in the output."""

import os
import random
import runpy
import sys
import time

SPAN = 2**31
with open(".draws") as file:
    START, *GIVEN = map(int, file.read().split())
given, rest = iter(GIVEN), random.Random(START).getrandbits


def draw(size: int) -> int:
    """A number below SPAN. `size` is how many values the caller picks from, or 1 for a fraction."""
    caller = sys._getframe(2)
    while caller.f_back and caller.f_code.co_filename == random.__file__:
        caller = caller.f_back
    raw = next(given, rest(31))
    sys.stdout.write(f"\x1e{caller.f_lineno * 100_000 + caller.f_lasti} {raw} {size}\x1f")
    return raw


def seed(_: object = None, a: object = None, version: int = 2) -> None:
    sys.stdout.write(f"\x1eseed {time.time_ns() if a is None else a}\x1f")


for name, method in {
    "_randbelow": lambda _, size: draw(size) % size,
    "random": lambda _: draw(1) / SPAN,
    "seed": seed,
}.items():
    setattr(random.Random, name, method)
shared = vars(random)["_inst"]
vars(random).update(random=shared.random, seed=shared.seed)
seed()
runpy.run_path(os.path.join(os.path.dirname(__file__), "{main}"), run_name="__main__")
