//! How each type is kept in a column.

use alloy::primitives::{Address, B256, Bytes, U256};
use rusqlite::types::{Value, ValueRef};

/// A type that a column holds.
pub(super) trait Column: Sized {
    /// The value, unless it has another type, length or range.
    fn read(value: ValueRef<'_>) -> Option<Self>;

    fn value(&self) -> Value;
}

macro_rules! small_numbers {
    ($($kind:ty),*) => {$(
        impl Column for $kind {
            fn read(value: ValueRef<'_>) -> Option<Self> {
                value.as_i64().ok()?.try_into().ok()
            }

            fn value(&self) -> Value {
                Value::Integer((*self).into())
            }
        }
    )*};
}

macro_rules! fixed_blobs {
    ($($kind:ty),*) => {$(
        impl Column for $kind {
            fn read(value: ValueRef<'_>) -> Option<Self> {
                value.as_blob().ok()?.try_into().ok()
            }

            fn value(&self) -> Value {
                Value::Blob(self.to_vec())
            }
        }
    )*};
}

small_numbers!(bool, u8, u32);
fixed_blobs!(Address, B256, [u8; 65]);

impl Column for u64 {
    fn read(value: ValueRef<'_>) -> Option<Self> {
        value.as_i64().ok().map(i64::cast_unsigned)
    }

    fn value(&self) -> Value {
        Value::Integer(self.cast_signed())
    }
}

impl Column for U256 {
    fn read(value: ValueRef<'_>) -> Option<Self> {
        B256::read(value).map(Into::into)
    }

    fn value(&self) -> Value {
        B256::from(*self).value()
    }
}

impl Column for Bytes {
    fn read(value: ValueRef<'_>) -> Option<Self> {
        value.as_blob().ok().map(Self::copy_from_slice)
    }

    fn value(&self) -> Value {
        Value::Blob(self.to_vec())
    }
}

impl Column for String {
    fn read(value: ValueRef<'_>) -> Option<Self> {
        value.as_str().ok().map(str::to_owned)
    }

    fn value(&self) -> Value {
        Value::Text(self.clone())
    }
}

/// The bytes of a value of any type.
pub(super) fn bytes_of(value: ValueRef<'_>) -> Vec<u8> {
    match value {
        ValueRef::Integer(number) => number.to_be_bytes().to_vec(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.to_vec(),
        ValueRef::Null | ValueRef::Real(_) => Vec::new(),
    }
}
