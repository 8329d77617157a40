import {
  action,
  type Action,
  type ActionType,
  type Options,
  SentinelClient,
  SentinelError,
} from "@iaga-sentinel/sdk";
import type { AgentHooks } from "@voltagent/core";

import { UsageMeter } from "./usage.js";

export interface SentinelHookOptions extends Options {
  /** By tool. The others' are inferred. */
  actionTypes?: Record<string, ActionType>;
}

export type SentinelHooks = Required<Pick<AgentHooks, "onToolStart" | "onToolEnd" | "onStepFinish">>;

/** An agent's `hooks`. A refused tool does not run, and the model reads why. They fail closed by default. */
export function createSentinelHooks({
  actionTypes = {},
  ...options
}: SentinelHookOptions = {}): SentinelHooks {
  const client = new SentinelClient({
    ...options,
    agentId: options.agentId || process.env.IAGA_SENTINEL_AGENT_ID?.trim() || "voltagent-agent",
    framework: options.framework ?? "voltagent",
    failClosed: options.failClosed ?? true,
  });
  const types = new Map(Object.entries(actionTypes));
  const meter = new UsageMeter();
  // A call's start and end get the same `options`, and only the start its arguments.
  const running = new WeakMap<object, Action>();

  return {
    async onToolStart({ tool, args, context, options }) {
      const call = action(tool.name, args, types.get(tool.name));
      const sessionId = client.session(context.conversationId);
      const usage = meter.take(sessionId);
      const { signal } = context.abortController;
      await client.enforce(call, { sessionId, usage, signal }).catch(throwWithoutStack);
      if (options) running.set(options, call);
    },

    async onToolEnd({ tool, output, error, context, options }) {
      if (!client.scanResults || error) return undefined;
      const call = (options && running.get(options)) ?? action(tool.name, {});
      const { signal } = context.abortController;
      const sessionId = context.conversationId;
      await client.enforceResult(call, output, { sessionId, signal }).catch(throwWithoutStack);
      return undefined;
    },

    onStepFinish({ step, context }) {
      meter.add(client.session(context.conversationId), step);
    },
  };
}

/** VoltAgent shows the model an error's stack and cause, which cost tokens and say where the guard's files are. */
function throwWithoutStack(error: unknown): never {
  if (error instanceof SentinelError) {
    delete error.stack;
    delete error.cause;
  }
  throw error;
}
