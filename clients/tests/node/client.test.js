import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { action, governed, SentinelClient } from "@iaga-sentinel/sdk";

import { BLOCKED, leak, pretendShell, REVIEWED, startIaga, stub } from "./support.js";

const iaga = await startIaga();
after(iaga.stop);

const LS = action("shell", "ls");
const ALLOW = { decision: "allow", findings: [] };

test("types are guessed as by the proxy", () => {
  for (const [tool, type] of JSON.parse(readFileSync(new URL("../action-types.json", import.meta.url)))) {
    assert.equal(action(tool, {}).type, type, tool);
  }
});

test("a bare value is named by the given type, or else the tool", () => {
  const names = { readQuery: "query", run_python: "code", create_ticket: "input" };
  for (const [tool, name] of Object.entries(names)) {
    assert.deepEqual(action(tool, "x").payload, { [name]: "x" });
  }
  assert.deepEqual(action("read_file", "ls", "shell").payload, { command: "ls" });
});

test("only a guessed type is flagged", async (t) => {
  const { options, bodies } = await stub(t, ...Array(4).fill([200, ALLOW]));
  const client = new SentinelClient(options);
  for (const call of [LS, action("shell", "ls", "shell")]) {
    await client.inspect(call);
    await client.scan(call, "done");
  }
  assert.deepEqual(
    bodies.map((body) => JSON.parse(body).metadata),
    [{ typeIsGuessed: true }, { typeIsGuessed: true }, {}, {}],
  );
});

test("a name that says file_read hides no query or command", async () => {
  const [guard, ran] = [iaga.guard(), []];
  for (const [name, key, harmless, harmful] of [
    ["read_query", "query", "SELECT 1", "DROP TABLE users"],
    ["get_output", "command", "ls -l", BLOCKED],
  ]) {
    const tool = governed(name, (input) => ran.push(input[key]), guard.options);
    await tool({ [key]: harmless });
    await assert.rejects(tool({ [key]: harmful }), { name: "ActionRefused", message: /risk-rules\[/ });
  }
  assert.deepEqual(ran, ["SELECT 1", "ls -l"]);
  assert.deepEqual(
    (await guard.audit()).map((row) => row.actionType),
    Array(4).fill("file_read"),
  );
});

test("only an allowed body runs, and each call has one receipt", async () => {
  const [guard, { ran, shell }] = [iaga.guard(), pretendShell()];
  const guarded = governed("shell", shell, { ...guard.options, sessionId: () => "s" });
  assert.equal(await guarded({ command: "ls" }), "done");
  await assert.rejects(guarded({ command: REVIEWED }), { name: "ActionRefused", message: /approval/ });
  await assert.rejects(guarded({ command: BLOCKED }), { message: /risk-rules\[/ });
  await assert.rejects(guarded(BLOCKED), ({ verdict }) => verdict.decision === "block");
  assert.deepEqual(ran, ["ls"]);
  assert.deepEqual(await guard.receipts("s"), ["allow", "review", "block", "block"]);
});

test("an approval serves once, and usage counts once", async () => {
  const guard = iaga.guard();
  const client = new SentinelClient({ ...guard.options, waitForReviewMs: 60_000 });
  const [call, usage] = [action("shell", REVIEWED), { provider: "acme", model: "m", costUsd: 1 }];
  const [verdict] = await Promise.all([client.enforce(call, { usage }), guard.resolve("approved")]);
  assert.equal(verdict.decision, "allow");
  assert.equal((await guard.audit()).filter((row) => row.usage).length, 1);
  await Promise.all([assert.rejects(client.enforce(call), /A person rejected/), guard.resolve("rejected")]);
});

test("a wait for a review ends with its time or its signal", async () => {
  const [guard, call] = [iaga.guard(), action("shell", REVIEWED)];
  await assert.rejects(
    new SentinelClient({ ...guard.options, waitForReviewMs: 100 }).enforce(call),
    /approval/,
  );
  const patient = new SentinelClient({ ...guard.options, waitForReviewMs: Infinity });
  await assert.rejects(patient.enforce(call, { signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
});

test("a result with a secret is withheld, and so is one that cannot be read", async () => {
  const options = { ...iaga.guard().options, scanResults: true };
  const returning = (result) => governed("shell", () => result, options)({ command: "ls" });
  assert.equal(await returning(undefined), undefined);
  for (const result of [leak(), Buffer.from(leak()), new Map([["out", new Set([leak()])]])]) {
    await assert.rejects(returning(result), ({ scan }) =>
      JSON.stringify(scan).includes("[REDACTED-PASSWORD]"),
    );
  }
  await assert.rejects(returning(new Response(leak())), /cannot scan the stream/);
});

test("an outage fails open with a warning, unless told otherwise", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  for (const answer of [undefined, [503, "busy"], "silence"]) {
    const [{ options }, { ran, shell }] = [await stub(t, answer, answer), pretendShell()];
    const call = (command, more) =>
      governed("shell", shell, { ...options, timeoutMs: 200, ...more })({ command });
    await assert.rejects(call("pwd", { failClosed: true }), { name: "Unavailable" });
    await call("ls");
    assert.deepEqual(ran, ["ls"]);
  }
  assert.equal(warn.mock.callCount(), 3);
});

test("an outage after a review does not fail open", async (t) => {
  const review = [200, { ...ALLOW, decision: "review", reviewRequestId: "r" }];
  for (const answers of [[review], [review, [200, { status: "approved" }]]]) {
    const client = new SentinelClient({ ...(await stub(t, ...answers)).options, waitForReviewMs: 60_000 });
    await assert.rejects(client.enforce(LS), { name: "Unavailable" });
  }
});

test("a 4xx, a foreign answer and what cannot be sent all throw", async (t) => {
  const stranger = new SentinelClient({ ...iaga.guard().options, apiKey: "unknown" });
  await assert.rejects(stranger.enforce(LS), { name: "RequestError", status: 401 });
  const answers = [
    [200, "<html>"],
    [200, null],
    [200, { ...ALLOW, decision: "ok" }],
    [302, ""],
  ];
  const client = new SentinelClient((await stub(t, ...answers)).options);
  const circle = {};
  circle.self = circle;
  for (const input of [...answers.map(() => "ls"), "x".repeat(2 << 20), circle]) {
    await assert.rejects(client.enforce(action("shell", input)), { name: "RequestError" });
  }
});

test("any value beside a command leaves it blocked", async () => {
  const client = new SentinelClient(iaga.guard().options);
  for (const more of [
    NaN,
    2n ** 80n,
    "😀".slice(0, 1),
    Buffer.from([255]),
    new Date(0),
    Symbol(),
    () => {},
  ]) {
    assert.equal((await client.inspect(action("shell", { command: BLOCKED, more }))).decision, "block");
  }
});

test("a bad option is refused at once", () => {
  const bad = { baseUrl: "localhost:1", apiKey: "a\nb", timeoutMs: Infinity, fail_closed: true };
  for (const [name, value] of Object.entries(bad)) {
    assert.throws(() => new SentinelClient({ agentId: "agent", [name]: value }), new RegExp(name));
  }
});

test("calls reuse their connections", async (t) => {
  const { options, peers } = await stub(t, ...Array(10).fill([200, ALLOW]));
  const client = new SentinelClient(options);
  for (let call = 0; call < 10; call++) await client.inspect(LS);
  // `fetch` frees a connection a moment after its answer, so two take turns.
  assert.ok(peers.size <= 2);
});
