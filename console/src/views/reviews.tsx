import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useApi } from "../api/queries";
import type { Review, SandboxEntry } from "../api/types";
import { revealed, words } from "../format";
import { useShortcuts } from "../parts/shortcuts";
import { go, link, linkWith, useRoute } from "../route";
import { Chip, cursor, Empty, Load, Page, Pager, Segmented, Time } from "../ui";
import { ReviewDetail, subject } from "./review-detail";

const PAGE_SIZE = 50;
const QUEUES = { pending: "Pending", sandbox: "Sandbox", approved: "Approved", rejected: "Rejected" };

interface Item {
  id: string;
  text: string;
  agentId: string;
  time: string | number;
  label: string;
  /** The sandbox queue has none, and so shows only its oldest page. */
  position?: number;
}

export function Reviews(): VNode {
  const { queue: given = "", after, id } = useRoute().params;
  const queue = Object.hasOwn(QUEUES, given) ? given : "pending";
  const tabs = (
    <Segmented
      label="Queue"
      options={QUEUES}
      value={queue}
      onChange={(queue) => go(link("reviews", { queue }))}
    />
  );
  return (
    <Page
      title="Reviews & sandbox"
      note="Actions that wait for a person. The sandbox estimates their impact, and executes nothing."
      actions={tabs}
    >
      <Queue key={queue} queue={queue} after={after} selected={id} />
    </Page>
  );
}

function Queue({ queue, after, selected }: { queue: string; after?: string; selected?: string }): VNode {
  const isWaiting = queue === "pending" || queue === "sandbox";
  const path = queue === "sandbox" ? "/v1/sandbox/pending" : "/v1/reviews";
  const filter = { status: isWaiting ? "pending" : queue, newestFirst: !isWaiting, past: cursor(after) };
  const query = useApi<(Review | SandboxEntry)[]>(path, { ...filter, limit: PAGE_SIZE + 1 });
  const items = (query.data ?? []).slice(0, PAGE_SIZE).map(toItem);
  const next = query.data?.[PAGE_SIZE] && items.at(-1)?.position;

  const place = items.findIndex(({ id }) => id === selected);
  const select = (item?: Item) => go(linkWith({ id: item?.id }), { replace: true });
  const step = (by: number) => items[place + by] && select(items[place + by]);
  useShortcuts({ j: () => step(1), k: () => step(-1) });

  // The address pins the review, so a change in the queue never puts another under the operator's keys.
  const first = query.isFetching ? undefined : items[0];
  useEffect(() => {
    if (!selected && first) select(first);
  }, [selected, first?.id]);

  return (
    <Load query={query}>
      {() =>
        !items.length && !selected && !after ? (
          <div class="card">
            <Empty title={isWaiting ? "Nothing waits for you" : `Nothing has been ${queue}`}>
              {isWaiting ? (
                "A new review appears here by itself."
              ) : (
                <>
                  Decide one in the <a href={link("reviews")}>pending queue</a>.
                </>
              )}
            </Empty>
          </div>
        ) : (
          <div class="reviews">
            <div class="card queue">
              <ul aria-label="Queue">
                {items.map((item) => (
                  <Entry key={item.id} item={item} isSelected={item.id === selected} />
                ))}
              </ul>
              {(after || next) && <Pager after={after} next={next} />}
              <p class="keys">
                <kbd>J</kbd> next <kbd>K</kbd> previous
              </p>
            </div>
            {selected ? (
              <ReviewDetail
                key={selected}
                id={selected}
                onDecided={() => select(items[place + 1] ?? items[place - 1])}
              />
            ) : (
              <div aria-busy={items.length > 0} />
            )}
          </div>
        )
      }
    </Load>
  );
}

function toItem(row: Review | SandboxEntry): Item {
  const { agentId } = row;
  return "impact" in row
    ? {
        id: row.reviewId,
        text: row.impact.summary,
        agentId,
        time: row.timestamp,
        label: words(row.impact.severity),
      }
    : {
        id: row.id,
        text: subject(row),
        agentId,
        time: row.createdAt,
        label: `Risk ${row.riskScore}`,
        position: row.position,
      };
}

function Entry({ item, isSelected }: { item: Item; isSelected: boolean }): VNode {
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  return (
    <li ref={element}>
      <a href={linkWith({ id: item.id })} aria-current={isSelected}>
        <code>{revealed(item.text)}</code>
        <small>
          {revealed(item.agentId)} · <Time of={item.time} />
        </small>
        <Chip>{item.label}</Chip>
      </a>
    </li>
  );
}
