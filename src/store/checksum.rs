//! A checksum of what some JSON means, so that indenting it or sorting its keys does no harm.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// The CRC-32 of the canonical form of what `json` holds.
pub fn checksum<'de, D: Deserializer<'de>>(json: D) -> Result<u32, D::Error> {
    let mut bytes = Vec::new();
    Canonical(&mut bytes).deserialize(json)?;
    Ok(crc32fast::hash(&bytes))
}

/// Appends a value as it is read, with every number as a double and an object's keys in order.
/// A tree of a model's weights would take ten times the memory.
struct Canonical<'a>(&'a mut Vec<u8>);

impl<'de> DeserializeSeed<'de> for Canonical<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(Canonical(self.0))?;
        self.0.push(b',');
        Ok(())
    }
}

impl<'de> Visitor<'de> for Canonical<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.visit_str("n")
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<(), E> {
        self.visit_bytes(&[truth.into()])
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    /// Adding zero unsigns a zero.
    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.visit_bytes(&(number + 0.0).to_le_bytes())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.visit_bytes(text.as_bytes())
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<(), E> {
        self.0.extend(bytes);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Canonical(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = object.next_key::<String>()? {
            let mut bytes = key.clone().into_bytes();
            object.next_value_seed(Canonical(&mut bytes))?;
            fields.push((key, bytes));
        }
        fields.sort();
        fields.into_iter().for_each(|(_, bytes)| self.0.extend(bytes));
        Ok(())
    }
}
