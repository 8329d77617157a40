import type { VNode } from "preact";
import { member } from "../api/client";
import { useApi } from "../api/queries";
import type { Agent, Fingerprint, Rate } from "../api/types";
import { count, percent, revealed, words } from "../format";
import { Legend, verdictColumns } from "../parts/charts";
import { FirstSteps } from "../parts/first-steps";
import { link, linkWith, useRoute } from "../route";
import {
  AdvisoryChips,
  BarChart,
  Bars,
  Card,
  Drawer,
  Facts,
  Load,
  Page,
  Risk,
  Section,
  Split,
  Stat,
  Stats,
  Table,
  Time,
} from "../ui";

export function Agents(): VNode {
  const { id } = useRoute().params;
  const query = useApi<Agent[]>("/v1/analytics/agents");
  return (
    <Page
      title="Agents"
      note="Open one for its habits and its rate. Trust is advisory, and moves no verdict."
    >
      <Card
        title="Ranked by average risk"
        note="Up to 500 agents, those most recently active"
        actions={<Legend />}
      >
        <Load query={query}>
          {(agents) => (
            <Table
              label="Agents"
              rows={agents}
              href={({ agentId }) => linkWith({ id: agentId })}
              empty={<FirstSteps title="No agent has asked for a verdict yet" />}
              columns={[
                ["Agent", (agent) => revealed(agent.agentId), "fill"],
                ["Average risk", (agent) => <Risk score={agent.avgRiskScore} />],
                ["Mix", (agent) => <Split of={agent.decisions} />, "minor"],
                ...verdictColumns<Agent>((agent) => agent.decisions),
                ["Trust", (agent) => percent(agent.trustScore, 1), "number"],
                ["Top tool", (agent) => revealed(agent.topTools[0]?.[0] ?? ""), "minor"],
                ["Last seen (UTC)", (agent) => <Time of={agent.lastActivity} />],
              ]}
            />
          )}
        </Load>
      </Card>
      {id && <AgentDrawer key={id} id={id} />}
    </Page>
  );
}

function AgentDrawer({ id }: { id: string }): VNode {
  const fingerprint = useApi<Fingerprint>(member("/v1/fingerprint", id));
  const rate = useApi<Rate>(member("/v1/rate-limit/status", id));
  return (
    <Drawer title={revealed(id)}>
      <div class="row">
        <a class="button" href={link("decisions", { agent: id })}>
          Its decisions
        </a>
        <a class="button" href={link("audit", { agent: id })}>
          Its audit report
        </a>
      </div>
      <Load query={fingerprint}>{(habits) => <Habits of={habits} />}</Load>
      <Section title="Rate limit">
        <Load query={rate}>
          {({ config, ...recent }) => {
            const used = (requests: number, limit: number) =>
              config.enabled
                ? `${count(requests)}, of ${count(limit)} allowed`
                : `${count(requests)}, with no limit set`;
            return (
              <Facts
                of={{
                  "Last 5 seconds": used(recent.requestsLast5Seconds, config.burstLimit),
                  "Last minute": used(recent.requestsLastMinute, config.maxPerMinute),
                  "Last hour": used(recent.requestsLastHour, config.maxPerHour),
                }}
              />
            );
          }}
        </Load>
      </Section>
    </Drawer>
  );
}

function Habits({ of }: { of: Fingerprint }): VNode {
  return (
    <>
      <Stats>
        <Stat label="Requests" value={count(of.totalRequests)} />
        <Stat label="Average risk" value={count(of.avgRiskScore)} note={`peak ${of.peakRiskScore}`} />
        <Stat label="Trust" value={percent(of.trustScore, 1)} note="advisory" />
      </Stats>
      <Facts
        of={{
          "First seen": <Time of={of.firstSeen} />,
          "Last seen": <Time of={of.lastSeen} />,
          "Anomaly score": String(of.anomalyScore),
          Flags: of.flags.length > 0 && <AdvisoryChips of={of} />,
        }}
      />
      <Section title="Requests by hour of the day (UTC)">
        <BarChart
          label="Requests by hour"
          slots={of.hourlyPattern.map((_, hour) => `${hour}h`)}
          series={[{ name: "Requests", values: of.hourlyPattern }]}
        />
      </Section>
      <div class="halves">
        <Section title="Tools">
          <Bars of={Object.entries(of.toolUsage)} empty="None yet." />
        </Section>
        <Section title="Types of action">
          <Bars
            of={Object.entries(of.actionTypes).map(([type, times]) => [words(type), times])}
            empty="None yet."
          />
        </Section>
      </div>
    </>
  );
}
