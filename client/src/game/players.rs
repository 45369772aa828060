//! The flag of a game for any number of seats.

/// The [`Playable::Options`](super::Playable::Options) of a game whose only term is its number of seats.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Terms")]
pub struct Players {
    /// How many play, from 2 to 8
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=8))]
    pub players: u8,
}
