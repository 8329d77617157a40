import type { Action } from "./actions.js";
import { encode } from "./encoding.js";
import { ActionRefused, RequestError, ResultWithheld, Unavailable } from "./errors.js";
import { type Options, type Settings, settingsOf } from "./settings.js";
import type { Scan, Usage, Verdict } from "./verdicts.js";

const MAX_POLL_SECONDS = 60;

export interface CallOptions {
  sessionId?: string;
  usage?: Usage;
  /** Ends the call with the signal's reason, and never fails open. */
  signal?: AbortSignal;
}

interface Exchange {
  body?: object;
  /** How long the server may hold the answer back. */
  waitMs?: number;
  signal?: AbortSignal;
}

/** Its connections are those of `fetch`, which keeps them open. */
export class SentinelClient {
  readonly #settings: Settings;

  constructor(options: Options = {}) {
    this.#settings = settingsOf(options);
  }

  get scanResults(): boolean {
    return this.#settings.scanResults;
  }

  /** The session that a call would be sent with. */
  session(ofFramework?: string): string | undefined {
    const { sessionId } = this.#settings;
    return (typeof sessionId === "function" ? sessionId() : sessionId) || ofFramework || undefined;
  }

  /** The verdict, whatever it is. This neither waits nor fails open. */
  async inspect(action: Action, { sessionId, usage, signal }: CallOptions = {}): Promise<Verdict> {
    const { agentId, framework } = this.#settings;
    const body = { agentId, framework, usage, ...this.#describe(action, sessionId) };
    return decided<Verdict>(await this.#ask("v1/inspect", { body, signal }));
  }

  /** Throws unless the action may run. Without a verdict, it has failed open. */
  async enforce(action: Action, call: CallOptions = {}): Promise<Verdict | undefined> {
    let verdict = await this.#orFailOpen(action, this.inspect(action, call));
    if (!verdict) return undefined;
    // From here on nothing fails open: the guard has spoken.
    const deadline = performance.now() + this.#settings.waitForReviewMs;
    while (verdict.decision === "review" && verdict.reviewRequestId && performance.now() < deadline) {
      const wait = Math.min(Math.ceil((deadline - performance.now()) / 1000), MAX_POLL_SECONDS);
      const path = `v1/reviews/${encodeURIComponent(verdict.reviewRequestId)}?wait=${wait}`;
      const { status } = await this.#ask(path, { waitMs: wait * 1000, signal: call.signal });
      // This spends the approval. The usage has been counted.
      if (status === "approved") verdict = await this.inspect(action, { ...call, usage: undefined });
      else if (status !== "pending") throw new ActionRefused(action.toolName, verdict, status === "rejected");
    }
    if (verdict.decision !== "allow") throw new ActionRefused(action.toolName, verdict);
    return verdict;
  }

  /** The verdict on what the action returned. This does not fail open. */
  async scan(action: Action, result: unknown, { sessionId, signal }: CallOptions = {}): Promise<Scan> {
    const body = {
      requestId: crypto.randomUUID(),
      agentId: this.#settings.agentId,
      toolName: action.toolName,
      responsePayload: result ?? null,
      ...this.#describe(action, sessionId),
    };
    return decided<Scan>(await this.#ask("v1/response/scan", { body, signal }));
  }

  /** Throws unless the model may see the result. */
  async enforceResult(action: Action, result: unknown, call: CallOptions = {}): Promise<void> {
    const scan = await this.#orFailOpen(action, this.scan(action, result, call));
    if (scan && scan.decision !== "allow") throw new ResultWithheld(action.toolName, scan);
  }

  #describe({ typeIsGuessed, ...action }: Action, sessionId?: string): object {
    return { action, metadata: { sessionId: this.session(sessionId), typeIsGuessed } };
  }

  async #orFailOpen<T>(action: Action, answer: Promise<T>): Promise<T | undefined> {
    try {
      return await answer;
    } catch (error) {
      if (!(error instanceof Unavailable) || this.#settings.failClosed) throw error;
      console.warn(
        `${JSON.stringify(action.toolName)} goes unjudged and without a receipt: ${error.message}`,
      );
      return undefined;
    }
  }

  async #ask(path: string, { body, waitMs = 0, signal }: Exchange): Promise<Record<string, unknown>> {
    const { baseUrl, apiKey, timeoutMs } = this.#settings;
    const request: RequestInit = {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(apiKey && { Authorization: `Bearer ${apiKey}` }) },
      body: body && encode(body),
      redirect: "manual",
    };
    // Node.js may collect the signal of `AbortSignal.timeout` before it fires, once `any` has it.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error("timed out")), timeoutMs + waitMs);
    let status: number, text: string;
    try {
      request.signal = AbortSignal.any(signal ? [signal, deadline.signal] : [deadline.signal]);
      const response = await fetch(new URL(path, baseUrl), request);
      [status, text] = [response.status, await response.text()];
    } catch (error) {
      signal?.throwIfAborted();
      throw new Unavailable(`iaga gave no answer: ${(error as Error).cause ?? error}`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
    if (status !== 200) {
      const message = `iaga answered ${status}: ${JSON.stringify(text.slice(0, 300))}`;
      throw status >= 500 ? new Unavailable(message) : new RequestError(message, status);
    }
    try {
      return { ...JSON.parse(text) };
    } catch {
      throw foreignAnswer();
    }
  }
}

function decided<T>(answer: Record<string, unknown>): T {
  const isKnown = ["allow", "review", "block"].some((decision) => decision === answer.decision);
  if (!isKnown || !Array.isArray(answer.findings)) throw foreignAnswer();
  return answer as T;
}

function foreignAnswer(): RequestError {
  return new RequestError("the server at baseUrl does not answer as iaga does");
}
