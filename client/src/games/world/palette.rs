//! The colours of the world's marks.

use fogbound_circuits::world::Biome;
use fogbound_games::world::map::{Cell, Feature};
use ratatui::style::{Color, Style};

pub fn biome_colour(biome: Biome) -> Color {
    [Color::LightGreen, Color::LightRed, Color::LightCyan][biome as usize]
}

pub fn seat_colour(seat: u8) -> Color {
    [Color::LightMagenta, Color::LightYellow, Color::LightBlue, Color::Cyan][usize::from(seat % 4)]
}

pub fn style(cell: Cell) -> Style {
    let shade = |biome: Biome| Color::Indexed([22, 52, 17][biome as usize]);
    let ground = |biome| Style::new().fg(biome_colour(biome)).bg(shade(biome));
    let base = cell.ground.map_or_else(Style::new, ground);
    match cell.feature {
        Feature::Wall | Feature::Shrine(None) => base,
        Feature::Lock(biome) | Feature::Shrine(Some(biome)) => base.fg(biome_colour(biome)).bold(),
        Feature::Faint => base.dark_gray(),
        Feature::Floor => base.dim(),
        Feature::Key => base.bold(),
        Feature::Exit => base.light_yellow().bold(),
        Feature::You => base.bold().reversed(),
        Feature::Stranger => base.light_magenta().bold(),
        Feature::Seat(seat) => base.fg(seat_colour(seat)).bold(),
    }
}
