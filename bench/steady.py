"""Grades the same programs again and again, with four busy processes for each core. Linux only.

    python3 bench/steady.py

Exits with 1 if any run's report differs from the one made before the load began.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from setting import FIVE_FAULTS, HARNESS, REFERENCE, SOLUTION, build, cores, machine

# It ends with its parent, however that ends.
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100000))"
PAUSES = """#include <stdio.h>
#include <unistd.h>
__attribute__((constructor)) static void start_slowly(void) { sleep(2); }
#define scanf(...) (sleep(1), scanf(__VA_ARGS__))
"""


def report(program: list[str | Path]) -> bytes:
    command = [HARNESS, "run", "--suite", "gehntoo", "--format", "json", *program]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return done.stdout


def programs(folder: Path) -> dict[str, list[str | Path]]:
    (folder / "pauses.h").write_text(PAUSES)
    subprocess.run(["cc", "-w", SOLUTION, "-o", folder / "plain"], check=True)
    subprocess.run(["cc", "-w", "-include", folder / "pauses.h", SOLUTION, "-o", folder / "slow"], check=True)
    return {
        "correct": [folder / "plain"],
        "starts slowly and sleeps between turns": [folder / "slow"],
        "five faults": [REFERENCE, "--", "gehntoo", *FIVE_FAULTS],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    build()
    with tempfile.TemporaryDirectory() as folder:
        graded = programs(Path(folder))
        calm = {name: report(program) for name, program in graded.items()}
        load = [subprocess.Popen([sys.executable, "-c", BUSY]) for _ in range(4 * cores())]
        print(f"{machine()}, {len(load)} busy processes\n")
        print("| Program | Runs with the same report | Seconds a run |\n| --- | ---: | ---: |")
        steady = True
        try:
            for name, program in graded.items():
                start = time.perf_counter()
                same = sum(report(program) == calm[name] for _ in range(runs))
                print(
                    f"| {name} | {same} of {runs} | {(time.perf_counter() - start) / runs:.1f} |", flush=True
                )
                steady &= same == runs
        finally:
            for process in load:
                process.kill()
                process.wait()
    sys.exit(0 if steady else 1)


if __name__ == "__main__":
    main()
