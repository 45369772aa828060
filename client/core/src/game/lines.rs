//! Playing in plain text.

use super::moves::Illegal;
use super::traits::Game;

/// What a line of input amounts to.
pub enum Reply<Choice> {
    /// A choice.
    Chosen(Choice),
    /// A choice, after which the same line answers the next question too.
    ChosenImplicitly(Choice),
    /// No choice yet. Show this text, and ask again.
    Say(String),
}

/// A game in plain text, for scripts, screen readers and logs.
pub trait Lines<G: Game>: Default {
    /// What has happened, as far as these views know. As play goes on, lines are only added.
    /// `names` has a name for each seat.
    fn story(views: &[&G::View], names: &[String]) -> Vec<String>;

    /// The position, drawn in text.
    fn picture(view: &G::View) -> String;

    /// What to type now.
    fn prompt(&self, view: &G::View) -> String;

    /// Takes one line, trimmed and not empty.
    fn read(&mut self, view: &G::View, line: &str) -> Result<Reply<G::Choice>, Illegal>;

    /// Whether a word that is also a command, such as `resign`, is a legal move now.
    fn could_be_a_move(_view: &G::View, _word: &str) -> bool {
        false
    }
}
