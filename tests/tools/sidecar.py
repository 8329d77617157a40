"""Start, stop and query one `iaga serve` child on 127.0.0.1, in a throwaway HOME (Linux)."""

from __future__ import annotations

import argparse
import http.client
import json
import os
import re
import resource
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
AGENT = "openclaw-builder-01"
NO_LIMIT = dict.fromkeys(("maxPerMinute", "maxPerHour", "burstLimit"), 2_000_000_000)
TRANSPORT_ERRORS = (OSError, http.client.HTTPException)
CODE_CACHE = tempfile.TemporaryDirectory(prefix="sidecar-cache-")  # one compile for all servers

Json = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    ms: float

    def json(self) -> Any:
        return json.loads(self.body)


def parser(doc: str | None, port: int) -> argparse.ArgumentParser:
    p = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawTextHelpFormatter)
    p.add_argument("binary", type=Path, help="path of an `iaga` binary")
    p.add_argument("--port", type=int, default=port)
    return p


def action(kind: str, tool: str, payload: Json, session: str | None = None, **extra: Any) -> Json:
    """An inspect request from the demo agent. Payloads are data: nothing runs or fetches them."""
    body = {
        "agentId": AGENT,
        "framework": "langchain",
        "action": {"type": kind, "toolName": tool, "payload": payload},
        **extra,
    }
    return body | ({"metadata": {"sessionId": session}} if session else {})


def file_read(session: str | None = None, path: str = "README.md", **extra: Any) -> Json:
    return action("file_read", "filesystem.read", {"path": path}, session, **extra)


class Sidecar:
    """`with Sidecar(...) as s` gives a ready server whose rate limit is out of the way."""

    def __init__(self, binary: Path, port: int, *, auth: bool = False, memory_mb: int = 0) -> None:
        self.binary, self.port, self.auth, self.memory_mb = binary.resolve(), port, auth, memory_mb
        self._tmp = tempfile.TemporaryDirectory(prefix="sidecar-")
        self.home = Path(self._tmp.name)
        self.log = self.home / "server.log"
        self.env = {
            "PATH": os.defpath,
            "HOME": str(self.home),
            "IAGA_SENTINEL_HOST": HOST,
            "IAGA_SENTINEL_CACHE_DIR": CODE_CACHE.name,
        }
        if not auth:
            self.env["IAGA_SENTINEL_OPEN_MODE"] = "true"
        self.headers = {"Content-Type": "application/json"}
        self.proc: subprocess.Popen[bytes] | None = None
        self.startup_ms = 0.0

    def __enter__(self) -> Sidecar:
        try:
            if self.auth:
                made = self.cli("gen-key", "--label", "stress")
                key = re.search(r"\biaga_[\w-]{16,}", made.stdout)
                if not key:
                    raise RuntimeError(f"gen-key printed no key: {made.stderr[-500:]}")
                self.headers["Authorization"] = f"Bearer {key[0]}"
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._tmp.cleanup()

    def start(self) -> None:
        """Start, or restart on the same files. Refuses a port that someone else holds."""
        socket.create_server((HOST, self.port)).close()
        began = time.monotonic()
        with self.log.open("ab") as log:
            self.proc = subprocess.Popen(
                [self.binary, *self.arguments()],
                cwd=self.home,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        if self.memory_mb:
            resource.prlimit(self.proc.pid, resource.RLIMIT_DATA, (self.memory_mb << 20,) * 2)
        while self.status("/health") != 200:
            if not self.running() or time.monotonic() - began > 60:
                raise RuntimeError(f"no server: {self.log.read_text(errors='replace')[-800:]}")
            time.sleep(0.005)
        self.startup_ms = (time.monotonic() - began) * 1000
        self.lift_rate_limit()

    def arguments(self) -> list[str]:
        return ["serve", "--seed-demo", "--port", str(self.port)]

    def lift_rate_limit(self) -> None:
        if (reply := self.request("/v1/rate-limit/config", NO_LIMIT)).status != 200:
            raise RuntimeError(f"cannot raise the rate limit: {reply}")

    def stop(self, sig: signal.Signals = signal.SIGTERM) -> None:
        if self.proc:
            self.proc.send_signal(sig)
            try:
                self.proc.wait(10)
            except subprocess.TimeoutExpired:
                self.proc.kill()
                self.proc.wait()

    def running(self) -> bool:
        return self.proc is not None and self.proc.poll() is None

    def cli(self, *args: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.binary, *args],
            cwd=self.home,
            env=self.env,
            timeout=120,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def request(self, path: str, body: Json | bytes | None = None, timeout: float = 60) -> Reply:
        """GET, or POST when there is a body, on a new connection."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=timeout)) as conn:
            began = time.perf_counter()
            conn.connect()  # a reset here leaves no socket to read from
            with suppress(BrokenPipeError, ConnectionResetError):  # refused early: read why
                conn.request("GET" if data is None else "POST", path, data, self.headers)
            response = conn.getresponse()
            return Reply(response.status, response.read(), (time.perf_counter() - began) * 1000)

    def status(self, path: str, body: Json | None = None) -> int:
        """The HTTP status, or 0 when no answer came."""
        try:
            return self.request(path, body, timeout=20).status
        except TRANSPORT_ERRORS:
            return 0

    def get(self, path: str) -> Any:
        if (reply := self.request(path)).status != 200:
            raise RuntimeError(f"GET {path}: {reply}")
        return reply.json()

    def receipt_counts(self) -> dict[str, int]:
        return {r["run_id"]: r["receipt_count"] for r in self.get("/v1/receipts?limit=1000")["runs"]}

    def audit_rows(self) -> int:
        return int(self.get("/v1/audit/stats")["totalEvents"])

    def _proc_file(self, name: str) -> str:
        assert self.proc
        return Path(f"/proc/{self.proc.pid}/{name}").read_text()

    def cpu_ms(self) -> float:
        """User plus system time of all the server's threads."""
        fields = self._proc_file("stat").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")

    def settled_cpu_ms(self) -> float:
        """`cpu_ms` once background writes have stopped (waits 15 s at most)."""
        cpu = self.cpu_ms()
        for _ in range(50):
            time.sleep(0.3)
            before, cpu = cpu, self.cpu_ms()
            if cpu == before:
                break
        return cpu

    def rss_mb(self, peak: bool = False) -> float:
        kb = self._proc_file("status").split("VmHWM:" if peak else "VmRSS:")[1].split()[0]
        return round(int(kb) / 1024, 1)
