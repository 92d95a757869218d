"""Times `harness run` beside a bare spawn, a shell loop and check50, on the same cases. Linux only.

    python3 bench/speed.py

It builds the release binary, and installs check50 into target/check50 unless one is on the PATH.
The contenders take turns, and each figure is a median, so that the ratios hold on a noisy machine.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from setting import (
    BENCH,
    FIVE_FAULTS,
    HARNESS,
    REFERENCE,
    ROOT,
    SOLUTION,
    build,
    machine,
)

SHORT_RULES = ["name-valid", "name-length", "name-letters", "seed-digits", "seed-range", "net-forms"]
RUNAWAYS = {
    "spins": "for (;;) {}",
    "waits for nothing": "pause();",
    "sleeps in a loop": "for (;;) sleep(1);",
    "floods": 'for (;;) puts("Invalid input, try again");',
}
SHELL_LOOP = """for case in cases/*.in; do
    timeout 2 ./game <"$case" | diff - "${case%.in}.out" || exit 1
done"""

Case = list[str]
Contender = Callable[[], float]


def timed(command: list[str | Path], status: int = 0) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}:\n{(done.stdout + done.stderr).decode()}")
    return seconds


def harness(suite: str, *more: str) -> list[str | Path]:
    return [HARNESS, "run", "--require-sandbox", "--suite", suite, *more]


def suite_of(name: str, cases: list[Case]) -> str:
    """Writes a suite with just these cases, judged by Gehntoo's facts. `--rule` would play others too."""
    text = f'name = "{name}"\nreference = {{ game = "gehntoo" }}\n'
    text += '[[rule]]\nid = "plays"\ntext = "Plays as the reference does."\npoints = 1\n'
    for number, case in enumerate(cases):
        text += f'[[case]]\nname = "{number}"\nrule = "plays"\nstdin = {json.dumps(case)}\n'
    Path(name).mkdir()
    Path(name, "suite.toml").write_text(text)
    facts = (ROOT / "cases/gehntoo/facts.toml").read_text()
    Path(name, "facts.toml").write_text(re.sub(r"(?m)^rule = .*", 'rule = "plays"', facts))
    return f"./{name}"


def piped(case: Case) -> str:
    return "".join(f"{line}\n" for line in case)


def floor(cases: list[Case]) -> Contender:
    return lambda: float(subprocess.check_output(["./floor", "./game", *map(piped, cases)]))


def output_of(case: Case) -> str:
    return subprocess.check_output(["./game"], input=piped(case), text=True)


def shell_loop(cases: list[Case]) -> Contender:
    Path("cases").mkdir()
    for number, case in enumerate(cases):
        Path(f"cases/{number}.in").write_text(piped(case))
        Path(f"cases/{number}.out").write_text(output_of(case))
    return lambda: timed(["sh", "-c", SHELL_LOOP])


def check50(cases: list[Case]) -> float:
    """Each check waits for a prompt before each line, and then for the last word of the output."""
    tool = shutil.which("check50") or str(ROOT / "target/check50/bin/check50")
    if not Path(tool).exists():
        subprocess.run([sys.executable, "-m", "venv", ROOT / "target/check50"], check=True)
        subprocess.run([ROOT / "target/check50/bin/pip", "install", "-q", "check50==3.5.0"], check=True)
    checks = "import check50\n"
    for number, case in enumerate(cases):
        steps = "".join(f".stdin({line!r}, prompt=True)" for line in case)
        last = f".stdout({output_of(case).split()[-1]!r}, regex=False)"
        checks += f'@check50.check()\ndef case{number}():\n    "case {number}"\n'
        checks += f"    check50.run('./game'){steps}{last}.kill()\n"
    Path("checks").mkdir()
    Path("checks/.cs50.yaml").write_text("check50: true\n")
    Path("checks/__init__.py").write_text(checks)
    Path("handed-in").mkdir()
    shutil.copy("game", "handed-in")
    start = time.perf_counter()
    output = subprocess.check_output([tool, "--dev", "../checks", "-o", "json"], cwd="handed-in")
    seconds = time.perf_counter() - start
    if [result["passed"] for result in json.loads(output)["results"]] != [True] * len(cases):
        sys.exit(f"check50 did not pass every case:\n{output.decode()}")
    return seconds


def race(rounds: int, **contenders: Contender) -> dict[str, float]:
    laps = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(lap[name] for lap in laps) for name in contenders}


def table(title: str, cases: list[Case], rows: dict[str, float]) -> None:
    print(f"\n| {title}: {len(cases)} cases, {sum(map(len, cases))} lines | ms | ms a case | × floor |")
    print("| --- | ---: | ---: | ---: |")
    for name, seconds in rows.items():
        each = seconds * 1000 / len(cases)
        print(f"| {name} | {seconds * 1000:,.0f} | {each:.2f} | {seconds / rows['floor']:,.1f} |")


def runaway(body: str) -> tuple[float, float]:
    """The seconds and peak megabytes for a program that does this after its first read, in every case."""
    start = 'alarm(60); puts("Welcome"); puts("Name?"); getchar();'
    Path("runaway.c").write_text(f"#include <stdio.h>\n#include <unistd.h>\nint main() {{ {start} {body} }}")
    subprocess.run(["cc", "runaway.c", "-o", "runaway"], check=True)
    began = time.perf_counter()
    child = subprocess.Popen(
        harness("gehntoo", "./runaway"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 1:
        sys.exit(f"a program that runs `{body}` gave exit status {child.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def measure(rounds: int, with_check50: bool) -> None:
    subprocess.run(["cc", "-O2", BENCH / "floor.c", "-o", "floor"], check=True)
    subprocess.run(["cc", "-w", "-include", BENCH / "stop-at-end.h", SOLUTION, "-o", "game"], check=True)
    listed = json.loads(subprocess.check_output(harness("gehntoo", "--format", "json", "./game")))["cases"]
    whole = [case["stdin"] for case in listed]
    distinct = dict.fromkeys(tuple(case["stdin"]) for case in listed if case["rule"] in SHORT_RULES)
    short = [list(case) for case in distinct]
    short_suite, least_suite = suite_of("short", short), suite_of("least", short[:1])
    seconds = race(
        rounds,
        short_floor=floor(short),
        short=lambda: timed(harness(short_suite, "--jobs", "1", "./game")),
        start=lambda: timed(harness(least_suite, "--jobs", "1", "./game")),
        loop=shell_loop(short),
        whole_floor=floor(whole),
        whole=lambda: timed(harness("gehntoo", "--jobs", "1", "./game")),
        parallel=lambda: timed(harness("gehntoo", "./game")),
        faults=lambda: timed(harness("gehntoo", str(REFERENCE), "--", "gehntoo", *FIVE_FAULTS), status=1),
    )
    print(machine())
    rows = {
        "floor": seconds["short_floor"],
        "harness, one job": seconds["short"],
        "the same, less its start-up": (seconds["short"] - seconds["start"]) * len(short) / (len(short) - 1),
        "shell loop": seconds["loop"],
    }
    table("Short cases", short, rows | ({"check50, all cores": check50(short)} if with_check50 else {}))
    rows = {"floor": seconds["whole_floor"], "harness, one job": seconds["whole"]}
    table("The whole suite", whole, rows | {"harness, all cores": seconds["parallel"]})
    print("\n| The whole suite, on a program that | seconds | peak MB |\n| --- | ---: | ---: |")
    print(f"| has five faults | {seconds['faults']:.2f} | |")
    for name, body in RUNAWAYS.items():
        print("| {} in every case | {:.2f} | {:.0f} |".format(name, *runaway(body)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument(
        "--no-check50", action="store_true", help="leave out check50, which takes most of the time"
    )
    args = parser.parse_args()
    build()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure(args.rounds, not args.no_check50)


if __name__ == "__main__":
    main()
