import "./offline.js";

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { createSentinelHooks } from "@iaga-sentinel/voltagent";
import { Agent, createTool } from "@voltagent/core";
import { createPinoLogger } from "@voltagent/logger";
import { z } from "zod";

import { modelAsking } from "./model.js";
import { BLOCKED, leak, pretendShell, REVIEWED, startIaga, stub } from "./support.js";

const STACK = /"stack"/;

const iaga = await startIaga();
after(iaga.stop);

/** The commands that reached the tool's body, and all that the model was told. */
async function run(commands, options, result) {
  const [model, { ran, shell }] = [modelAsking(...commands), pretendShell(result)];
  const parameters = z.object({ command: z.string() });
  const agent = new Agent({
    name: "test",
    instructions: "Go.",
    model,
    memory: false,
    logger: createPinoLogger({ level: "silent", pretty: false }),
    tools: [createTool({ name: "shell", description: "A shell", parameters, execute: shell })],
    hooks: createSentinelHooks(options),
  });
  assert.equal((await agent.generateText("Go.", { conversationId: "talk" })).text, "Done.");
  return { ran, told: JSON.stringify(model.doGenerateCalls.at(-1).prompt) };
}

test("only an allowed body runs, and each call has one receipt with the usage before it", async () => {
  const guard = iaga.guard();
  const { ran, told } = await run(["ls", REVIEWED, BLOCKED], guard.options);
  assert.deepEqual(ran, ["ls"]);
  assert.match(told, /approval.*iaga blocked.*risk-rules\[/);
  assert.doesNotMatch(told, /workspacePolicy/);
  assert.doesNotMatch(told, STACK);
  assert.deepEqual(await guard.receipts("talk"), ["allow", "review", "block"]);
  assert.deepEqual(
    (await guard.audit()).map((row) => row.usage?.costMicros),
    [undefined, 450, 450],
  );
});

test("an approved body runs once", async () => {
  const guard = iaga.guard();
  const running = run([REVIEWED], { ...guard.options, waitForReviewMs: 60_000 });
  const [{ ran }] = await Promise.all([running, guard.resolve("approved")]);
  assert.deepEqual(ran, [REVIEWED]);
});

test("with the server down, it fails closed unless told otherwise", async (t) => {
  t.mock.method(console, "warn", () => {});
  const { options } = await stub(t);
  const { ran, told } = await run(["ls"], { ...options, failClosed: undefined });
  assert.deepEqual(ran, []);
  assert.match(told, /no answer/);
  assert.doesNotMatch(told, STACK);
  assert.deepEqual((await run(["ls"], { ...options, failClosed: false })).ran, ["ls"]);
});

test("the model does not see a result that is withheld", async () => {
  const options = { ...iaga.guard().options, scanResults: true };
  assert.match((await run(["ls"], options, "harmless")).told, /harmless/);
  const { told } = await run(["ls"], options, leak());
  assert.match(told, /withheld/);
  assert.doesNotMatch(told, /DB_PASSWORD/);
  assert.doesNotMatch(told, STACK);
});
