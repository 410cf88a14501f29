//! Values as MessagePack, for a temporary file or for another process of the same release. Nothing is kept in this form.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use crate::{Error, Result};

/// The bytes of `value`. Every float comes back exactly, NaN too.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data can be written to memory")
}

/// What [`encode`] was given.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(|cause| {
        Error::Usage(format!("a message cannot be read ({cause}); install the same release of abduce on every machine"))
    })
}

/// For `#[serde(with)]`: a long vector of numbers as one run of bytes.
pub(crate) mod raw {
    use super::*;

    pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> std::result::Result<Vec<T>, D::Error> {
        struct Bytes<T>(PhantomData<T>);

        impl<T: Pod> Visitor<'_> for Bytes<T> {
            type Value = Vec<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<Vec<T>, E> {
                Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
            }
        }

        from.deserialize_bytes(Bytes(PhantomData))
    }
}
