//! A move before its proofs are made.

use anyhow::Result;
use fogbound_circuits::{Statement, witness};
use fogbound_core::game::{Circuit, Move, Tools};

/// A move that has yet to be proved.
#[derive(Default)]
pub struct Draft {
    /// The move up to its proofs, which is all that the Rules need in order to advance.
    pub words: Vec<u8>,
    /// What the proofs show, in their order.
    pub statements: Vec<(Circuit, Box<dyn Statement>)>,
    /// What the player needs later, which becomes [`Move::secret`].
    pub secret: Vec<u8>,
}

impl Draft {
    pub(super) fn proving(mut self, circuit: Circuit, statement: impl Statement + 'static) -> Self {
        self.statements.push((circuit, Box::new(statement)));
        self
    }

    /// Proves the statements, and gives the whole move.
    pub fn prove(self, tools: &mut Tools<'_>) -> Result<Move> {
        let mut data = self.words;
        for (circuit, statement) in &self.statements {
            data.extend(tools.prove(circuit, &witness(&**statement)?)?.as_flattened());
        }
        Ok(Move { data: data.into(), secret: self.secret })
    }
}
