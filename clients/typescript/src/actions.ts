export type ActionType = "shell" | "file_read" | "file_write" | "http" | "db_query" | "email" | "custom";

export interface Action {
  type: ActionType;
  toolName: string;
  payload: Record<string, unknown>;
  /** Then the guard finds the call's effects from its arguments, since a name can mislead. */
  typeIsGuessed?: boolean;
}

// The rule of `iaga proxy`: the first type that has a word anywhere in the tool's name.
const TYPE_WORDS: [type: ActionType, words: string][] = [
  ["file_read", "read get list search"],
  ["file_write", "write create update edit"],
  ["shell", "exec run shell bash command"],
  ["http", "http fetch request curl"],
  ["db_query", "query sql db database"],
  ["email", "email mail send"],
];

// The guard finds a bare value only under the name of what it is. These words of a tool's name tell.
const BARE_NAMES: [name: string, words: string][] = [
  ["command", "shell bash sh terminal command powershell"],
  ["query", "query sql db database"],
  ["url", "http requests curl url"],
  ["path", "file directory"],
  ["code", "python"],
];

const BARE_NAME_OF_TYPE: Partial<Record<ActionType, string>> = {
  shell: "command",
  file_read: "path",
  file_write: "path",
  http: "url",
  db_query: "query",
  email: "to",
};

/** A call of a tool. Its type is guessed from the name unless given. */
export function action(toolName: string, input: unknown, type?: ActionType): Action {
  const payload = isRecord(input) ? input : { [bareName(toolName, type)]: input };
  if (type) return { type, toolName, payload };
  return { type: guessType(toolName), toolName, payload, typeIsGuessed: true };
}

function guessType(toolName: string): ActionType {
  const name = toolName.toLowerCase();
  const fitting = TYPE_WORDS.find(([, words]) => words.split(" ").some((word) => name.includes(word)));
  return fitting?.[0] ?? "custom";
}

function bareName(toolName: string, given?: ActionType): string {
  const words = toolName
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z0-9]+/);
  const ofName = BARE_NAMES.find(([, cues]) => cues.split(" ").some((cue) => words.includes(cue)))?.[0];
  return (given && BARE_NAME_OF_TYPE[given]) ?? ofName ?? "input";
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
