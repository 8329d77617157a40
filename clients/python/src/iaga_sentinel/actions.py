"""A tool call, and the type of action that it stands for."""

import re
from collections.abc import Mapping
from typing import Any, Literal

ActionType = Literal["shell", "file_read", "file_write", "http", "db_query", "email", "custom"]

# The rule of `iaga proxy`: the first type that has a word anywhere in the tool's name.
_TYPE_WORDS: dict[ActionType, str] = {
    "file_read": "read get list search",
    "file_write": "write create update edit",
    "shell": "exec run shell bash command",
    "http": "http fetch request curl",
    "db_query": "query sql db database",
    "email": "email mail send",
}
# The guard finds a bare text only under the name of what it is. These words of a tool's name tell.
_BARE_NAMES = {
    "command": "shell bash sh terminal command powershell",
    "query": "query sql db database",
    "url": "http requests curl url",
    "path": "file directory",
    "code": "python",
}
_BARE_NAME_OF_TYPE: dict[ActionType, str] = {
    "shell": "command",
    "file_read": "path",
    "file_write": "path",
    "http": "url",
    "db_query": "query",
    "email": "to",
}


class Action:
    """A call of `tool`. Its `type` is guessed from the name unless given."""

    def __init__(self, tool: str, arguments: Mapping[str, Any] | str, type: ActionType | None = None) -> None:
        self.tool = tool
        self.arguments = (
            {_bare_name(tool, type): arguments} if isinstance(arguments, str) else dict(arguments)
        )
        self.type: ActionType = type or _guess_type(tool)
        self.type_is_guessed = not type
        """Then the guard finds the call's effects from its arguments, since a name can mislead."""

    def __repr__(self) -> str:
        return f"<Action {self.tool} ({self.type})>"


def _guess_type(tool: str) -> ActionType:
    name = tool.lower()
    fitting = (type for type, words in _TYPE_WORDS.items() if any(word in name for word in words.split()))
    return next(fitting, "custom")


def _bare_name(tool: str, given: ActionType | None) -> str:
    if given in _BARE_NAME_OF_TYPE:
        return _BARE_NAME_OF_TYPE[given]
    words = set(re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", tool).lower()))
    return next((name for name, cues in _BARE_NAMES.items() if words & set(cues.split())), "input")
