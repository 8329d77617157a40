//! Generated from `wit/`.

wasmtime::component::bindgen!({ path: "../../wit", world: "plugin", imports: { default: trappable }, additional_derives: [serde::Serialize, serde::Deserialize] });

pub use exports::iaga::plugin::{inspector, lifecycle, sink, tool};
pub use iaga::plugin::{files, inference, log, types};
