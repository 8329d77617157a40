"""The exchanges with the server, without I/O, so that the sync and the async client share them.

Each is a generator that yields requests, and is sent their answers or thrown their errors.
"""

import logging
import math
import time
import uuid
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import httpx

from .actions import Action
from .encoding import encode
from .errors import ActionRefused, RequestError, ResultWithheld, Unavailable
from .settings import Settings
from .usage import Usage
from .verdicts import Scan, Verdict

T = TypeVar("T")
_MAX_POLL_SECONDS = 60
_logger = logging.getLogger("iaga_sentinel")


class Request(NamedTuple):
    method: str
    path: str
    content: bytes | None
    timeout: float


Exchange = Generator[Request, httpx.Response, T]


def inspect(
    settings: Settings, action: Action, session_id: str | None, usage: Usage | None
) -> Exchange[Verdict]:
    body = {
        "agentId": settings.agent_id,
        "framework": settings.framework,
        "action": _action(action),
        "metadata": _metadata(settings, action, session_id),
        "usage": usage and _usage(usage),
    }
    return _ask(Request("POST", "v1/inspect", encode(body), settings.timeout), Verdict.parse)


def scan(settings: Settings, action: Action, result: object, session_id: str | None) -> Exchange[Scan]:
    body = {
        "requestId": str(uuid.uuid4()),
        "agentId": settings.agent_id,
        "toolName": action.tool,
        "action": _action(action),
        "responsePayload": result,
        "metadata": _metadata(settings, action, session_id),
    }
    return _ask(Request("POST", "v1/response/scan", encode(body), settings.timeout), Scan.parse)


def enforce(
    settings: Settings, action: Action, session_id: str | None, usage: Usage | None
) -> Exchange[Verdict | None]:
    verdict = yield from _or_fail_open(settings, action, inspect(settings, action, session_id, usage))
    if verdict is None:
        return None
    # From here on nothing fails open: the guard has spoken.
    deadline = time.monotonic() + settings.wait_for_review
    while verdict.decision == "review" and verdict.review_id and (left := deadline - time.monotonic()) > 0:
        wait = math.ceil(min(left, _MAX_POLL_SECONDS))
        path = f"v1/reviews/{quote(verdict.review_id, safe='')}?wait={wait}"
        status = yield from _ask(
            Request("GET", path, None, wait + settings.timeout), lambda json: json["status"]
        )
        if status == "approved":
            # This spends the approval. The usage has been counted.
            verdict = yield from inspect(settings, action, session_id, None)
        elif status != "pending":
            raise ActionRefused.of(action.tool, verdict, rejected=status == "rejected")
    if verdict.decision != "allow":
        raise ActionRefused.of(action.tool, verdict)
    return verdict


def enforce_result(
    settings: Settings, action: Action, result: object, session_id: str | None
) -> Exchange[None]:
    found = yield from _or_fail_open(settings, action, scan(settings, action, result, session_id))
    if found and found.decision != "allow":
        raise ResultWithheld.of(action.tool, found)


def _or_fail_open(settings: Settings, action: Action, exchange: Exchange[T]) -> Exchange[T | None]:
    try:
        return (yield from exchange)
    except Unavailable as error:
        if settings.fail_closed:
            raise
        _logger.warning("%r goes unjudged and without a receipt: %s", action.tool, error)
        return None


def _ask(request: Request, parse: Callable[[Any], T]) -> Exchange[T]:
    try:
        response = yield request
    except httpx.TransportError as error:
        raise Unavailable(f"iaga gave no answer: {error!r}") from error
    if response.status_code != 200:
        message = f"iaga answered {response.status_code}: {response.text[:300]!r}"
        raise (
            Unavailable(message) if response.is_server_error else RequestError(message, response.status_code)
        )
    try:
        return parse(response.json())
    except (KeyError, TypeError, ValueError) as error:
        raise RequestError(f"the server at base_url does not answer as iaga does: {error!r}") from error


def _action(action: Action) -> dict[str, Any]:
    return {"type": action.type, "toolName": action.tool, "payload": action.arguments}


def _metadata(settings: Settings, action: Action, session_id: str | None) -> dict[str, Any]:
    guessed = {"typeIsGuessed": True} if action.type_is_guessed else {}
    return {"sessionId": settings.session(session_id), **guessed}


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "provider": usage.provider,
        "model": usage.model,
        "promptTokens": usage.prompt_tokens,
        "completionTokens": usage.completion_tokens,
        "cacheReadTokens": usage.cache_read_tokens,
        "cacheWriteTokens": usage.cache_write_tokens,
        "costUsd": usage.cost_usd,
    }
