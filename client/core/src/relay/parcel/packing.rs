//! A parcel's pieces and its index.

use std::sync::Arc;

use alloy::primitives::{B256, Bytes, Keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use super::error::ParcelError;

const FORMAT: u8 = 1;
/// The bytes of each piece but the last. In Base64 and with its envelope, a piece fits an event of 64 KiB.
pub const PIECE_SIZE: usize = 48_000;
/// The most pieces that one request asks a relay for.
pub const WINDOW: usize = 16;

/// The topic under which a piece or an index lies. It is a hash that no other topic can equal.
pub fn piece_topic(piece: &[u8]) -> B256 {
    let mut hash = Keccak256::new();
    hash.update("fogbound parcel piece");
    hash.update(piece);
    hash.finalize()
}

/// What a parcel is made of.
#[derive(RlpEncodable, RlpDecodable)]
pub struct Index {
    format: u8,
    size: u64,
    pub topics: Vec<B256>,
}

impl Index {
    /// Reads the index of a parcel that has `most` bytes at most.
    pub fn read(bytes: &[u8], most: usize) -> Result<Self, ParcelError> {
        let index: Self = alloy_rlp::decode_exact(bytes).map_err(|_| ParcelError::Malformed)?;
        let most = most.min(Parcel::LARGEST);
        if index.format != FORMAT {
            return Err(ParcelError::Malformed);
        }
        if index.size > most as u64 {
            return Err(ParcelError::TooLarge { size: index.size, most });
        }
        if index.topics.len() != index.size().div_ceil(PIECE_SIZE) {
            return Err(ParcelError::Malformed);
        }
        Ok(index)
    }

    /// The bytes of the whole parcel.
    pub fn size(&self) -> usize {
        self.size as usize
    }
}

/// Bytes that are cut into pieces for the relays. The same bytes always give the same digest. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Parcel {
    /// The index and then the pieces, each with its topic.
    packets: Arc<[(B256, Bytes)]>,
}

impl Parcel {
    /// The most bytes of a parcel. Its index then still fits one piece.
    pub const LARGEST: usize = 64_000_000;

    /// Cuts bytes into pieces.
    pub fn new(bytes: impl Into<Bytes>) -> Result<Self, ParcelError> {
        let bytes: Bytes = bytes.into();
        let size = bytes.len() as u64;
        if bytes.len() > Self::LARGEST {
            return Err(ParcelError::TooLarge { size, most: Self::LARGEST });
        }
        let with_topic = |piece: Bytes| (piece_topic(&piece), piece);
        let pieces = bytes.chunks(PIECE_SIZE).map(|piece| with_topic(bytes.slice_ref(piece)));
        let mut packets: Vec<_> = pieces.collect();
        let topics = packets.iter().map(|(topic, _)| *topic).collect();
        let index = alloy_rlp::encode(Index { format: FORMAT, size, topics });
        packets.insert(0, with_topic(index.into()));
        Ok(Self { packets: packets.into() })
    }

    /// Has one more packet travel with it, under any topic. It goes last, so it can tell that the rest is there.
    pub(crate) fn with_label(self, topic: B256, label: Bytes) -> Self {
        Self { packets: self.packets.iter().cloned().chain([(topic, label)]).collect() }
    }

    /// The name by which it is fetched, and which commits to all its bytes.
    pub fn digest(&self) -> B256 {
        self.packets[0].0
    }

    /// The index, the pieces and any label, each with its topic.
    pub fn packets(&self) -> &[(B256, Bytes)] {
        &self.packets
    }
}
