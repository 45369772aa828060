//! All of `fog`'s commands, for this game.

fn main() -> std::process::ExitCode {
    fogbound::cli::run(&[fogbound::cli::Listing::of::<liars_dice::Liars>()])
}
