//! Counts that a spreadsheet or a script has written as `1200.0`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Number;

pub fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<T, D::Error> {
    convert(&Number::deserialize(deserializer)?)
}

pub fn whole_if_any<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    Option::deserialize(deserializer)?.as_ref().map(convert).transpose()
}

fn convert<T: TryFrom<u64>, E: Error>(number: &Number) -> Result<T, E> {
    let float = || number.as_f64().filter(|float| (*float as u64) as f64 == *float).map(|float| float as u64);
    let whole = number
        .as_u64()
        .or_else(float)
        .ok_or_else(|| E::custom(format!("{number} is not a whole number from 0 up")))?;
    whole.try_into().map_err(|_| E::custom(format!("{number} is too large")))
}
