import asyncio
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
from support import BLOCKED, REVIEWED, ROOT, leak

import iaga_sentinel
from iaga_sentinel import (
    Action,
    ActionRefused,
    AsyncSentinelClient,
    RequestError,
    SentinelClient,
    Unavailable,
    Usage,
    UsageMeter,
)

LS = Action("shell", "ls")
ALLOW = {"decision": "allow", "risk": {"score": 0}, "findings": []}


class Blocking:
    """The async client with the sync one's manners, so that each test covers both."""

    def __init__(self, runner, **options):
        self.runner, self.client = runner, AsyncSentinelClient(**options)

    def __getattr__(self, name):
        return lambda *args, **kwargs: self.runner.run(getattr(self.client, name)(*args, **kwargs))


@pytest.fixture(params=["sync", "async"])
def connect(request):
    with asyncio.Runner() as runner:
        yield SentinelClient if request.param == "sync" else lambda **options: Blocking(runner, **options)


def test_the_wheel_is_what_is_tested_and_needs_no_framework():
    assert ROOT not in Path(iaga_sentinel.__file__).parents
    assert Path(iaga_sentinel.__file__).with_name("py.typed").exists()
    code = "import sys; from iaga_sentinel import *; import iaga_sentinel.adapters; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"mcp", "langchain_core", "pydantic"} & set(modules)


def test_types_are_guessed_as_by_the_proxy():
    for tool, kind in json.loads((ROOT / "clients/tests/action-types.json").read_text()):
        assert Action(tool, {}).type == kind, tool


def test_a_bare_text_is_named_by_the_given_type_or_else_the_tool():
    for tool, name in [("readQuery", "query"), ("run_python", "code"), ("create_ticket", "input")]:
        assert Action(tool, "x").arguments == {name: "x"}
    given = Action("read_file", "ls", "shell")
    assert (given.type, given.arguments) == ("shell", {"command": "ls"})


def test_only_a_guessed_type_is_flagged(connect, stub):
    stub.answers = [(200, {**ALLOW, "riskScore": 0})] * 4
    client = connect(agent_id="agent", base_url=stub.url, session_id="s")
    for action in (LS, Action("shell", "ls", "shell")):
        client.inspect(action)
        client.scan(action, "done")
    guessed, given = {"sessionId": "s", "typeIsGuessed": True}, {"sessionId": "s"}
    assert [body["metadata"] for body in stub.bodies] == [guessed, guessed, given, given]


def test_each_call_has_a_verdict_and_one_receipt(connect, guard):
    client = connect(**guard.options, session_id="s")
    assert client.enforce(LS).run_id == f"{guard.agent_id}:s"
    assert client.inspect(Action("shell", REVIEWED)).decision == "review"
    with pytest.raises(PermissionError, match=r"risk-rules\[") as raised:
        client.enforce(Action("shell", BLOCKED))
    assert pickle.loads(pickle.dumps(raised.value)).verdict.decision == "block"
    assert guard.receipts("s") == ["allow", "review", "block"]


def test_an_approval_serves_once_and_usage_counts_once(connect, guard):
    client, action = connect(**guard.options, wait_for_review=60), Action("shell", REVIEWED)
    with guard.person("approved"):
        assert client.enforce(action, usage=Usage("acme", "m", 50, 20)).decision == "allow"
    assert guard.tokens() == 70
    with guard.person("rejected"), pytest.raises(ActionRefused, match="A person rejected"):
        client.enforce(action)


def test_a_review_that_nobody_answers_raises(connect, guard):
    with pytest.raises(ActionRefused, match="approval") as raised:
        connect(**guard.options, wait_for_review=0.1).enforce(Action("shell", REVIEWED))
    assert [raised.value.verdict.review_id] == guard.pending()


def test_a_scan_redacts(connect, guard):
    secret = leak()
    scan = connect(**guard.options).scan(LS, {"stdout": secret.encode()})
    assert (scan.decision, scan.redacted) == ("block", {"stdout": "DB_PASSWORD=[REDACTED-PASSWORD]"})


def test_an_outage_fails_open_with_a_warning_unless_told_otherwise(connect, down, stub, caplog):
    stub.answers = [(503, "busy")] * 2
    stubbed = {"agent_id": "agent", "base_url": stub.url}
    for options in (down, stubbed, {**stubbed, "timeout": 0.05}):
        caplog.clear()
        assert connect(**options).enforce(LS) is None
        assert "unjudged" in caplog.text
        with pytest.raises(Unavailable):
            connect(**options, fail_closed=True).enforce(LS)


@pytest.mark.parametrize("answers", [[], [(200, {"status": "approved"})]])
def test_an_outage_after_a_review_does_not_fail_open(connect, stub, answers):
    stub.answers = [(200, {**ALLOW, "decision": "review", "reviewRequestId": "r"}), *answers, (503, "")]
    with pytest.raises(Unavailable):
        connect(agent_id="agent", base_url=stub.url, wait_for_review=60).enforce(LS)


def test_a_4xx_raises(connect, guard):
    with pytest.raises(RequestError) as raised:
        connect(**{**guard.options, "api_key": "unknown"}).enforce(LS)
    assert raised.value.status == 401


@pytest.mark.parametrize(
    "answer", [(200, "<html>"), (200, {}), (200, {**ALLOW, "decision": "ok"}), (302, "")]
)
def test_a_foreign_answer_raises(connect, stub, answer):
    stub.answers = [answer]
    with pytest.raises(RequestError):
        connect(agent_id="agent", base_url=stub.url).enforce(LS)


def test_what_cannot_be_sent_does_not_fail_open(connect, down):
    circle = []
    circle.append(circle)
    for value, cause in [("x" * (2 << 20), "the limit is 2097152"), (circle, "contains itself")]:
        with pytest.raises(RequestError, match=cause):
            connect(**down).enforce(Action("tool", {"value": value}))


@pytest.mark.parametrize(
    "option",
    [
        {"base_url": "localhost:1"},
        {"api_key": "a\nb"},
        {"timeout": 0},
        {"agent_id": ""},
        {"failclosed": True},
    ],
)
def test_a_bad_option_is_refused_at_once(down, option):
    with pytest.raises((ValueError, TypeError), match=next(iter(option))):
        SentinelClient(**down | option)


def test_one_connection_serves_all_calls_and_no_proxy(connect, stub, down, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", down["base_url"])
    stub.answers = [(200, ALLOW)] * 3
    client = connect(agent_id="agent", base_url=stub.url)
    assert [client.inspect(LS).decision for _ in range(3)] == ["allow"] * 3
    assert len(stub.peers) == 1


def test_any_value_beside_a_command_leaves_it_blocked(guard):
    chance = random.Random(7)
    leaves = [float("nan"), 1e308, 2**80, b"\xff", "\udc80", "é\0", Path("a"), None, object(), frozenset("a")]

    def value(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice(leaves)
        items = [value(depth - 1) for _ in range(3)]
        return chance.choice([items, tuple(items), {chance.choice(leaves): item for item in items}])

    with SentinelClient(**guard.options) as client:
        for _ in range(25):
            assert client.inspect(Action("shell", {"command": BLOCKED, "more": value(3)})).decision == "block"


def test_the_meter_keeps_sessions_and_models_apart():
    meter = UsageMeter()
    for session, model in [("a", "m"), ("b", "m"), ("a", "n"), ("a", "m")]:
        meter.add(session, Usage("p", model, 10, 1))
    assert [meter.take("a") for _ in range(3)] == [Usage("p", "m", 20, 2), Usage("p", "n", 10, 1), None]
    assert meter.take("b") == Usage("p", "m", 10, 1)
