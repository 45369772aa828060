//! What a row of each table holds. A table's number, and the order and types of its fields, are part of
//! the format.

use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy_rlp::{Decodable, Encodable, RlpDecodable, RlpEncodable};
use rusqlite::types::Value;

use super::column::Column;
use super::earlier_match::EarlierMatch;
use crate::invitation::Invitation;

/// How a table's rows belong to seats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// They belong to none, and count as those of seat 0.
    Nobody,
    /// A seat has any number of rows, which name it in the column `seat`.
    Column,
    /// A seat has one row, whose rowid is the seat's.
    Rowid,
}

impl Owner {
    /// The SQL expression for a row's seat.
    pub fn seat(self) -> &'static str {
        match self {
            Self::Nobody => "0",
            Self::Column => "seat",
            Self::Rowid => "rowid",
        }
    }
}

/// A row without its rowid and seat.
pub(super) trait Record: Encodable + Decodable + Clone + PartialEq {
    const TABLE: &str;
    const NUMBER: i64;
    const OWNER: Owner;
    /// The columns by which rows are looked up. They are the first of `COLUMNS`.
    const KEY: &[&str];
    const COLUMNS: &[&str];

    /// The record in the first columns of a query's row, unless it is plainly damaged.
    fn read(row: &rusqlite::Row<'_>) -> Option<Self>;

    fn values(&self) -> Vec<Value>;

    fn key(&self) -> Vec<Value>;
}

/// Declares a [`Record`]. Its key comes before the semicolon, and `if` names a test of the whole row.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $name:ident in $table:literal = $number:literal, $owner:ident $(, if $is_sound:path)? {
            $($key:ident: $key_kind:ty),*; $($field:ident: $kind:ty),*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, RlpEncodable, RlpDecodable)]
        pub(super) struct $name {
            $(pub $key: $key_kind,)*
            $(pub $field: $kind,)*
        }

        impl Record for $name {
            const TABLE: &str = $table;
            const NUMBER: i64 = $number;
            const OWNER: Owner = Owner::$owner;
            const KEY: &[&str] = &[$(stringify!($key)),*];
            const COLUMNS: &[&str] = &[$(stringify!($key),)* $(stringify!($field)),*];

            fn read(row: &rusqlite::Row<'_>) -> Option<Self> {
                let mut values = (0..).map_while(|index| row.get_ref(index).ok());
                Some(Self {
                    $($key: Column::read(values.next()?)?,)*
                    $($field: Column::read(values.next()?)?,)*
                })
                $(.filter($is_sound))?
            }

            fn values(&self) -> Vec<Value> {
                vec![$(self.$key.value(),)* $(self.$field.value()),*]
            }

            fn key(&self) -> Vec<Value> {
                vec![$(self.$key.value()),*]
            }
        }
    };
}

record! {
    /// One account in one match.
    SeatRecord in "seats" = 1, Rowid, if has_its_context {
        context: B256, player: Address; first_block: u64, invitation: String, attachment: B256
    }
}

record! {
    /// A part of some terms that is too large for the chain.
    AttachmentRecord in "attachments" = 2, Nobody, if has_its_hash { hash: B256; contents: Bytes }
}

record! {
    /// A move and its secret. A position can have several.
    MoveRecord in "moves" = 3, Column { position: B256; data: Bytes, secret: Bytes }
}

record! {
    /// A message of a channel.
    MessageRecord in "messages" = 4, Column {
        epoch: B256, round: u32, kind: u8, sender: u8; content: Bytes, signature: [u8; 65]
    }
}

record! {
    /// What a seat waits for in a channel, and since when.
    WaitRecord in "waits" = 5, Rowid { ; stage: B256, since: u64 }
}

record! {
    /// A match's events. `closed` is its key, so that closed matches can be listed without their events.
    ProgressRecord in "progress" = 6, Rowid { closed: bool; events: Bytes }
}

record! {
    /// What a seat may spend on gas.
    BudgetRecord in "budgets" = 7, Rowid { ; wei: U256, gas: u64 }
}

record! {
    /// What a nonce cost.
    ChargeRecord in "charges" = 8, Column { nonce: u64; gas: u64, wei: U256, unseen: Bytes }
}

record! {
    /// A hash that the player has made, checked or chosen to trust.
    FactRecord in "facts" = 9, Nobody { kind: u8, hash: Bytes; }
}

record! {
    /// The milliseconds that each seat has taken from its reserve in the channel, as an RLP list.
    TallyRecord in "tallies" = 10, Rowid { ; used: Bytes }
}

record! {
    /// Something that a seat must remember, apart from its moves and messages.
    NoteRecord in "notes" = 11, Column { kind: u8, content: Bytes; }
}

fn has_its_context(seat: &SeatRecord) -> bool {
    let context = match seat.invitation.parse::<Invitation>() {
        Ok(invitation) => Some(invitation.context()),
        Err(_) => EarlierMatch::new(&seat.invitation, seat.player).map(|found| found.context()),
    };
    context == Some(seat.context)
}

fn has_its_hash(attachment: &AttachmentRecord) -> bool {
    keccak256(&attachment.contents) == attachment.hash
}
