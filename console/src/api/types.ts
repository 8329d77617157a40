// The fields that the console reads. GET /openapi.json describes all of them.

export type Verdict = "allow" | "review" | "block";
export type ReviewStatus = "not_required" | "pending" | "approved" | "rejected";
export type Verdicts = Record<Verdict, number>;

export interface Health {
  ok: boolean;
  service: string;
  mode: string;
  version: string;
  authRequired: boolean;
}

export interface Finding {
  plugin: string;
  rule: string;
  category: string;
  verdict: Verdict;
  score: number;
  message: string;
  target?: string;
  advice?: string;
  detail?: string;
  liftedBy?: string;
}

export interface Effect {
  kind: string;
  target: string;
  named: boolean;
  traits: string[];
  origin: string;
}

export interface Usage {
  provider: string;
  model: string;
  totalTokens?: number;
  costMicros: number;
  costSource: string;
}

export interface Advisory {
  score: number;
  flags: string[];
}

export interface AuditRow {
  id: number;
  agentId: string;
  framework: string;
  actionType: string;
  toolName: string;
  decision: Verdict;
  timestamp: string;
  reasons: string[];
  reviewStatus: ReviewStatus;
  reviewRequestId?: string;
  riskScore: number;
  phase: "action" | "result" | "description" | "review";
  summary?: string;
  findings: Finding[];
  effects: Effect[];
  durationMicros: number;
  sessionId?: string;
  runId?: string;
  usage?: Usage;
  advisory?: Advisory;
}

export interface Found {
  total: number;
  rows: AuditRow[];
}

export interface Receipt {
  run_id: string;
  seq: number;
  input_hash: string;
  policy_hash: string;
  signer_key_id: string;
  signature: string;
  verdict: Verdict;
  risk_score: number;
  reasons?: string[];
  timestamp: string;
  usage?: Usage;
}

export interface Decision {
  row: AuditRow;
  receipt: Receipt;
  verified: boolean;
  problem: string | null;
}

export interface Tally extends Verdicts {
  facet: string;
  day: string;
  name: string;
  riskSum: number;
  tokens: number;
  costMicros: number;
}

export interface Override {
  id: string;
  plugin: string;
  rule: string;
  agentId: string | null;
  reason: string;
  person: string;
  expiresAt: string;
}

export interface Report {
  total: Verdicts & { observed: number; overridden: number };
  byTool: Record<string, Verdicts>;
  refusals: number;
  shellRefusals: number;
  refusalsByCategory: Record<string, number>;
  refusalsByRule: Record<string, { count: number; example: string | null }>;
  overrides: Override[];
  pendingReviews: number;
}

export interface LedgerCheck {
  ok: boolean;
  checked: number;
  problem: string | null;
}

export interface Checkpoint {
  size: number;
  checkpoint: string;
  createdAt: string;
}

export interface Run {
  run_id: string;
  agent_id: string;
  session_id: string | null;
  receipt_count: number;
  head_hash: string;
  last_timestamp: string;
  terminal_verdict: Verdict;
  last_receipt: number;
}

export interface Runs {
  signerKeyId: string;
  signerPublicKey: string;
  policyHash: string;
  runs: Run[];
}

export interface Chain {
  receipts: Receipt[];
  signerKeyId: string;
  verify: { Valid?: { receipt_count: number }; Broken?: { seq: number; reason: string }; error?: string };
}

export interface Review {
  id: string;
  position: number;
  agentId: string;
  workspaceId: string;
  sessionId: string | null;
  toolName: string;
  actionType: string;
  payload: Record<string, unknown> | null;
  effects: Effect[];
  findings: Finding[];
  status: ReviewStatus;
  riskScore: number;
  createdAt: string;
  updatedAt: string;
  resolvedBy: string | null;
  expiresAt: string | null;
  releasedAt: string | null;
}

export interface Impact {
  severity: string;
  summary: string;
  details: string[];
  estimatedRowsAffected: number | null;
  reversible: boolean;
  files: string[];
  hosts: string[];
}

export interface SandboxEntry {
  reviewId: string;
  agentId: string;
  toolName: string;
  impact: Impact;
  timestamp: number;
}

export interface Agent {
  agentId: string;
  totalRequests: number;
  decisions: Partial<Verdicts>;
  avgRiskScore: number;
  topTools: [string, number][];
  lastActivity: string;
  trustScore: number;
}

export interface Fingerprint {
  totalRequests: number;
  toolUsage: Record<string, number>;
  actionTypes: Record<string, number>;
  hourlyPattern: number[];
  avgRiskScore: number;
  peakRiskScore: number;
  anomalyScore: number;
  trustScore: number;
  flags: string[];
  firstSeen: string;
  lastSeen: string;
}

export interface RateLimit {
  enabled: boolean;
  burstLimit: number;
  maxPerMinute: number;
  maxPerHour: number;
}

export interface Rate {
  config: RateLimit;
  requestsLast5Seconds: number;
  requestsLastMinute: number;
  requestsLastHour: number;
}

export interface Span {
  spanId: string;
  traceId: string;
  name: string;
  startTimeUnixNano: number;
  endTimeUnixNano: number;
  status: { code: string; message: string };
  attributes: Record<string, unknown>;
}

export interface Metric {
  name: string;
  description: string;
  metricType: string;
  unit: string;
  value: number;
}

export interface CostSummary {
  netCostUsd: number;
  grossCostUsd: number;
  savingsUsd: number;
  totalTokens: number;
  totalActions: number;
  cacheHits: number;
  unpricedActions: number;
}

export interface CostRows {
  rows: { key?: string; bucket?: string; netCostUsd: number }[];
}

export interface Price {
  inputPerMtokUsd: number;
  outputPerMtokUsd: number;
  cacheReadPerMtokUsd?: number;
  variants?: unknown[];
}

export interface Prices {
  builtinEffectiveDate: string;
  pricing: { providers?: Record<string, Record<string, Price>> };
}

export interface Kernel {
  backend: string;
  authoritative: boolean;
  canConfineFiles: boolean;
  canLimitTcp: boolean;
}

export interface Models {
  enabled: boolean;
  engine: string;
  models: { name: string }[];
}

export interface Policy {
  loaded: boolean;
  policyCount: number;
  policyHash: string | null;
  source: string | null;
}

export interface PolicyCheck {
  consistent: boolean;
  complete: boolean;
  satisfiable: boolean;
  issues: { severity: string; description: string; suggestion: string }[];
}

export interface FirewallStats {
  totalScanned: number;
  totalBlocked: number;
  stage1Catches: number;
  stage2Catches: number;
  stage3Catches: number;
  falsePositivesReported: number;
}

export interface Indicator {
  id: string;
  indicatorType: string;
  pattern: string;
  severity: string;
  active: boolean;
}

export interface FeedStats {
  totalIndicators: number;
  activeIndicators: number;
}

export interface Identity {
  agentId: string;
  spiffeId: string;
  attestationStatus: string;
  capabilities: string[];
  trustScore: number;
  createdAt: string;
  secret?: string;
}

export interface Session {
  sessionId: string;
  agentId: string;
  runId: string;
  nodeCount: number;
  state: string;
  taintLabels: string[];
  durationMs: number;
  lastActivity: string;
}

export interface Plugin {
  name: string;
  version: string;
  builtin: boolean;
  signerKeyId: string;
  attestation: { level: string };
  appliesTo: { phases?: string[]; given?: string[] };
  needs: string[];
  grants: string[];
  calls: number;
  failures: number;
  totalMicros: number;
}

export interface Plugins {
  pluginDir: string;
  plugins: Plugin[];
  loadErrors: { path: string; error: string }[];
}

export interface Trial {
  wouldBe: Verdict;
  riskScore: number;
  findings: Finding[];
  effects: Effect[];
  calls: { plugin: string; micros: number }[];
}

export interface Webhook {
  id: string;
  url: string;
  format: string;
  eventFilter: string[];
  active: boolean;
  createdAt: string;
}

export interface DeadLetter {
  id: string;
  webhookUrl: string;
  eventType: string;
  attempts: number;
  error: string;
  failedAt: string;
}

export interface ApiKey {
  id: string;
  label: string;
  scope: string;
  agentId?: string;
  createdAt: string;
  expiresAt?: string;
}

export type LiveEvent = { agent_id: string; tool_name: string } & (
  | {
      type: "action_governed";
      audit_id: number;
      decision: Verdict;
      risk_score: number;
      timestamp: string;
      summary?: string | null;
      advisory?: Advisory;
    }
  | { type: "review_created"; review_id: string }
  | { type: "review_resolved"; review_id: string; status: ReviewStatus; timestamp: string }
);
