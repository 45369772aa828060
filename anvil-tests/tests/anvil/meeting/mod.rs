//! Players meet on the relays: in the engine with cheaters on both sides, and through `fog` itself.

mod commands;
mod guests;
mod honest;
mod hosts;
mod rebuilding;
mod square;
