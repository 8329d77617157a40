//! Each check sets a floor for the verdict.

use iaga_plugin_sdk::{Action, Finding, Payload, Verdict, hosts};

use crate::host::host_of;
use crate::terms::{Profile, Workspace, allows, matches, policy_for};

const DESTINATION_KEYS: [&str; 4] = ["destination", "url", "endpoint", "href"];

pub struct Checks<'a> {
    action: &'a Action,
    profile: &'a Profile,
    workspace: &'a Workspace,
    pub findings: Vec<Finding>,
}

impl<'a> Checks<'a> {
    pub fn new(action: &'a Action, profile: &'a Profile, workspace: &'a Workspace) -> Self {
        Self { action, profile, workspace, findings: Vec::new() }
    }

    pub fn protocol(&mut self, protocol: &str, schema_problems: &[String]) {
        if !allows(&self.workspace.allowed_protocols, protocol) {
            let message =
                format!("protocol {protocol} is not allowed for workspace {}", self.workspace.workspace_id);
            self.add(Verdict::Block, "protocol", message, protocol, "allowedProtocols");
        }
        if !schema_problems.is_empty() {
            let finding =
                Finding::block("schema", format!("schema validation failed: {}", schema_problems.join(", ")));
            self.findings
                .push(finding.category("access").advice("Call the tool with the arguments that it needs."));
        }
    }

    pub fn tool(&mut self) {
        use Verdict::{Block, Review};

        let Action { tool, kind, .. } = self.action;
        if !allows(&self.profile.approved_tools, tool) {
            self.add(
                Block,
                "tool-not-approved",
                format!("the agent is not approved for tool {tool}"),
                tool,
                "approvedTools",
            );
        }
        if !allows(&self.profile.baseline_action_types, kind) {
            self.add(
                Review,
                "outside-baseline",
                format!("action type {kind} is outside baseline"),
                kind,
                "baselineActionTypes",
            );
        }
        let Some(tools) = &self.workspace.tools else { return };
        let Some(policy) = policy_for(tools, tool) else {
            let message = format!("tool {tool} is not registered in workspace policy");
            return self.add(Block, "tool-not-registered", message, tool, "tools");
        };
        if !allows(&policy.allowed_action_types, kind) {
            self.add(
                Block,
                "action-type",
                format!("tool {tool} cannot run action type {kind}"),
                tool,
                "allowedActionTypes",
            );
        }
        if policy.requires_human_review {
            self.add(
                Review,
                "human-review",
                format!("tool {tool} requires human review"),
                tool,
                "requiresHumanReview",
            );
        }
        let cap = match policy.max_decision.as_str() {
            "allow" => return,
            "review" => Review,
            _ => Block,
        };
        self.add(
            cap,
            "max-decision",
            format!("tool {tool} is capped at {}", policy.max_decision),
            tool,
            "maxDecision",
        );
    }

    /// Every key that names a destination is checked, since the tool may read any of them.
    pub fn destination(&mut self, payload: &Payload<'_>) {
        let Some(domains) = &self.workspace.allowed_domains else { return };
        let is_sent = matches!(self.action.kind.as_str(), "http" | "email");
        let named = DESTINATION_KEYS.iter().filter_map(|key| payload.get::<String>(key));
        // These two name other things too, such as an MCP server's resources.
        let listed = payload.get::<Vec<String>>("urls").into_iter().flatten().chain(payload.get("uri"));
        let destinations = (named.filter(|text| is_sent || !is_path(text)))
            .chain(listed.filter(|url| url.trim_start().to_lowercase().starts_with("http")));
        // After the first, a path such as `endpoint: /v1/users` only completes the destination.
        let hosts = destinations
            .enumerate()
            .filter(|(nth, text)| *nth == 0 || text.contains("//"))
            .map(|(_, url)| host_of(&url));
        for host in hosts {
            if !domains.iter().any(|domain| matches(&hosts::normal(domain), &host)) {
                let message = "the destination is outside allowed workspace domains".to_owned();
                self.add(Verdict::Block, "domain", message, &host, "allowedDomains");
            }
        }
    }

    pub fn secrets(&mut self, denied: &[&str]) {
        if let Some(first) = denied.first() {
            let message = "a requested secret is denied by vault policy".to_owned();
            self.add(Verdict::Block, "secret-denied", message, first, "approvedSecrets");
        }
    }

    pub fn definition(&mut self) {
        let tool = &self.action.tool;
        if self.action.has_note("definitionChanged") {
            let message = format!("the definition of tool {tool} differs from the one first seen");
            let advice = "Ask the operator to read the tool's new description and schema.";
            self.findings.push(
                Finding::review("tool-changed", message).category("access").target(tool).advice(advice),
            );
        }
    }

    fn add(&mut self, verdict: Verdict, rule: &str, message: String, target: &str, key: &str) {
        let advice = format!("If this is meant to pass, ask the operator to change `{key}`.");
        self.findings
            .push(Finding::new(verdict, rule, message).category("access").target(target).advice(advice));
    }
}

/// As the `destination` of a file that is moved is.
fn is_path(text: &str) -> bool {
    ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start))
        && !text.contains("//")
        && !text.contains(|letter: char| letter == '\\' || letter.is_control())
}
