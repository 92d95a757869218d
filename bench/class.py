"""Times `harness grade` and `harness review` on classes of several sizes, and measures the memory of grading.

    cargo build --release && python3 bench/class.py

Each class is a Canvas download, made from the correct programs in tests/submissions/gehntoo. A quarter
stay correct, half get one fault and a quarter get three. No two files are the same. Some are zipped,
some do not compile and some are PDFs. The mix is the same at every size.
"""

import argparse
import io
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Two builds take turns this often, because a shared machine's speed drifts by a tenth from minute to minute.
TURNS = 3

# Faults that can be planted in each program. One in d.c is an endless loop.
FAULTS = {
    "a.c": [
        ("while (!is_valid_name(name)) {", "if (!is_valid_name(name)) {"),
        ("bet > points)", "bet >= points)"),
        ("rand() % (net_height + 17)", "rand() % (net_height + 16)"),
        ("height < net_height / 2.0", "height < net_height / 2"),
        ("if (computer_points <= 0) {", "if (computer_points == 0) {"),
    ],
    "b.c": [
        ('scanf("%99[^\\n]", name);', 'scanf("%99s", name);'),
        ("in < 1 || in > 99", "in < 0 || in > 99"),
        (" diff = bet;", " diff = 2;"),
        ("else if (2 * h < net)", "else if (h < net / 2)"),
    ],
    "c.c": [
        ("len < 1 || len > 7", "len < 1 || len > 8"),
        ("bet >= 12", "bet > 12"),
        ("toss + toss < netHeight", "toss + toss <= netHeight"),
        ("while (more && games < MAX_GAMES) {", "while (more) {"),
    ],
    "d.c": [
        ("strlen(str) >= 8", "strlen(str) >= 7"),
        ("if(bet > userScore){", "while(bet > userScore){"),
        ("compScore = compScore + 6;", "compScore = compScore + 4;"),
        ("userScore <= 0 || compScore <= 0", "userScore <= 0 || compScore < 0"),
    ],
    "e.c": [
        ("p - s <= 5 && ", ""),
        ("stake < 1 ||", "stake < 0 ||"),
        ("if (h > m->net)", "if (h >= m->net)"),
        ("apply(it, -9);", "apply(it, -7);"),
    ],
}


@dataclass
class Cost:
    seconds: float
    megabytes: float


def program(number: int) -> bytes:
    chance = random.Random(number)
    name = chance.choice(sorted(FAULTS))
    source = (ROOT / "tests/submissions/gehntoo" / name).read_text(encoding="utf-8")
    for right, wrong in chance.sample(FAULTS[name], (0, 1, 1, 3)[number % 4]):
        if right not in source:
            sys.exit(f"{name} no longer holds {right!r}; bring FAULTS up to date")
        source = source.replace(right, wrong, 1)
    return source.encode()


def handed_in(number: int, source: bytes) -> tuple[str, bytes]:
    """Of every 50 students, one hands in a PDF, two a compile error and ten a zip."""
    source += f"\n/* student {number} */\n".encode()
    if number % 50 == 7:
        return "report.pdf", b"%PDF-1.7\n" + source
    if number % 25 == 13:
        return "game.c", source + b"int unfinished(\n"
    if number % 5 == 0:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("lab/src/game.c", source)
            archive.writestr("__MACOSX/lab/src/._game.c", b"\0\5\26\7")
        return "lab.zip", packed.getvalue()
    return "game.c", source


def write_class(path: Path, size: int, period: int) -> None:
    """The class repeats after `period` students, so that a larger one is no harder for each."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(size):
            name, content = handed_in(number, program(number % period))
            download.writestr(f"student{number}_{10000 + number}_{50000 + number}_{name}", content)


def peak_megabytes(pid: int) -> float:
    """The harness's own peak. The figure from `wait4` would be the compiler's. Linux only."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM:")), default=0)


def measure(command: list[str]) -> Cost:
    start, megabytes = time.monotonic(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            time.sleep(0.02)
    seconds = time.monotonic() - start
    if process.returncode not in (0, 1):
        sys.exit(f"harness grade ended with status {process.returncode}")
    return Cost(seconds, megabytes)


def ratio(command: list[str], other: Path, out: Path) -> float:
    """A command's time against that of another build. Each grades afresh, into a folder of its own."""
    builds = {"own": command[0], "other": str(other)}
    own, theirs = (measure([build, *command[1:-1], f"{out}-{name}"]).seconds for name, build in builds.items())
    return own / theirs


def time_review(harness: Path, out: Path) -> list[float]:
    """The seconds to start, to show the class, to show a student, and to decide for one and for the largest group."""
    results = json.loads((out / "results.json").read_bytes())
    student, group = results["students"][0], results["groups"][0]
    unset = dict.fromkeys(["points", "undecided", "comment", "days-late", "main", "checked"], "")
    requests: list[tuple[str, object]] = [("index.html", None), (student["page"], None)]
    for who in {"student": student["student"]}, {"group": group["id"]}:
        requests.append(("decide", {"subject": {"who": who, "rules": []}, "was": unset, "now": {"comment": "Seen."}}))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    start = time.monotonic()
    command = [str(harness), "review", str(out), "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            seconds = [time.monotonic() - start]
            for path, change in requests:
                body = json.dumps(change).encode() if change else None
                start = time.monotonic()
                direct.open(urllib.request.Request(address + path, body, {"Content-Type": "application/json"})).read()
                seconds.append(time.monotonic() - start)
        finally:
            server.kill()
    return seconds


def absolute(path: str) -> Path:
    """A bare name would be looked for on the PATH."""
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--harness", type=absolute, default=ROOT / "target/release/harness")
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--other", type=absolute, help="another build, to time on the first class too")
    args = parser.parse_args()
    if not args.harness.is_file():
        sys.exit(f"There is no {args.harness}. Run `cargo build --release`, or give --harness.")

    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}\n")
    print("| Students | Full marks | To review | Time | Against the first | Peak memory | Again, unchanged |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
    first, reviews = 0.0, []
    ratios: list[float] = []
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            download, out = Path(scratch, "class.zip"), Path(scratch, "out")
            write_class(download, size, args.sizes[0])
            command = [str(args.harness), "grade", str(download), "--suite", "gehntoo", "--out", str(out)]
            fresh, again = measure(command), measure(command)
            if args.other and not first:
                ratios = [ratio(command, args.other, Path(scratch, str(turn))) for turn in range(TURNS)]
            students = json.loads((out / "results.json").read_bytes())["students"]
            cells = (f"{it * 1000:.0f} ms, {it / again.seconds:.1%}" for it in time_review(args.harness, out))
            reviews.append(f"| {size} | {' | '.join(cells)} |")
        if len(students) != size:
            sys.exit(f"{len(students)} of {size} students got a row")
        full = sum(student["score"] == student["max_score"] for student in students)
        review = sum(bool(student["review"]) for student in students)
        first = first or fresh.seconds
        print(
            f"| {size} | {full} | {review} | {fresh.seconds:.1f} s | {fresh.seconds / first:.2f}x "
            f"| {max(fresh.megabytes, again.megabytes):.0f} MB | {again.seconds / fresh.seconds:.1%} of the time |",
            flush=True,
        )
    if ratios:
        each = ", ".join(f"{it:.2f}" for it in ratios)
        print(f"\nThe first class takes {statistics.median(ratios):.2f} of the other build's time (the median of {each}).")
    print("\n`harness review`, and each time as a share of grading again with nothing changed:\n")
    print("| Students | Start | The class's page | A student's page | Save for one | Save for the largest group |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: |", *reviews, sep="\n")


if __name__ == "__main__":
    main()
