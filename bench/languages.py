"""Times one case of a Python and a Java program under `harness run`, beside a bare start of the same program.

    python3 bench/languages.py

A case's cost is the difference between a long suite and a short one, so the build is not in it.
The contenders take turns, and each figure is a median, so that the ratios hold on a noisy machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from setting import HARNESS, build, machine

LINES = ["3", "14", "15", "92", "0"]
REFERENCE = 's=0; while printf "Number? "; read n; [ $n != 0 ]; do s=$((s + n)); echo "Sum: $s"; done'
PYTHON = """total = 0
while number := int(input("Number? ")):
    total += number
    print("Sum:", total)
"""
JAVA = """public class Sum {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        for (int total = 0, number; ; System.out.println("Sum: " + (total += number))) {
            System.out.print("Number? ");
            if ((number = in.nextInt()) == 0) return;
        }
    }
}
"""


def timed(command: list[str], typed: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(command, input=typed.encode(), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def suite_of(cases: int) -> str:
    text = f'name = "sum"\nreference = {json.dumps(["sh", "-c", REFERENCE])}\ncompare = "text"\n'
    text += '[[rule]]\nid = "sums"\ntext = "Prints the running sum."\npoints = 1\n'
    for number in range(1, cases + 1):
        text += f'[[case]]\nname = "{number}"\nrule = "sums"\nstdin = {json.dumps([str(number), *LINES])}\n'
    Path(f"{cases}.toml").write_text(text)
    return f"./{cases}.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--harness", type=Path, help="a binary to time, in place of a fresh release build")
    parser.add_argument("--cases", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    harness = str((args.harness or HARNESS).resolve())
    if not args.harness:
        build()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("sum.py").write_text(PYTHON)
        Path("Sum.java").write_text(JAVA)
        subprocess.run(["javac", "Sum.java"], check=True)
        short, long = suite_of(1), suite_of(1 + args.cases)
        typed = "".join(f"{line}\n" for line in ["1", *LINES])
        print(f"{machine()}\n\n| Program | Bare start | A case | Ratio |\n| --- | --- | --- | --- |")
        for source, bare in ("sum.py", [sys.executable, "sum.py"]), ("Sum.java", ["java", "Sum"]):
            run = [harness, "run", "--require-sandbox", "--jobs", "1", source, "--suite"]
            starts, cases = [], []
            for _ in range(args.rounds):
                starts.append(statistics.mean(timed(bare, typed) for _ in range(args.cases)))
                cases.append((timed([*run, long]) - timed([*run, short])) / args.cases)
            start, case = statistics.median(starts), statistics.median(cases)
            print(f"| {source} | {start * 1000:.1f} ms | {case * 1000:.1f} ms | {case / start:.2f} |")


if __name__ == "__main__":
    main()
