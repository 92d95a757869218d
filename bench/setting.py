"""What the benchmarks of `harness run` share: the binaries, a solution, and the machine's description."""

import os
import platform
import subprocess
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
HARNESS = ROOT / "target/release/harness"
REFERENCE = ROOT / "target/release/reference"
SOLUTION = ROOT / "tests/submissions/gehntoo/b.c"
FIVE_FAULTS = [
    "--no-welcome",
    "--name-first-word",
    "--seed-zero-allowed",
    "--decline-adds-two",
    "--computer-throws-after-win",
]


def build() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet", "--target-dir", "target"], cwd=ROOT, check=True)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    return f"{cores()} cores of {model}, Linux {platform.release().split('-')[0]}"
