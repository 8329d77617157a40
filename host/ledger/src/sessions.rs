//! What plugins have stored for each session.

use std::collections::HashMap;
use std::sync::Arc;

use iaga_types::{Session, SessionState};

use crate::sql::Sql;
use crate::{Ledger, Result};

type States = HashMap<Session, Arc<SessionState>>;

impl Ledger {
    pub fn session_state(&self, session: &Session) -> Result<SessionState> {
        self.database.read(|sql| read(sql, session))
    }
}

pub fn read(sql: Sql<'_>, session: &Session) -> Result<SessionState> {
    let state = read_all(sql, [session].into_iter())?.remove(session);
    Ok(Arc::unwrap_or_clone(state.unwrap_or_default()))
}

pub fn read_all<'a>(sql: Sql<'_>, sessions: impl Iterator<Item = &'a Session>) -> Result<States> {
    let mut states: States = sessions.map(|session| (session.clone(), Arc::default())).collect();
    let keys = states.keys().map(|session| values![&session.agent_id, &session.id]).collect();
    let query = "SELECT agent_id, session_id, plugin, state FROM (VALUES (?, ?)) AS wanted
        CROSS JOIN session_states WHERE agent_id = column1 AND session_id = column2";
    for mut row in sql.with_rows(query, keys)? {
        let state = states.entry(Session { agent_id: row.text()?, id: row.text()? }).or_default();
        Arc::make_mut(state).insert(row.text()?, row.bytes()?);
    }
    Ok(states)
}

pub fn write_changes(sql: Sql<'_>, stored: &States, current: &States) -> Result<()> {
    let (mut cleared, mut set) = (Vec::new(), Vec::new());
    for (session @ Session { agent_id, id }, before) in stored {
        let after = &current[session];
        cleared.extend(
            before
                .keys()
                .filter(|plugin| !after.contains_key(*plugin))
                .map(|plugin| values![agent_id, id, plugin]),
        );
        let changed = after.iter().filter(|(plugin, state)| before.get(*plugin) != Some(state));
        set.extend(changed.map(|(plugin, state)| values![agent_id, id, plugin, state.as_slice()]));
    }
    sql.each("DELETE FROM session_states WHERE agent_id = ?1 AND session_id = ?2 AND plugin = ?3", cleared)?;
    let upsert = "INSERT INTO session_states VALUES (?, ?, ?, ?)
        ON CONFLICT (agent_id, session_id, plugin) DO UPDATE SET state = excluded.state";
    sql.with_rows(upsert, set).map(drop)
}
