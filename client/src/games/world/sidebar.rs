//! The panel beside the map: what the explorer carries, how its rivals stand, and what the marks mean.

use fogbound_circuits::world::Biome;
use fogbound_core::units::counted;
use fogbound_games::world::map::{
    Cell, EMPTY, EXIT, FOG, FOOTPRINTS, Feature, KEY, SHRINE, SOMEONE, YOU, lock_letter, texture,
};
use fogbound_games::world::{Mode, View};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::palette::{biome_colour, seat_colour, style};

/// The columns that the panel takes, with its border.
pub const WIDTH: u16 = 27;

pub fn lines<M: Mode>(view: &View) -> Vec<Line<'static>> {
    let mut lines = vec![format!("{} of {} moves", view.progress.moves, view.terms.limit).into()];
    lines.extend(remark(view).map(Line::from));
    lines.extend(Biome::ALL.map(|biome| key(view, biome)));
    lines.push(nearest_exit(view).into());
    lines.push(YOU.bold().reversed() + Span::from(format!(" you, at {}", view.position)));
    lines.extend((0..view.seats).filter(|&seat| seat != view.seat).map(|seat| rival(view, seat)));
    lines.push(format!("{SHRINE} shrine  {EMPTY} empty one").into());
    let doubt = if M::FORGETS {
        "  ┄ faded"
    } else if view.progress.era > 0 {
        "  ┄ shifted"
    } else {
        ""
    };
    lines.push(format!("{FOG} unseen{doubt}").dark_gray().into());
    if view.company() > 0 {
        lines.push(format!("{SOMEONE} someone is here").light_magenta().bold().into());
    } else if M::FORGETS {
        lines.push(format!("{FOOTPRINTS} footprints").light_magenta().into());
    } else if !view.progress.positions.is_empty() {
        lines.push("• a rival's trail".dark_gray().into());
    }
    lines
}

fn remark(view: &View) -> Option<Span<'static>> {
    Some(match (view.moves_to_shift(), view.progress.by_name) {
        (None, None) => return None,
        (None, Some(true)) => "Answers by name".yellow(),
        (None, Some(false)) => "Answers anonymous".dim(),
        (Some(moves), _) => format!("Shift in {moves}").dim(),
    })
}

/// Shows a biome's floor, whether its key is held, and the letter of its locks.
fn key(view: &View, biome: Biome) -> Line<'static> {
    let floor = Cell { glyph: texture(biome), feature: Feature::Floor, ground: Some(biome) };
    let name = format!("{} key", biome.name());
    let label = if view.keys.has(biome) {
        format!(" {KEY} {name:10}").fg(biome_colour(biome)).bold()
    } else {
        format!(" - {name:10}").dark_gray()
    };
    Line::from_iter([
        Span::styled(format!("{0} {0}", floor.glyph), style(floor)),
        label,
        lock_letter(biome, view.keys).fg(biome_colour(biome)).bold(),
        " lock".dark_gray(),
    ])
}

fn nearest_exit(view: &View) -> Span<'static> {
    if view.exits().next().is_none() {
        return format!("{EXIT} no exit known").dark_gray();
    }
    let whereabouts = if view.exits().any(|exit| exit == view.position) {
        "here".to_owned()
    } else if let Ok(route) = view.route_to_exit() {
        format!("{} away", counted(usize::from(route.moves), "move"))
    } else if view.here.is_none() {
        "known".to_owned()
    } else {
        "out of reach".to_owned()
    };
    format!("{EXIT} exit {whereabouts}").light_yellow()
}

fn rival(view: &View, seat: u8) -> Line<'static> {
    let standing = Span::from(format!(" {}", view.progress.standing(seat)));
    let is_threat = view.progress.found_last_key.has(seat) && !view.progress.dead.has(seat);
    let standing = if is_threat { standing.light_red().bold() } else { standing };
    Span::from("Rival ") + seat.to_string().fg(seat_colour(seat)).bold() + standing
}
