"""Lets an iaga server answer a Letta agent's requests for approval.

Letta runs tools on its own server, and stops before those that require approval.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Unpack

from letta_client import Letta
from letta_client.types import AgentState, ToolReturnMessage
from letta_client.types.agents import ApprovalRequestMessage, LettaResponse, Message, ToolReturn
from letta_client.types.agents.approval_return_param import ApprovalReturnParam

from iaga_sentinel import (
    Action,
    ActionRefused,
    ActionType,
    Options,
    ResultWithheld,
    SentinelClient,
    SentinelError,
    Unavailable,
    Usage,
    UsageMeter,
)
from iaga_sentinel.settings import variable

__all__ = ["SentinelLetta"]


class SentinelLetta:
    """Fails closed unless told otherwise. `action_types` are by tool."""

    def __init__(
        self, letta: Letta, *, action_types: dict[str, ActionType] | None = None, **options: Unpack[Options]
    ) -> None:
        options.setdefault("agent_id", variable("AGENT_ID") or "letta-agent")
        options.setdefault("framework", "letta")
        options.setdefault("fail_closed", True)
        self.client = SentinelClient(**options)
        self._letta = letta
        self._action_types = action_types or {}
        self._meter = UsageMeter()

    def send(self, letta_agent_id: str, text: str, *, max_rounds: int = 50) -> list[Message]:
        """Runs one turn, with each tool call judged, and returns its messages."""
        agent = self._letta.agents.retrieve(letta_agent_id, include=["agent.tools", "agent.pending_approval"])
        self._require_approval(agent)
        # Letta takes no new message while an earlier turn waits.
        left_over = [agent.pending_approval] if agent.pending_approval else []
        messages = self._settle(agent, left_over, max_rounds)
        response = self._letta.agents.messages.create(agent.id, messages=[{"role": "user", "content": text}])
        self._count(agent, response)
        return [*messages, *response.messages, *self._settle(agent, response.messages, max_rounds)]

    def _require_approval(self, agent: AgentState) -> None:
        covered = {rule.tool_name for rule in agent.tool_rules or [] if rule.type == "requires_approval"}
        for tool in agent.tools:
            if tool.name and tool.name not in covered:
                self._letta.agents.tools.update_approval(
                    tool.name, agent_id=agent.id, body_requires_approval=True
                )

    def _settle(self, agent: AgentState, latest: Iterable[Message], max_rounds: int) -> list[Message]:
        """Answers requests until the agent makes no more, and returns what it said meanwhile."""
        messages: list[Message] = []
        rounds = 0
        while calls := _requested_calls(latest):
            if (rounds := rounds + 1) > max_rounds:
                raise SentinelError(f"the agent still calls tools after max_rounds={max_rounds}")
            actions = {call_id: self._action(*call) for call_id, call in calls.items()}
            approvals = [self._answer(agent, call_id, action) for call_id, action in actions.items()]
            response = self._letta.agents.messages.create(
                agent.id, messages=[{"type": "approval", "approvals": approvals}]
            )
            self._count(agent, response)
            if self.client.settings.scan_results:
                approved = {
                    each["tool_call_id"]: actions[each["tool_call_id"]]
                    for each in approvals
                    if each["approve"]
                }
                self._scan(agent, approved, response.messages)
            latest = response.messages
            messages += response.messages
        return messages

    def _action(self, tool: str, arguments: str) -> Action | None:
        try:
            parsed = json.loads(arguments or "{}")
        except ValueError:
            return None
        return (
            Action(tool, parsed, self._action_types.get(tool)) if tool and isinstance(parsed, dict) else None
        )

    def _answer(self, agent: AgentState, call_id: str, action: Action | None) -> ApprovalReturnParam:
        denial: ApprovalReturnParam = {"type": "approval", "tool_call_id": call_id, "approve": False}
        if not action:
            return {**denial, "reason": "iaga needs a tool's name, and its arguments as a JSON object."}
        try:
            self.client.enforce(action, session_id=agent.id, usage=self._meter.take(agent.id))
        except (ActionRefused, Unavailable) as refusal:
            return {**denial, "reason": str(refusal)}
        return {**denial, "approve": True}

    def _scan(self, agent: AgentState, approved: dict[str, Action | None], messages: list[Message]) -> None:
        """The model has read them all, so the session must learn of each before one ends the turn."""
        withheld = []
        for returned in _returns(messages):
            if action := approved.get(returned.tool_call_id):
                result = [_text(returned), returned.stdout, returned.stderr]
                try:
                    self.client.enforce_result(action, result, session_id=agent.id)
                except ResultWithheld as refusal:
                    withheld.append(refusal)
        if withheld:
            raise withheld[0]

    def _count(self, agent: AgentState, response: LettaResponse) -> None:
        counts = response.usage
        if counts.prompt_tokens or counts.completion_tokens:
            usage = Usage(
                provider=agent.llm_config.api_model_endpoint_type,
                model=agent.llm_config.model,
                prompt_tokens=counts.prompt_tokens or 0,
                completion_tokens=counts.completion_tokens or 0,
                cache_read_tokens=counts.cached_input_tokens or 0,
                cache_write_tokens=counts.cache_write_tokens or 0,
            )
            self._meter.add(agent.id, usage)


def _returns(messages: Iterable[Message]) -> Iterator[ToolReturn | ToolReturnMessage]:
    for message in messages:
        if isinstance(message, ToolReturnMessage):
            # The message's own fields repeat the first of them, or stand alone.
            yield from message.tool_returns or (message,)


def _text(returned: ToolReturn | ToolReturnMessage) -> str:
    """Without its images."""
    parts = returned.tool_return
    return parts if isinstance(parts, str) else "\n".join(getattr(part, "text", "") for part in parts)


def _requested_calls(messages: Iterable[Message]) -> dict[str, tuple[str, str]]:
    """The tool and the arguments of each, by its id."""
    calls = {}
    for message in messages:
        if isinstance(message, ApprovalRequestMessage):
            several = message.tool_calls if isinstance(message.tool_calls, list) else []
            # `tool_call` repeats the first of them, or stands alone.
            for call in [message.tool_call, *several]:
                calls[call.tool_call_id or ""] = (call.name or "", call.arguments or "")
    return calls
