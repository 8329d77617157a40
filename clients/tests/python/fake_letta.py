"""A Letta server as `letta-client` describes it, whose model asks for the calls of a script."""

import json


class FakeLetta:
    def __init__(self, *rounds, results=()):
        """Each round is the arguments of the `shell` calls that the model makes at once.

        Approved calls return `results` in turn, and then "done".
        """
        self.results = iter(results)
        self.rounds = list(rounds)
        self.needs_approval = False
        self.pending = None
        self.ran = []
        self.reasons = []

    def answer(self, method, path, body):
        match method, path.partition("?")[0].split("/")[3:]:
            case "GET", [agent_id]:
                return 200, self.agent(agent_id)
            case "PATCH", [agent_id, "tools", "approval", "shell"]:
                self.needs_approval = body["requires_approval"]
                return 200, self.agent(agent_id)
            case "POST", [_, "messages"]:
                return self.receive(*body["messages"])
        return 404, {}

    def agent(self, agent_id):
        return {
            "id": agent_id,
            "llm_config": {"model": "claude-sonnet-4-6", "model_endpoint_type": "anthropic"},
            "tools": [{"id": "tool-1", "name": "shell"}],
            "tool_rules": [{"type": "requires_approval", "tool_name": "shell"}] * self.needs_approval,
            "pending_approval": self.pending,
        }

    def receive(self, message):
        waiting = {call["tool_call_id"]: call for call in self.pending["tool_calls"]} if self.pending else {}
        approvals = message.get("approvals", [])
        if [approval["tool_call_id"] for approval in approvals] != list(waiting):
            return 400, {"detail": "answer exactly the pending calls"}
        for approval in approvals:
            if approval["approve"]:
                self.ran.append(json.loads(waiting[approval["tool_call_id"]]["arguments"])["command"])
            else:
                self.reasons.append(approval["reason"])
        returned = [self.report(approvals)] if approvals else []
        while self.rounds and not self.needs_approval:
            self.ran += [json.loads(arguments)["command"] for arguments in self.rounds.pop(0)]
        self.pending = self.request(self.rounds.pop(0)) if self.rounds else None
        last = self.pending or {"id": "m", "message_type": "assistant_message", "content": "Done."}
        return 200, {
            "messages": [*returned, last],
            "stop_reason": {"stop_reason": "requires_approval" if self.pending else "end_turn"},
            "usage": {"prompt_tokens": 100, "completion_tokens": 10},
        }

    def report(self, approvals):
        returns = [
            {
                "tool_call_id": approval["tool_call_id"],
                "status": "success" if approval["approve"] else "error",
                "tool_return": next(self.results, "done") if approval["approve"] else approval["reason"],
            }
            for approval in approvals
        ]
        header = {"id": "m", "date": "2026-01-01T00:00:00Z", "message_type": "tool_return_message"}
        return header | returns[0] | ({"tool_returns": returns} if len(returns) > 1 else {})

    @staticmethod
    def request(several):
        calls = [
            {"name": "shell", "arguments": text, "tool_call_id": f"c{n}"} for n, text in enumerate(several)
        ]
        return {
            "id": "m",
            "date": "2026-01-01T00:00:00Z",
            "message_type": "approval_request_message",
            "tool_call": calls[0],
            "tool_calls": calls,
        }


def commands(*lines):
    return [json.dumps({"command": line}) for line in lines]
