//! What a plugin imports and exports, read from its bytes without running it.

use wasmparser::{BinaryReaderError, Parser, Payload, Validator};

/// The interfaces that need the manifest's request and the operator's grant.
const GRANTABLE: [&str; 2] = ["files", "inference"];

const EXPORTS: [&str; 3] = ["inspector", "sink", "tool"];
const CORE_EXPORTS: [&str; 3] = ["memory", "alloc", "on_inspect"];

/// As opposed to a core module, or to anything else.
pub fn is_component(bytes: &[u8]) -> bool {
    Parser::is_component(bytes)
}

/// The grantable interface that an import such as `iaga:plugin/files@1.0.0` stands for.
pub fn grantable(import: &str) -> Option<&'static str> {
    one_of(&GRANTABLE, import)
}

fn one_of(interfaces: &[&'static str], full_name: &str) -> Option<&'static str> {
    let (interface, _version) = full_name.strip_prefix("iaga:plugin/")?.split_once('@')?;
    interfaces.iter().copied().find(|name| *name == interface)
}

/// What a manifest has to request for this component.
pub fn requested_imports(component: &[u8]) -> Result<Vec<String>, BinaryReaderError> {
    let mut requested = Vec::new();
    for payload in Parser::new(0).parse_all(component) {
        let Payload::ComponentImportSection(imports) = payload? else { continue };
        for import in imports {
            requested.extend(grantable(import?.name.name).map(str::to_owned));
        }
    }
    requested.sort();
    requested.dedup();
    Ok(requested)
}

/// The interfaces that it offers. An error says why these bytes are no plugin.
pub fn exports(bytes: &[u8]) -> Result<Vec<&'static str>, String> {
    let damaged = |error: BinaryReaderError| {
        format!("it is not valid WebAssembly: {}", error.message().lines().next().unwrap_or_default())
    };
    Validator::new().validate_all(bytes).map_err(damaged)?;
    let mut names = Vec::new();
    for payload in Parser::new(0).parse_all(bytes) {
        match payload.map_err(damaged)? {
            Payload::ComponentExportSection(all) => {
                names.extend(all.into_iter().flatten().map(|one| one.name.name))
            }
            Payload::ExportSection(all) => names.extend(all.into_iter().flatten().map(|one| one.name)),
            _ => {}
        }
    }
    if !is_component(bytes) {
        let missing = CORE_EXPORTS.into_iter().find(|name| !names.contains(name));
        return missing.map_or(Ok(vec!["on_inspect"]), |name| {
            Err(format!("it is a core module that does not export `{name}`"))
        });
    }
    let is_offered = |interface: &&str| names.iter().any(|name| one_of(&EXPORTS, name) == Some(interface));
    let offered: Vec<_> = EXPORTS.into_iter().filter(is_offered).collect();
    if offered.is_empty() {
        Err("it exports none of iaga:plugin's inspector, tool and sink".to_owned())
    } else {
        Ok(offered)
    }
}
