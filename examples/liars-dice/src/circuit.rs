//! The one proof: *so many of the dice that I still hold show this face.*

use fogbound::game::Circuit;
use fogbound_circuits::draw::{Dice, Roll};
use fogbound_circuits::gadgets::bits::{is_zero, unpack};
use fogbound_circuits::{Arkworks, Builder, Statement, Wire};

/// Each seat always rolls five dice, and only the first so many count.
pub const DICE: Dice = Dice::new(5, 6);

/// The circuit of [`Count`].
pub const COUNT: Circuit = Circuit {
    name: "count",
    r1cs: || verifier_gen::R1cs::of(Arkworks(&Count::default())),
    verifier_code: include_str!("CountVerifier.hex"),
};

/// The statement. Its inputs are the roll's two, a bit for each die that is held, the face and the count.
#[derive(Default)]
pub struct Count {
    /// The prover's secret roll.
    pub roll: Roll,
    /// How many dice the prover holds.
    pub held: usize,
    /// The face that is counted, from 1 to 6.
    pub face: u8,
}

impl Statement for Count {
    fn build(&self, cs: &mut Builder<'_>) {
        let faces = DICE.face_wires(cs, &self.roll);
        let held = cs.input(((1u8 << self.held) - 1).into());
        let held = unpack(cs, "the dice held are those in play", &held, faces.len());
        let called = cs.input(self.face.into()) - Wire::constant(1);
        let mut count = Wire::default();
        for (face, is_held) in faces.iter().zip(&held) {
            let is_called = is_zero(cs, "a die shows the called face or not", &(face - &called));
            count = count + cs.product("only a die that is held counts", &is_called, is_held);
        }
        cs.output("the count is true", &count);
    }
}
