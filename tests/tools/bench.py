#!/usr/bin/env python3
"""Print the speed of `iaga` beside its floor, `iaga-floor`, which must lie next to it.

Each figure is the median of several rounds, taken in turns, so that a busy spell falls on all alike.
"Stolen" is the share of the processors' time that a virtual machine's host gave to others.
"""

from __future__ import annotations

import random
import sqlite3
import statistics
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from listeners import Reader, Receiver, open_stream
from load import measure
from sidecar import Json, Sidecar, action, file_read, parser

HERE = Path(__file__).parent
CASES = HERE / "../../builtin-plugins/risk-rules/cases/shell.jsonl"
COLUMNS = {
    "Verdicts/s": "per_s",
    "Median ms": "p50_ms",
    "CPU ms": "cpu_ms_per_verdict",
    "Peak MB": "peak_rss_mb",
    "Sync ms": "fsync_ms",
    "Stolen %": "stolen",
}


class Floor(Sidecar):
    def arguments(self) -> list[str]:
        return [str(self.port)]

    def lift_rate_limit(self) -> None:
        """It has none."""

    def receipt_counts(self) -> dict[str, int]:
        with closing(sqlite3.connect(self.home / "floor.db")) as database:
            return {"": database.execute("SELECT count(*) FROM receipts").fetchone()[0]}


class Bench:
    def __init__(self, binary: Path, port: int, seconds: int) -> None:
        self.binary, self.port, self.seconds = binary, port, seconds

    def server(self, **env: str) -> Sidecar:
        s = Sidecar(self.binary, self.port, auth=True)
        s.env |= env
        return s

    def load(self, s: Sidecar, connections: int = 32, one_session: bool = False) -> Json:
        before = processor_ticks()
        run = measure(s, connections, self.seconds, one_session)
        if not run["ok"]:
            raise RuntimeError(f"not every answer was a stored verdict: {run}")
        ticks = [after - earlier for after, earlier in zip(processor_ticks(), before, strict=True)]
        return run | {"stolen": round(100 * ticks[7] / sum(ticks))}

    def floor(self, connections: int) -> Json:
        with Floor(self.binary.with_name("iaga-floor"), self.port) as s:
            return self.load(s, connections)

    def product(self, connections: int = 32, *, one_session: bool = False, **env: str) -> Json:
        with self.server(**env) as s:
            return self.load(s, connections, one_session)

    def followed(self) -> Json:
        with self.server(IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE="true") as s, open_stream(s):
            receiver, reader = Receiver(s), Reader(s)
            run = self.load(s)
            if not (receiver.count and reader.count):
                raise RuntimeError(f"{receiver.count} deliveries and {reader.count} events arrived")
            return run

    def print_shares(self) -> None:
        """On one connection, so that no plugin's time includes a wait for the processor."""
        with self.server() as s:
            verdicts = self.load(s, 1)["answers_200"]
            plugins = [plugin for plugin in s.get("/v1/plugins")["plugins"] if plugin["calls"]]
            shares = (f"{one['name']} {one['totalMicros'] / verdicts:.0f}" for one in plugins)
            print(f"Plugins, µs a verdict on one connection: {', '.join(shares)}")
            small, large = payload_ms(s, 100_000), payload_ms(s, 1_000_000)
            print(f"A payload of 100 kB: {small:.1f} ms. Of 1 MB: {large:.1f} ms")

    def print_hook(self, name: str, *prefix: str) -> None:
        hook = [*prefix, str(self.binary.resolve()), "hook", "claude-code"]
        scorer = [sys.executable, str(HERE / "score_hook.py"), str(CASES)]
        score = subprocess.check_output([*scorer, "--", *hook], text=True)
        print(f"{name}, {score.splitlines()[-1]}")

    def print_long_session(self) -> None:
        """A young session and an old one take turns, so that only their length differs."""
        with self.server() as s:

            def call(session: str, n: int) -> float:
                return s.request("/v1/inspect", file_read(session, f"{n}.md")).ms

            for n in range(10_000):
                call("old", n)
            turns = [(call("young", n), call("old", 10_000 + n)) for n in range(210)]
        early, late = (statistics.median(times) for times in zip(*turns[10:], strict=True))
        print(f"A session's calls from the 10th: {early:.2f} ms. From the 10,000th: {late:.2f} ms")

    def print_soak(self, minutes: int) -> None:
        print("| Minute | Receipts | Verdicts/s | CPU ms | MB | Peak MB |\n|---|---|---|---|---|---|")
        with self.server() as s:
            for minute in range(1, minutes + 1):
                run = measure(s, 32, 60, one_session=False)
                cells = [minute, s.audit_rows(), run["per_s"], run["cpu_ms_per_verdict"], s.rss_mb()]
                print(f"| {' | '.join(map(str, cells))} | {run['peak_rss_mb']} |", flush=True)


def write_feed(folder: str, count: int) -> str:
    """Seven in ten are domains, two are commands, and one is a regular expression."""
    pick, path = random.Random(1), Path(folder) / f"{count}.toml"
    kinds = [("known_exploit", r"regex:curl\s+.*/{}\d+\.sh")]
    kinds += 2 * [("malicious_command", "python -m {}")] + 7 * [("malicious_domain", "{}.com")]
    with path.open("w") as file:
        for n in range(count):
            kind, pattern = kinds[n % len(kinds)]
            name = "".join(pick.choices(string.ascii_lowercase, k=pick.randint(6, 13)))
            file.write(f"[[indicator]]\nid = '{n}'\ntype = '{kind}'\npattern = '{pattern.format(name)}'\n")
    return str(path)


def processor_ticks() -> list[int]:
    return [int(ticks) for ticks in Path("/proc/stat").read_text().split()[1:9]]


def payload_ms(s: Sidecar, size: int) -> float:
    prose = "The quick brown fox jumps over the lazy dog.\n"
    body = action("file_read", "filesystem.read", {"path": "a", "text": prose * (size // len(prose))})
    return statistics.median(s.request("/v1/inspect", body).ms for _ in range(15))


def print_comparison(bench: Bench, round_count: int, postgres: str | None) -> None:
    folder = tempfile.TemporaryDirectory(prefix="feeds-")
    small, large = (write_feed(folder.name, count) for count in (10, 10_000))
    setups: dict[str, Callable[[], Json]] = {
        "Floor, 32 connections": lambda: bench.floor(32),
        "iaga, 32 connections": bench.product,
        "iaga, on one session": lambda: bench.product(one_session=True),
        "iaga, with a webhook, a reader and a stuck reader": bench.followed,
        "iaga, with 10 indicators": lambda: bench.product(IAGA_SENTINEL_THREAT_FEED=small),
        "iaga, with 10,000 indicators": lambda: bench.product(IAGA_SENTINEL_THREAT_FEED=large),
        "Floor, one connection": lambda: bench.floor(1),
        "iaga, one connection": lambda: bench.product(1),
    }
    if postgres:
        setups["iaga on PostgreSQL, 32 connections"] = lambda: bench.product(DATABASE_URL=postgres)
    rounds = [[run() for run in setups.values()] for _ in range(round_count)]

    print(f"| | Least to most | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    for name, runs in zip(setups, zip(*rounds, strict=True), strict=True):
        medians = (f"{statistics.median(run[key] for run in runs):g}" for key in COLUMNS.values())
        rates = [run["per_s"] for run in runs]
        print(f"| {name} | {min(rates):.0f} to {max(rates):.0f} | {' | '.join(medians)} |")
    print()
    bench.print_shares()
    bench.print_long_session()
    bench.print_hook("Hook")
    for count, feed in [("10", small), ("10,000", large)]:
        bench.print_hook(f"Hook with {count} indicators", "env", f"IAGA_SENTINEL_THREAT_FEED={feed}")


def main() -> None:
    p = parser(__doc__, 4120)
    p.add_argument("--seconds", type=int, default=5)
    p.add_argument("--rounds", type=int, default=3)
    p.add_argument("--postgres", metavar="URL", help="measure on this database too")
    p.add_argument("--soak", type=int, metavar="MINUTES", help="only load one server for this long")
    args = p.parse_args()
    bench = Bench(args.binary, args.port, args.seconds)
    if args.soak:
        bench.print_soak(args.soak)
    else:
        print_comparison(bench, args.rounds, args.postgres)


if __name__ == "__main__":
    main()
