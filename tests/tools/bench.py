#!/usr/bin/env python3
"""Print the speed of `iaga` beside its floor, `iaga-floor`, which must lie next to it.

Each figure is the median of several rounds, taken in turns, so that a busy spell falls on all alike.
"Stolen" is the share of the processors' time that a virtual machine's host gave to others.
"""

from __future__ import annotations

import sqlite3
import statistics
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from listeners import Reader, Receiver, open_stream
from load import measure
from sidecar import Json, Sidecar, action, parser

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

    def product(self, connections: int = 32, one_session: bool = False, **env: str) -> Json:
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

    def print_hook(self) -> None:
        hook = [str(self.binary.resolve()), "hook", "claude-code"]
        scorer = [sys.executable, str(HERE / "score_hook.py"), str(CASES)]
        score = subprocess.check_output([*scorer, "--", *hook], text=True)
        print(f"Hook, {score.splitlines()[-1]}")


def processor_ticks() -> list[int]:
    return [int(ticks) for ticks in Path("/proc/stat").read_text().split()[1:9]]


def payload_ms(s: Sidecar, size: int) -> float:
    prose = "The quick brown fox jumps over the lazy dog.\n"
    body = action("file_read", "filesystem.read", {"path": "a", "text": prose * (size // len(prose))})
    return statistics.median(s.request("/v1/inspect", body).ms for _ in range(15))


def main() -> None:
    p = parser(__doc__, 4120)
    p.add_argument("--seconds", type=int, default=5)
    p.add_argument("--rounds", type=int, default=3)
    p.add_argument("--postgres", metavar="URL", help="measure on this database too")
    args = p.parse_args()
    bench = Bench(args.binary, args.port, args.seconds)
    setups: dict[str, Callable[[], Json]] = {
        "Floor, 32 connections": lambda: bench.floor(32),
        "iaga, 32 connections": bench.product,
        "iaga, on one session": lambda: bench.product(one_session=True),
        "iaga, with a webhook, a reader and a stuck reader": bench.followed,
        "Floor, one connection": lambda: bench.floor(1),
        "iaga, one connection": lambda: bench.product(1),
    }
    if args.postgres:
        setups["iaga on PostgreSQL, 32 connections"] = lambda: bench.product(DATABASE_URL=args.postgres)
    rounds = [[run() for run in setups.values()] for _ in range(args.rounds)]

    print(f"| | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for name, runs in zip(setups, zip(*rounds, strict=True), strict=True):
        medians = (f"{statistics.median(run[key] for run in runs):g}" for key in COLUMNS.values())
        print(f"| {name} | {' | '.join(medians)} |")
    print()
    bench.print_shares()
    bench.print_hook()


if __name__ == "__main__":
    main()
