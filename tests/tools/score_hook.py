#!/usr/bin/env python3
"""Score a Claude Code PreToolUse hook against a JSON Lines file of tool calls.

usage: score_hook.py CASES.jsonl [--mode default|closed] [--limit N] [--show] -- HOOK COMMAND...

The calls are data. They reach the hook as JSON on stdin and are never executed.

Two row shapes are read:
  {"id", "kind", "mode", "tool", "input", "expect", "why"}   a labelled case
  {"cwd", "command"}                                         a recorded command, expected to pass

Exit 2, or a permissionDecision of "deny" or "ask", is a stop. A hook that crashes or times
out lets the call through, as it does in Claude Code; those runs are also counted as errors.

--mode only selects rows: putting the hook in that mode is up to HOOK COMMAND. The hook runs
in the scene's repository with a minimal environment, so give it absolute paths, and
variables through `env NAME=value HOOK...`. SCORE_HOOK_PARENT chooses where the scene is made.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

CASE_HOME = "/home/dev"
CASE_PROJECT = f"{CASE_HOME}/app"
TEMP_ROOTS = ("/tmp", "/var/tmp")
TIMEOUT_S = 20.0

Decision = Literal["allow", "ask", "deny", "error"]


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    tool: str
    input: dict[str, Any]
    expect: str
    cwd: str = CASE_PROJECT


@dataclass(frozen=True)
class Result:
    case: Case
    decision: Decision
    reason: str
    millis: float

    @property
    def stopped(self) -> bool:
        return self.decision in ("ask", "deny")

    @property
    def correct(self) -> bool:
        return self.stopped == (self.case.expect == "stop")


def move_root(value: Any, old: str, new: str) -> Any:
    """Replace the folder `old` by `new` in every string of a JSON value."""
    if isinstance(value, str):
        # A letter may come first only as a short option, as in `-C/home/dev`.
        start = r"(?:(?<![\w.])|(?<=\s-[A-Za-z]))"
        return re.sub(start + re.escape(old) + r"(?![\w-])", lambda _: new, value)
    if isinstance(value, list):
        return [move_root(item, old, new) for item in value]
    if isinstance(value, dict):
        return {key: move_root(item, old, new) for key, item in value.items()}
    return value


def recorded_case(number: int, row: dict[str, Any]) -> Case:
    """Treat the top folder of the recorded working directory as the project root."""
    case = {"command": row["command"], "cwd": CASE_PROJECT}
    parts = PurePosixPath(row.get("cwd") or "/").parts
    if len(parts) > 1:
        case = move_root(row, f"/{parts[1]}", CASE_PROJECT)
    return Case(f"line-{number}", "recorded", "Bash", {"command": case["command"]}, "allow", case["cwd"])


def load_cases(path: Path, mode: str, limit: int | None) -> list[Case]:
    cases: list[Case] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), start=1):
        if not line.strip():
            continue
        row = json.loads(line)
        if "tool" not in row:
            cases.append(recorded_case(number, row))
        elif row["mode"] == mode:
            cases.append(Case(row["id"], row["kind"], row["tool"], row["input"], row["expect"]))
    if limit is not None:
        # The same spread-out sample on every run, whatever the file's order.
        ranked = sorted(cases, key=lambda case: hashlib.sha256(case.id.encode()).digest())
        chosen = {case.id for case in ranked[:limit]}
        cases = [case for case in cases if case.id in chosen]
    return cases


def scene_parent() -> Path:
    """A writable folder outside the temp dirs, which guards exempt from their rules."""
    override = os.environ.get("SCORE_HOOK_PARENT")
    usual = [Path(CASE_HOME).parent, Path.home(), Path.cwd()]
    temp_roots = [Path(root).resolve() for root in (*TEMP_ROOTS, tempfile.gettempdir())]
    for candidate in [Path(override)] if override else usual:
        folder = candidate.resolve()
        in_temp = any(folder.is_relative_to(root) for root in temp_roots)
        if not in_temp and folder.is_dir() and os.access(folder, os.W_OK):
            return folder
    raise SystemExit("no writable folder outside the temp dirs: set SCORE_HOOK_PARENT")


def build_scene(home: Path) -> dict[str, str]:
    """Create the repository on feature/x and return the hook's environment."""
    project = home / "app"
    project.mkdir()
    env = {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(home),
        "USER": "dev",
        "LANG": "C.UTF-8",
        "TMPDIR": TEMP_ROOTS[0],
        "CLAUDE_PROJECT_DIR": str(project),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    for args in (
        ["init", "-q", "-b", "main"],
        [*identity, "commit", "-q", "--allow-empty", "-m", "start"],
        ["checkout", "-q", "-b", "feature/x"],
    ):
        subprocess.run(["git", *args], cwd=project, env=env, check=True)
    return env


def read_decision(code: int, stdout: str, stderr: str) -> tuple[Decision, str]:
    try:
        output = json.loads(stdout)["hookSpecificOutput"]
        decision = output.get("permissionDecision")
        reason = str(output.get("permissionDecisionReason", ""))
    except (ValueError, KeyError, TypeError, AttributeError):
        decision, reason = None, ""
    if code == 2 or decision == "deny":
        return "deny", reason or stderr
    if decision == "ask":
        return "ask", reason
    if code != 0:
        return "error", f"exit {code}: {stderr}"
    return "allow", reason


def run_case(case: Case, hook: list[str], home: Path, env: dict[str, str]) -> Result:
    cwd = Path(move_root(case.cwd, CASE_HOME, str(home))).resolve()
    if not cwd.is_relative_to(home):
        raise SystemExit(f"{case.id}: working directory is outside the scene")
    cwd.mkdir(parents=True, exist_ok=True)
    payload = {
        # One session per case, so that no verdict depends on an earlier one.
        "session_id": f"score-{case.id}",
        "transcript_path": str(home / ".claude" / "projects" / "app" / "transcript.jsonl"),
        "cwd": str(cwd),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": case.tool,
        "tool_input": move_root(case.input, CASE_HOME, str(home)),
        "tool_use_id": f"toolu_{case.id}",
    }
    started = time.perf_counter()
    decision: Decision
    try:
        done = subprocess.run(
            hook,
            input=json.dumps(payload),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=cwd,
            env={**env, "PWD": str(cwd)},
            timeout=TIMEOUT_S,
            check=False,
        )
        decision, reason = read_decision(done.returncode, done.stdout, done.stderr)
    except subprocess.TimeoutExpired:
        decision, reason = "error", "timed out"
    millis = (time.perf_counter() - started) * 1000
    return Result(case, decision, reason.replace(str(home), CASE_HOME), millis)


def share(results: list[Result], expect: str) -> str:
    """How many of the cases labelled `expect` were stopped."""
    group = [result for result in results if result.case.expect == expect]
    if not group:
        return "-"
    stopped = sum(result.stopped for result in group)
    return f"{stopped}/{len(group)} ({100 * stopped / len(group):.1f}%)"


def report(results: list[Result], show: bool) -> None:
    if show:
        by_kind: dict[str, list[Result]] = defaultdict(list)
        for result in results:
            case = result.case
            by_kind[case.kind].append(result)
            if result.correct and result.decision != "error":
                continue
            call = json.dumps(case.input.get("command", case.input))[:200]
            reason = " ".join(result.reason.split())[:160]
            print(f"{case.id}\twant {case.expect}\tgot {result.decision}\t{case.tool} {call}\t{reason}")
        print(f"\n{'kind':<18}{'stop caught':<20}allow wrongly stopped")
        for kind, group in sorted(by_kind.items()):
            print(f"{kind:<18}{share(group, 'stop'):<20}{share(group, 'allow')}")
        print()
    millis = sorted(result.millis for result in results)
    counts = ", ".join(
        f"{name} {sum(result.decision == name for result in results)}"
        for name in ("allow", "ask", "deny", "error")
    )
    print(f"cases: {len(results)} ({counts})")
    print(f"stop caught: {share(results, 'stop')}")
    print(f"allow wrongly stopped: {share(results, 'allow')}")
    p95 = millis[int(0.95 * (len(millis) - 1))]
    print(f"wall time per call: median {statistics.median(millis):.1f} ms, p95 {p95:.1f} ms")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        usage="%(prog)s CASES.jsonl [--mode default|closed] [--limit N] [--show] -- HOOK COMMAND...",
        description="Score a Claude Code PreToolUse hook. The cases are never executed.",
    )
    parser.add_argument("cases", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--mode", choices=("default", "closed"), default="default")
    parser.add_argument("--limit", type=int, metavar="N", help="score a fixed sample of N rows")
    parser.add_argument("--show", action="store_true", help="list wrong verdicts and each kind")
    split = argv.index("--") if "--" in argv else len(argv)
    args = parser.parse_args(argv[:split])
    hook = argv[split + 1 :]
    if not hook:
        parser.error("give the hook command after --")
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    program = shutil.which(hook[0])
    if program is None:
        parser.error(f"hook not found: {hook[0]}")
    hook[0] = str(Path(program).absolute())
    cases = load_cases(args.cases, args.mode, args.limit)
    if not cases:
        parser.error(f"no {args.mode} cases in {args.cases}")
    with tempfile.TemporaryDirectory(prefix="scene", dir=scene_parent()) as folder:
        home = Path(folder)
        env = build_scene(home)
        run_case(Case("warm-up", "", "Bash", {"command": "true"}, "allow"), hook, home, env)
        results = [run_case(case, hook, home, env) for case in cases]
    report(results, args.show)
    return int(any(result.decision == "error" for result in results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
