//! A legal step, in the modes that hide it.

use super::grid::{PositionWires, Step};
use super::keyring::{KeyringWires, PASSES};
use super::room::ValueWires;
use crate::builder::Builder;
use crate::gadgets::bits::one_hot;
use crate::wire::Wire;

/// A [`Step`] in a circuit, as a bit for each of [`Step::ALL`].
pub(super) struct StepWires(Vec<Wire>);

impl StepWires {
    pub fn private(cs: &mut Builder<'_>, step: Step) -> Self {
        Self(one_hot(cs, "an explorer makes one step", step.number(), Step::ALL.len()))
    }

    pub fn is(&self, step: Step) -> &Wire {
        &self.0[step.number()]
    }

    /// A bit for each direction. None is set unless the step is a walk.
    pub fn ways(&self) -> &[Wire] {
        &self.0[..4]
    }

    /// Requires the step to be legal. Returns where it leads, and the code of the keys that are left.
    ///
    /// `door` is the one in the step's direction as it was drawn. It counts only for a walk that
    /// neither starts nor ends in the hall.
    pub fn take(
        &self,
        cs: &mut Builder<'_>,
        from: &PositionWires,
        start: &PositionWires,
        door: &ValueWires,
        keys: &KeyringWires,
    ) -> (PositionWires, Wire) {
        let to = from.after(cs, &self.0, start);
        let [was_outside, is_outside] = [from, &to].map(|position| position.is_hall(cs).not());
        let can_be_shut = cs.product(PASSES, &was_outside, &is_outside);
        let needs_door = cs.product(PASSES, &can_be_shut, &self.ways().iter().cloned().sum());
        let lock = from.lock(cs, self.ways());
        keys.enforce_passes(cs, &needs_door, door, &lock);
        let kept = cs.product("a return costs every key", &self.is(Step::Hall).not(), &keys.code());
        (to, kept)
    }
}
