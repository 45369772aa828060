//! Liar's dice and the kit's draws, against cheaters and through the game's command.

mod arena;
mod counts;
mod draws;
mod play;
mod table;
