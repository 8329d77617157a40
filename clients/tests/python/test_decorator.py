import asyncio
import inspect
from dataclasses import dataclass

import pytest
from support import BLOCKED, REVIEWED, leak

from iaga_sentinel import ActionRefused, ResultWithheld, Unavailable, governed


@pytest.fixture(params=["plain", "coroutine", "generator", "async generator"])
def make(request):
    """Gives a guarded shell of one kind as a plain function, and the commands that reached its body."""

    def make(result="done", **options):
        ran = []

        def plain(command):
            ran.append(command)
            return result

        async def coroutine(command):
            return plain(command)

        def generator(command):
            yield plain(command)

        async def async_generator(command):
            yield plain(command)

        async def first(items):
            return await anext(items)

        function, finish = {
            "plain": (plain, lambda value: value),
            "coroutine": (coroutine, asyncio.run),
            "generator": (generator, next),
            "async generator": (async_generator, lambda items: asyncio.run(first(items))),
        }[request.param]
        guarded = governed(tool_name="shell", **options)(function)
        assert inspect.signature(guarded) == inspect.signature(function)
        return lambda command: finish(guarded(command)), ran

    return make


def test_only_an_allowed_body_runs_and_each_call_has_one_receipt(make, guard):
    shell, ran = make(**guard.options, session_id=lambda: "s")
    assert shell("ls") == "done"
    for command in (REVIEWED, BLOCKED):
        with pytest.raises(PermissionError):
            shell(command)
    assert ran == ["ls"]
    assert guard.receipts("s") == ["allow", "review", "block"]


def test_an_approved_body_runs_once(make, guard):
    shell, ran = make(**guard.options, wait_for_review=60)
    with guard.person("approved"):
        shell(REVIEWED)
    assert ran == [REVIEWED]


def test_with_the_server_down(make, down):
    assert make(**down, scan_results=True)[0]("ls") == "done"
    shell, ran = make(**down, fail_closed=True)
    with pytest.raises(Unavailable):
        shell("ls")
    assert ran == []


def test_a_result_with_a_secret_is_withheld(make, guard):
    assert make(**guard.options, scan_results=True)[0]("ls") == "done"
    secret = leak()
    with pytest.raises(ResultWithheld) as raised:
        make(secret, **guard.options, scan_results=True)[0]("ls")
    assert secret[-12:] not in f"{raised.value} {raised.value.scan.redacted}"


def test_a_name_that_says_file_read_hides_no_query_or_command(guard):
    guarded, ran = governed(**guard.options), []

    @guarded
    def read_query(query):
        ran.append(query)

    @guarded
    def get_output(command):
        ran.append(command)

    for tool, harmless, harmful in [
        (read_query, "SELECT 1", "DROP TABLE users"),
        (get_output, "ls -l", BLOCKED),
    ]:
        tool(harmless)
        with pytest.raises(ActionRefused, match=r"risk-rules\["):
            tool(harmful)
    assert ran == ["SELECT 1", "ls -l"]
    assert [row["actionType"] for row in guard.audit()] == ["file_read"] * 4


def test_a_command_is_found_however_it_is_passed(guard):
    guarded = governed(**guard.options)

    @dataclass
    class Job:
        command: str

    class Tools:
        @guarded
        def shell(self, command=BLOCKED, cwd=None):
            pytest.fail("it ran")

    @guarded
    def bash(**arguments):
        pytest.fail("it ran")

    @guarded
    def run(job):
        pytest.fail("it ran")

    for call in (
        Tools().shell,
        lambda: bash(cmd=BLOCKED),
        lambda: run(Job(BLOCKED)),
        lambda: run({"cmd": BLOCKED}),
    ):
        with pytest.raises(ActionRefused, match=r"risk-rules\["):
            call()
    assert [(row["actionType"], row["decision"]) for row in guard.audit()] == [("shell", "block")] * 4
