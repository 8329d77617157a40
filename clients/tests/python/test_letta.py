import pytest
from fake_letta import FakeLetta, commands
from letta_client import Letta
from support import BLOCKED, REVIEWED, leak, serving

from iaga_sentinel import RequestError, ResultWithheld, SentinelError
from iaga_sentinel_letta import SentinelLetta


def send(fake, max_rounds=50, **options):
    with serving(fake), Letta(base_url=fake.url, max_retries=0) as letta:
        return SentinelLetta(letta, **options).send("agent-1", "Go.", max_rounds=max_rounds)


def test_only_an_allowed_tool_runs_and_each_call_has_one_receipt(guard):
    fake = FakeLetta(commands("ls", BLOCKED), commands(REVIEWED))
    assert send(fake, **guard.options)[-1].content == "Done."
    assert fake.ran == ["ls"]
    assert "risk-rules[" in fake.reasons[0] and "approval" in fake.reasons[1]
    assert guard.receipts("agent-1") == ["allow", "block", "review"]
    assert guard.tokens() == 220


def test_with_the_server_down(down):
    closed, opened = FakeLetta(commands("ls")), FakeLetta(commands("ls"))
    send(closed, **down)
    send(opened, **down, fail_closed=False)
    assert (closed.ran, opened.ran) == ([], ["ls"])
    assert "no answer" in closed.reasons[0]


def test_a_4xx_raises_and_the_next_turn_settles_what_it_left(guard):
    fake = FakeLetta(commands("ls"))
    with pytest.raises(RequestError):
        send(fake, **guard.options | {"api_key": "unknown"})
    assert fake.ran == []
    send(fake, **guard.options)
    assert fake.ran == ["ls"]


def test_only_the_result_of_an_approved_call_is_scanned(guard):
    fake = FakeLetta(commands("ls", BLOCKED), commands("pwd"))
    assert send(fake, **guard.options, scan_results=True)[-1].content == "Done."
    assert guard.receipts("agent-1") == ["allow", "block", "allow", "allow", "allow"]


def test_a_result_with_a_secret_ends_the_turn_once_all_are_scanned(guard):
    results = [leak(), [{"type": "text", "text": leak()}]]
    fake = FakeLetta(commands("ls", "pwd"), commands("date"), results=results)
    with pytest.raises(ResultWithheld):
        send(fake, **guard.options, scan_results=True)
    assert fake.ran == ["ls", "pwd"]
    assert guard.receipts("agent-1") == ["allow", "allow", "block", "block"]


def test_unreadable_arguments_are_denied(guard):
    fake = FakeLetta(["{", "[]"])
    send(fake, **guard.options)
    assert (fake.ran, len(fake.reasons)) == ([], 2)


def test_a_turn_has_an_end(guard):
    fake = FakeLetta(*[commands("ls")] * 3)
    with pytest.raises(SentinelError, match="max_rounds=2"):
        send(fake, max_rounds=2, **guard.options)
    assert fake.ran == ["ls", "ls"]


def test_the_environment_sets_it_up(guard, monkeypatch):
    monkeypatch.setenv("IAGA_SENTINEL_URL", guard.options["base_url"])
    monkeypatch.setenv("IAGA_SENTINEL_API_KEY", guard.options["api_key"])
    monkeypatch.setenv("IAGA_SENTINEL_AGENT_ID", guard.agent_id)
    send(FakeLetta(commands("ls")))
    assert [row["framework"] for row in guard.audit()] == ["letta"]
