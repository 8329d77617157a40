// All that a person needs to decide one review.
import type { VNode } from "preact";
import { member, post } from "../api/client";
import { useApi, useChange } from "../api/queries";
import type { Impact, Review, SandboxEntry } from "../api/types";
import { count, moment, revealed, words } from "../format";
import { Effects, Findings } from "../parts/judgement";
import { useShortcuts } from "../parts/shortcuts";
import { link } from "../route";
import { Chip, Code, Facts, Load, Notice, Section, Time, toast } from "../ui";

const LEADING_FIELDS = ["command", "cmd", "query", "path", "file_path", "url", "destination"];

interface DetailProps {
  id: string;
  onDecided: () => void;
}

export function ReviewDetail({ id, onDecided }: DetailProps): VNode {
  const query = useApi<Review>(member("/v1/reviews", id));
  return (
    <section class="card review" aria-label="Review">
      <Load query={query}>
        {(review) => (
          <>
            <header>
              <div>
                <h2>
                  {revealed(review.agentId)} asks to use {revealed(review.toolName)}
                </h2>
                <p>
                  Risk {review.riskScore} of 100 · <Time of={review.createdAt} /> UTC
                </p>
              </div>
              {review.status === "pending" && <Choice id={id} onDecided={onDecided} />}
            </header>
            {review.status !== "pending" && <Outcome of={review} />}
            <Payload of={review.payload} />
            {review.status === "pending" && <Assessment of={review} />}
            <Findings of={review.findings} />
            <Effects of={review.effects} />
            <Section title="Context">
              <Facts
                of={{
                  Workspace: review.workspaceId,
                  Session: review.sessionId,
                  Evidence: (
                    <a href={link("decisions", { id: review.position })}>
                      Decision {review.position} and its receipt
                    </a>
                  ),
                }}
              />
            </Section>
          </>
        )}
      </Load>
    </section>
  );
}

/** One line that stands for the action. */
export function subject({ payload, toolName }: Review): string {
  if (!payload) return toolName;
  return (
    LEADING_FIELDS.map((name) => payload[name]).find((value) => typeof value === "string") ??
    JSON.stringify(payload)
  );
}

function Choice({ id, onDecided }: DetailProps): VNode {
  const change = useChange((status: string) => post<Review>(member("/v1/reviews", id), { status }));
  const isDone = change.isPending || change.isSuccess;
  const decide = (status: "approved" | "rejected") => {
    if (isDone) return;
    change.mutate(status, {
      onSuccess(review) {
        toast(`${words(status)}: ${revealed(subject(review)).slice(0, 80)}`);
        onDecided();
      },
      onError: (error) => toast(error.message),
    });
  };
  useShortcuts({ a: () => decide("approved"), r: () => decide("rejected") });
  return (
    <div class="row">
      <button class="button" disabled={isDone} aria-keyshortcuts="R" onClick={() => decide("rejected")}>
        Reject <kbd aria-hidden="true">R</kbd>
      </button>
      <button
        class="button primary"
        disabled={isDone}
        aria-keyshortcuts="A"
        onClick={() => decide("approved")}
      >
        Approve <kbd aria-hidden="true">A</kbd>
      </button>
    </div>
  );
}

function Outcome({ of }: { of: Review }): VNode {
  return (
    <Notice title={words(of.status)}>
      By {of.resolvedBy}, at {moment(of.updatedAt)} UTC. {sequel(of)}
    </Notice>
  );
}

function sequel({ releasedAt, expiresAt }: Review): string {
  if (releasedAt) return `The action was let through at ${moment(releasedAt)}.`;
  if (!expiresAt) return "";
  return Date.parse(expiresAt) > Date.now()
    ? `The approval is good for one attempt, until ${moment(expiresAt)}.`
    : `The approval expired unused at ${moment(expiresAt)}.`;
}

/** Every field in full, since the approval covers them all. */
function Payload({ of }: { of: Review["payload"] }): VNode {
  if (!of)
    return (
      <Notice isAlert title="The action cannot be shown">
        It was pruned, or its secrets could not be redacted.
      </Notice>
    );
  return (
    <>
      {Object.entries(of).map(([name, value]) => (
        <Section key={name} title={revealed(words(name))}>
          <Code>{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</Code>
        </Section>
      ))}
    </>
  );
}

/** Only an action with side effects has an entry, so the queue is asked for the next one from this review on. */
function Assessment({ of }: { of: Review }): VNode {
  const query = useApi<SandboxEntry[]>(
    "/v1/sandbox/pending",
    { past: of.position - 1, limit: 1 },
    { polled: false },
  );
  return (
    <Load query={query}>{([entry]) => entry?.reviewId === of.id && <ImpactSection of={entry.impact} />}</Load>
  );
}

function ImpactSection({ of }: { of: Impact }): VNode {
  const lines = (all: string[]) =>
    all.length > 0 && all.map((line, index) => <div key={index}>{revealed(line)}</div>);
  return (
    <Section title="Estimated impact">
      <div class="row">
        <Chip>{words(of.severity)}</Chip>
        <Chip>{of.reversible ? "Reversible" : "Cannot be undone"}</Chip>
        {revealed(of.summary)}
      </div>
      <Facts
        of={{
          Details: lines(of.details.filter((detail) => detail !== of.summary)),
          Rows: of.estimatedRowsAffected !== null && `About ${count(of.estimatedRowsAffected)}`,
          Files: lines(of.files),
          Hosts: lines(of.hosts),
        }}
      />
    </Section>
  );
}
