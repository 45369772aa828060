//! What the page asks about the hidden world.

use fogbound_games::world::json::{PublicWorld, WorldChoice, WorldPlan, WorldView};

use super::question::Desk;

pub fn add_to(desk: &mut Desk) {
    desk.add("world_plan", |()| Ok(WorldPlan::of_every_world()));
    desk.add_type::<WorldView>();
    desk.add_type::<WorldChoice>();
    desk.add_type::<PublicWorld>();
}
