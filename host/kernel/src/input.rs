//! What the kernel is asked, and its translation to the WIT's input.

use iaga_types::{Notes, Request, Scene, SessionState, Thresholds};

use crate::bindings::types as wit;
use crate::host::Circumstances;

/// With the disk's answers, this determines the outcome.
pub struct Inspection<'a> {
    pub request: &'a Request,
    pub profile_json: &'a str,
    pub workspace_json: &'a str,
    pub thresholds: Thresholds,
    pub state: &'a SessionState,
    pub time_ms: u64,
    /// For WASI's randomness.
    pub seed: u64,
    /// Whether the action would run on this machine, so that `files` may answer.
    pub local_disk: bool,
    pub imports: crate::Imports<'a>,
}

#[derive(Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Extra {
    #[serde(flatten)]
    notes: Notes,
    type_is_guessed: bool,
}

impl Inspection<'_> {
    /// Without `state` and `reports`, which differ for each plugin.
    pub(crate) fn input(&self) -> wit::Input {
        let request = self.request;
        let usage = request.usage.as_ref().and_then(|usage| serde_json::to_string(usage).ok());
        let type_is_guessed = request.metadata.as_ref().and_then(|metadata| metadata.type_is_guessed);
        let extra = Some(Extra { notes: request.notes, type_is_guessed: type_is_guessed == Some(true) })
            .filter(|extra| *extra != Extra::default())
            .and_then(|extra| serde_json::to_string(&extra).ok());
        wit::Input {
            phase: request.phase().to_string(),
            action: wit::Action {
                kind: request.action.kind.to_string(),
                tool: request.action.tool_name.clone(),
                payload: request.action.payload.as_str().to_owned(),
                protocol: request.protocol.map(|protocol| protocol.to_string()),
                requested_secrets: request.secrets().to_vec(),
                usage: usage.unwrap_or_default(),
                extra: extra.unwrap_or_default(),
            },
            content: request.result.as_ref().map(|result| result.as_str().to_owned()).unwrap_or_default(),
            agent: wit::Agent {
                id: request.agent_id.clone(),
                framework: request.framework.clone(),
                session: request.session_id().map(str::to_owned),
                subagent: request.subagent_type().map(str::to_owned),
                profile: self.profile_json.to_owned(),
                workspace: self.workspace_json.to_owned(),
                extra: String::new(),
            },
            scene: request.scene.clone().map(scene),
            time_ms: self.time_ms,
            state: Vec::new(),
            reports: Vec::new(),
            baseline: None,
            extra: String::new(),
        }
    }

    pub(crate) fn circumstances(&self, is_hurried: bool) -> Circumstances {
        Circumstances {
            time_ms: self.time_ms,
            seed: self.seed,
            local_disk: self.local_disk,
            payload_bytes: self.request.subject().len(),
            is_hurried,
        }
    }
}

fn scene(Scene { cwd, home, repository, branch, places, variables, remotes }: Scene) -> wit::Scene {
    let places =
        places.into_iter().map(|place| wit::Place { role: place.role.to_string(), path: place.path });
    wit::Scene {
        cwd,
        home,
        repository,
        branch,
        places: places.collect(),
        variables: variables.into_iter().collect(),
        extra: serde_json::json!({ "remotes": remotes }).to_string(),
    }
}
