//! What the page asks about laser puzzles.
//!
//! The page keeps a puzzle as its text, and a player's pieces as a list such as `mirror C3 ne`.

mod catalogue;
mod draft;
mod offering;
mod play;
mod progress;
mod proofs;
mod scene;

pub use self::offering::{LaserAppraisal, read_bounty};
use super::question::Desk;

pub fn add_to(desk: &mut Desk) {
    desk.add("laser_catalogue", catalogue::catalogue);
    desk.add("laser_check_progress", progress::check);
    desk.add("laser_find", progress::find);
    desk.add("laser_list", progress::list);
    desk.add("laser_resume", progress::resume);
    desk.add("laser_keep", progress::keep);
    desk.add("laser_puzzle", play::puzzle);
    desk.add("laser_play", play::play);
    desk.add("laser_edit", draft::edit);
    desk.add("laser_read_file", draft::read_file);
    desk.add("laser_search", draft::search);
    desk.add("laser_appraise", offering::appraise);
    desk.add("laser_check_bounty", offering::check_bounty);
    desk.add("laser_prepare_claim", proofs::prepare_claim);
    desk.add("laser_claim", proofs::claim);
    desk.add("laser_prove", proofs::prove);
    desk.add("laser_verify", proofs::verify);
}
