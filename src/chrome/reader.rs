//! Deserializes JSON-shaped values, with an error that says nothing.
//!
//! serde's usual errors quote their input, which may be a secret, and wording them costs the worker's wasm a tenth
//! of its size.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use wasm_bindgen::JsValue;

use super::js::{as_integer, as_items, entries};

pub struct Reader(pub JsValue);

#[derive(Debug)]
pub struct Misshapen;

impl Reader {
    fn fields<'de>(&self) -> MapDeserializer<'de, std::vec::IntoIter<(String, Self)>, Misshapen> {
        let fields: Vec<_> = entries(&self.0).into_iter().map(|(key, value)| (key, Self(value))).collect();
        MapDeserializer::new(fields.into_iter())
    }
}

impl<'de> Deserializer<'de> for Reader {
    type Error = Misshapen;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misshapen> {
        match (self.0.as_bool(), as_integer(&self.0), self.0.as_f64()) {
            (Some(flag), ..) => visitor.visit_bool(flag),
            (_, Some(integer), _) => visitor.visit_i32(integer),
            (.., Some(number)) => visitor.visit_f64(number),
            _ => visitor.visit_string(self.0.as_string().ok_or(Misshapen)?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misshapen> {
        if self.0.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misshapen> {
        self.0.is_array().then_some(()).ok_or(Misshapen)?;
        visitor.visit_seq(SeqDeserializer::new(as_items(&self.0).into_iter().map(Self)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Misshapen> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misshapen> {
        self.0.is_object().then_some(()).ok_or(Misshapen)?;
        visitor.visit_map(self.fields())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misshapen> {
        visitor.visit_newtype_struct(self)
    }

    /// A bare name is read as `{name: null}`.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misshapen> {
        let bare = |name| MapDeserializer::new(vec![(name, Self(JsValue::NULL))].into_iter());
        visitor.visit_enum(MapAccessDeserializer::new(self.0.as_string().map_or_else(|| self.fields(), bare)))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misshapen> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misshapen> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit_struct tuple_struct map identifier
    }
}

impl IntoDeserializer<'_, Misshapen> for Reader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Misshapen {
    fn custom<T>(_: T) -> Self {
        Self
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }

    fn invalid_value(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }
}

impl fmt::Display for Misshapen {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the value has another shape")
    }
}

impl std::error::Error for Misshapen {}
