// The lower half of the Plugins view.
import type { VNode } from "preact";
import { member, post, remove, request } from "../api/client";
import { useApi } from "../api/queries";
import type { DeadLetter, Webhook } from "../api/types";
import { words } from "../format";
import { ActionButton, Card, Confirm, Field, Form, Load, Options, Table, Time } from "../ui";

const WEBHOOKS = "/v1/webhooks";
const DEAD_LETTERS = "/v1/webhooks/dlq";
const SHOWN_LETTERS = 50;
const EVENTS = {
  "": "All events",
  action_governed: "Verdicts",
  review_created: "New reviews",
  review_resolved: "Resolved reviews",
  checkpoint: "Checkpoints",
};

export function Webhooks(): VNode {
  const register = (field: (name: string) => string) =>
    post(WEBHOOKS, {
      url: field("url"),
      format: field("format"),
      secret: field("secret") || undefined,
      eventFilter: [field("event")].filter(Boolean),
    });
  return (
    <Card title="Webhooks" note="Events are sent to each endpoint, and signed if it has a secret">
      <Load query={useApi<Webhook[]>(WEBHOOKS)}>
        {(webhooks) => (
          <Table
            label="Webhooks"
            rows={webhooks}
            rowKey={({ id }) => id}
            empty={
              <p class="muted">No endpoint yet. Add one to hear of reviews in your chat or your SIEM.</p>
            }
            columns={[
              ["Endpoint", ({ url }) => <code>{url}</code>, "fill"],
              ["Events", ({ eventFilter }) => eventFilter.map(words).join(", ") || EVENTS[""]],
              ["State", ({ active }) => (active ? "On" : "Off: it answered 410")],
              ["Format", ({ format }) => format, "minor"],
              [
                "",
                ({ id, url }) => (
                  <Confirm verb="Remove" subject={url} run={() => remove(member(WEBHOOKS, id))}>
                    The events that it has not received are dropped too.
                  </Confirm>
                ),
                "number",
              ],
            ]}
          />
        )}
      </Load>
      <Form submit="Add webhook" resets run={register}>
        <Field label="Endpoint URL" isWide>
          <input name="url" type="url" placeholder="https://" required />
        </Field>
        <Field label="Events">
          <select name="event">
            <Options of={EVENTS} />
          </select>
        </Field>
        <Field label="Format">
          <select name="format">
            <Options of={{ json: "JSON", slack: "Slack" }} />
          </select>
        </Field>
        <Field label="Secret (optional)">
          <input name="secret" type="password" autocomplete="new-password" />
        </Field>
      </Form>
    </Card>
  );
}

export function DeadLetters(): VNode {
  const retry = (id: string) =>
    request(`${member(DEAD_LETTERS, id)}/retry`, { method: "POST" }).then(() => "Delivered");
  return (
    <Card title="Dead letters" note={`Events that an endpoint has not taken: the oldest ${SHOWN_LETTERS}`}>
      <Load query={useApi<DeadLetter[]>(DEAD_LETTERS, { limit: SHOWN_LETTERS })}>
        {(letters) => (
          <Table
            label="Dead letters"
            rows={letters}
            rowKey={({ id }) => id}
            empty={<p class="muted">None. A delivery that keeps failing waits here to be sent again.</p>}
            columns={[
              ["Failed (UTC)", ({ failedAt }) => <Time of={failedAt} />],
              ["Event", ({ eventType }) => words(eventType), "minor"],
              [
                "Endpoint",
                ({ webhookUrl, error }) => (
                  <>
                    <code>{webhookUrl}</code>
                    <small>{error}</small>
                  </>
                ),
                "wrap",
              ],
              ["Attempts", ({ attempts }) => attempts, "number"],
              [
                "",
                ({ id }) => (
                  <div class="row end">
                    <ActionButton run={() => retry(id)}>Retry</ActionButton>
                    <Confirm verb="Drop" subject="this event" run={() => remove(member(DEAD_LETTERS, id))}>
                      The endpoint will never receive it.
                    </Confirm>
                  </div>
                ),
                "number",
              ],
            ]}
          />
        )}
      </Load>
    </Card>
  );
}
