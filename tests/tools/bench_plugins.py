#!/usr/bin/env python3
"""Print what large policies and payloads cost the plugins that read them, as WASM in a real server.

A time is the plugin's own, as `GET /v1/plugins` counts it: the median of several rounds.
Hooks with and without the policies take turns.
"""

from __future__ import annotations

import base64
import itertools
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from sidecar import Json, Sidecar, action, parser

ROOT = Path(__file__).parents[2]
CONDITIONS = ROOT / "builtin-plugins/dictum/benches/conditions.txt"
COMMAND = "cargo test --workspace 2>&1 | tee target/test.log"
LOG_LINE = "2026-03-01T10:22:01Z INFO id=7c9e6679-7425 GET /v1/orders/4711?page=2 status=200 duration_ms=12\n"
ROUNDS = 9


class WithFlags(Sidecar):
    def __init__(self, binary: Path, port: int, flags: list[str]) -> None:
        super().__init__(binary, port)
        self.flags = flags

    def arguments(self) -> list[str]:
        return [*super().arguments(), *self.flags]


def micros_a_call(s: Sidecar, plugin: str, body: Json, calls: int) -> float:
    def total() -> int:
        listed = next(one for one in s.get("/v1/plugins")["plugins"] if one["name"] == plugin)
        if listed["failures"]:
            raise RuntimeError(f"{plugin} failed, so its time says nothing")
        return int(listed["totalMicros"])

    def one_round() -> float:
        before = total()
        for _ in range(calls):
            if (reply := s.request("/v1/inspect", body)).status != 200:
                raise RuntimeError(f"no verdict: {reply}")
        return (total() - before) / calls

    return statistics.median(one_round() for _ in range(ROUNDS))


def write_policies(folder: str, count: int) -> Path:
    conditions = itertools.islice(itertools.cycle(CONDITIONS.read_text().splitlines()), count)
    path = Path(folder) / f"{count}.dictum"
    with path.open("w") as file:
        for n, when in enumerate(conditions):
            file.write(f'policy "p{n}" {{ when {when.replace("#", str(n))} then block }}\n')
    return path


def hook_ms(s: Sidecar, flags: list[str]) -> float:
    call = {"session_id": "s", "cwd": str(s.home), "tool_name": "Bash", "tool_input": {"command": COMMAND}}
    hook = [str(s.binary), "hook", "claude-code", *flags]
    began = time.perf_counter()
    if answer := subprocess.check_output(hook, input=json.dumps(call), env=s.env, text=True):
        raise RuntimeError(f"the call did not pass: {answer}")
    return (time.perf_counter() - began) * 1000


def print_policies(binary: Path, port: int, count: int) -> None:
    with tempfile.TemporaryDirectory(prefix="policies-") as folder:
        flags = ["--policy", str(write_policies(folder, count))]
        with WithFlags(binary, port, flags) as s:
            micros = micros_a_call(s, "dictum", action("shell", "terminal.exec", {"command": COMMAND}), 200)
            s.stop()
            added = statistics.median(hook_ms(s, flags) - hook_ms(s, []) for _ in range(200))
    print(f"dictum, {count} policies: {micros:.0f} µs a verdict. They add {added:.1f} ms to a hook")


def print_scanning(binary: Path, port: int) -> None:
    texts = {
        "prose": ((ROOT / "LICENSE").read_text(), 1_000_000),
        "source code": ((ROOT / "builtin-plugins/secret-scan/src/shape.rs").read_text(), 1_000_000),
        "logs": (LOG_LINE, 1_000_000),
        "an image in base64": (base64.b64encode(random.Random(1).randbytes(750_000)).decode(), 1_000_000),
        "one trigger, repeated": ("mysql -p ", 100_000),
    }
    with Sidecar(binary, port) as s:
        for name, (piece, size) in texts.items():
            text = (piece * (size // len(piece) + 1))[:size]
            body = action("file_read", "filesystem.read", {"path": "a", "text": text})
            micros = micros_a_call(s, "secrets", body, 3)
            print(f"secrets, {size // 1000} kB of {name}: {size / micros:.0f} MB/s")


def main() -> None:
    args = parser(__doc__, 4120).parse_args()
    for count in (10, 100, 1000):
        print_policies(args.binary, args.port, count)
    print_scanning(args.binary, args.port)


if __name__ == "__main__":
    main()
