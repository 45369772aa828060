//! A move before its proofs are made.

use anyhow::Result;
use fogbound_circuits::gadgets::fold::{DIGEST_AT, Folded};
use fogbound_circuits::{Fr, Statement, witness};
use fogbound_core::game::{Circuit, Move, Tools};
use verifier_gen::evm::{self, Word};

/// The creation code of the verifier that serves every folded statement, each under its own key.
pub(super) const FOLDED_VERIFIER: &str = include_str!("FoldedVerifier.hex");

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
    /// Adds a statement, which is proved folded.
    pub fn proving(mut self, circuit: Circuit, statement: impl Statement + 'static) -> Self {
        self.statements.push((circuit, Box::new(Folded(statement))));
        self
    }

    /// What a move holds for the proof of `witness`: the digest of its folded words, and the proof.
    pub fn proof_bytes(witness: &[Fr], proof: [Word; 8]) -> Vec<u8> {
        [&evm::word(witness[DIGEST_AT]), proof.as_flattened()].concat()
    }

    /// Proves the statements, and gives the whole move.
    pub fn prove(self, tools: &mut Tools<'_>) -> Result<Move> {
        let mut data = self.words;
        for (circuit, statement) in &self.statements {
            let witness = witness(&**statement)?;
            data.extend(Self::proof_bytes(&witness, tools.prove(circuit, &witness)?));
        }
        Ok(Move { data: data.into(), secret: self.secret })
    }
}
