//! The hidden world, on its real Rules.

pub mod expedition;
mod games;
mod interfaces;
mod matches;
mod open;
mod showing;
mod speed;
mod traceless;
mod tracks;

use std::sync::{Arc, LazyLock};

use fogbound::Keys;
use fogbound::game::Blueprint;
use fogbound::world::{Mode, Open, Traceless, Tracks, World};

fn keys<M: Mode>() -> Arc<Keys> {
    fn make<M: Mode>() -> Arc<Keys> {
        Arc::new(Keys::development(&Blueprint::of::<World<M>>(), None, &|_| ()).unwrap())
    }
    static TRACELESS: LazyLock<Arc<Keys>> = LazyLock::new(make::<Traceless>);
    static OPEN: LazyLock<Arc<Keys>> = LazyLock::new(make::<Open>);
    static TRACKS: LazyLock<Arc<Keys>> = LazyLock::new(make::<Tracks>);
    match M::NAME {
        Open::NAME => OPEN.clone(),
        Tracks::NAME => TRACKS.clone(),
        _ => TRACELESS.clone(),
    }
}
