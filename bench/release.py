"""Times the games' judge beside another build of the harness, such as the last release. Linux only.

    python3 bench/release.py PATH/TO/OTHER/harness

The two take turns, and each figure is a median, so that the ratios hold on a noisy machine.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from setting import HARNESS, REFERENCE, SOLUTION, build, machine

Command = list[str | Path]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stderr.decode()}")
    return time.perf_counter() - start


def grading(harness: Path, jobs: int, *program: str | Path) -> Command:
    return [harness, "run", "--suite", "gehntoo", "--jobs", str(jobs), *program]


def medians(rounds: int, commands: list[Command]) -> list[float]:
    laps = [[seconds(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*laps)]


def mistakes() -> list[str]:
    """The reference's mistakes that take no number."""
    text = subprocess.check_output([REFERENCE, "gehntoo", "--help"], text=True)
    words = [line.split() for line in text.partition("Mistakes")[2].splitlines() if line.strip().startswith("--")]
    return [line[0] for line in words if not any(word.startswith("<") for word in line[:2]) and "=" not in line[0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    other = args.other.resolve()
    build()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run(["cc", "-w", SOLUTION, "-o", "game"], check=True)
        commands = [grading(other, 1, "./game"), grading(HARNESS, 1, "./game"), grading(HARNESS, 2, "./game")]
        before, one, two = medians(args.rounds, commands)
        right = grading(HARNESS, 1, REFERENCE, "--", "gehntoo")
        times = medians(3, [command for flag in mistakes() for command in (right, [*right, flag])])
        correct, faulty = statistics.median(times[::2]), sorted(times[1::2])
    print(machine())
    print("\n| Gehntoo | seconds | ratio |\n| --- | ---: | --- |")
    print(f"| a correct executable, the other build | {before:.2f} | |")
    print(f"| the same, this build | {one:.2f} | {one / before:.2f} of the other build |")
    print(f"| the same, on two cores | {two:.2f} | {two / one:.2f} of one job |")
    slow = faulty[len(faulty) * 19 // 20 - 1]
    print(f"| 19 in 20 of {len(faulty)} mistakes, at most | {slow:.2f} | {slow / correct:.1f} times a correct program |")


if __name__ == "__main__":
    main()
