//! The stride proof.
//!
//! *From the answers to my last query I took whatever key lay in my room, and I have or have not
//! escaped. I made a legal step. My new commitment hides the result, and my new query is for the
//! facts of the room in which I now stand.*
//!
//! | Inputs | Value |
//! |---|---|
//! | 1 | My share's commitment |
//! | 1, 6, 18 | My last commitment and query, and the others' answers. All are zero at first |
//! | 1 | The realm |
//! | 1, 6 | My new commitment and query |
//! | 1 | The claim. From the lowest, its flags are: escaped, asking again, and two bits of seat |
//!
//! A step rests on three facts, so only those are unblinded: one door, the content and the biome.
//! The explorer adds its own share to them here, which saves a public answer to itself.

use std::array;

use ark_bn254::Fr;

use super::pending::{AnsweredStep, DRAW, NAME, PENDING, PendingStep, SHARE, STATE_BITS};
use crate::gadgets::bits::{bit, is_zero, low_bits, one_hot, pack, private_bits};
use crate::gadgets::curve::{PointWires, SecretKey, SecretKeyWires, SubgroupPoint};
use crate::gadgets::elligator::map_to_curve_wires;
use crate::world::claim::claim;
use crate::world::grid::{FACTS, PositionWires, Step};
use crate::world::keyring::KeyringWires;
use crate::world::room::{drawn_biome, drawn_content, drawn_door};
use crate::{Builder, Statement, Wire};

const SALT_BITS: usize = u128::BITS as usize;

/// The statement of the stride proof: an explorer read its room, made a legal step and asks about
/// the next.
#[derive(Clone)]
pub struct Stride {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The explorer's seat, which fixes where it starts and returns to.
    pub seat: u8,
    /// The explorer's share of the world key.
    pub share: SecretKey,
    /// Where the explorer stood, with its query and the answers to it.
    pub before: AnsweredStep,
    /// Whether a death cut off the answers. The explorer must then stay, and finds nothing.
    pub again: bool,
    /// The explorer's move.
    pub step: Step,
    /// The number that stands for the match and the era.
    pub realm: Fr,
    /// The salt of the new [`PendingStep`].
    pub salt: u128,
    /// The blinding of the new [`PendingStep`].
    pub blinding: SecretKey,
}

impl Stride {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let PendingStep { salt, blinding, .. } = PendingStep::start(0);
        let before = AnsweredStep::start(0);
        let step = Step::Stay;
        let realm = Fr::default();
        Self { tag: 0, seat: 0, share: blinding, before, again: false, step, realm, salt, blinding }
    }
}

impl Statement for Stride {
    fn build(&self, cs: &mut Builder<'_>) {
        let share = self.share.wires(cs);
        let commitment = SHARE.hash_wires(cs, &share.packed(), &Wire::default());
        cs.output("the share is the one committed to", &commitment);
        let seat = private_bits(cs, "the seat", self.seat.into(), 2);
        let start = PositionWires::start(&seat);
        let before = AnsweredStepWires::open(cs, &self.before, &start);

        let step = one_hot(cs, "an explorer makes one step", self.step.number(), Step::ALL.len());
        let again = bit(cs, "it asks again or not", self.again.into());
        let stays = &step[Step::Stay.number()];
        cs.enforce("one who asks again stays", &again, &stays.not(), &Wire::default());

        let [door, content, biome] = before.draws(cs, &share, &step[..4]);
        let door = drawn_door(cs, &door);
        let content = drawn_content(cs, &content);
        let biome = drawn_biome(cs, &biome);
        let was_outside = before.position.is_hall(cs).not();
        const EMPTY: &str = "the hall and an unseen room hold nothing";
        let counts = cs.product(EMPTY, &was_outside, &again.not());
        let [key, exit] = content.map(|found| cs.product(EMPTY, &counts, &found));
        let keys = before.keys.after(cs, &key, &biome);
        let escaped = before.keys.escapes(cs, &exit);

        const DOOR: &str = "a walk goes through an open door";
        let position = before.position.after(cs, &step, &start);
        let is_outside = position.is_hall(cs).not();
        let can_be_shut = cs.product(DOOR, &was_outside, &is_outside);
        let needs_door = cs.product(DOOR, &can_be_shut, &step[..4].iter().cloned().sum());
        cs.enforce(DOOR, &needs_door, &door.not(), &Wire::default());

        let realm = cs.input(self.realm);
        let salt = pack(&private_bits(cs, "the salt", self.salt.into(), SALT_BITS));
        let state = keys.code() * (1 << PositionWires::BITS) + position.index();
        let blinding = self.blinding.wires(cs);
        let commitment =
            PENDING.hash_wires(cs, &(salt * (1 << STATE_BITS) + state), &blinding.packed());
        cs.output("the commitment hides the new step", &commitment);
        for name in position.fact_names() {
            let hash = NAME.hash_wires(cs, &realm, &name);
            let point = map_to_curve_wires(cs, &hash);
            let blinded = blinding.times(cs, &point);
            cs.output("the query is for the new room", blinded.x());
        }
        claim(cs, self.tag, &[vec![escaped, again], seat].concat());
    }
}

/// An [`AnsweredStep`] in a circuit.
struct AnsweredStepWires {
    position: PositionWires,
    keys: KeyringWires,
    blinding: SecretKeyWires,
    /// The wires of each fact: its name, the query, and then the answers.
    facts: [Vec<Wire>; FACTS],
}

impl AnsweredStepWires {
    fn open(cs: &mut Builder<'_>, answered: &AnsweredStep, start: &PositionWires) -> Self {
        let commitment = cs.input(answered.commitment);
        let query = answered.query.map(|x| cs.input(x));
        let answers = answered.answers.map(|answer| answer.map(|x| cs.input(x)));

        let bits =
            private_bits(cs, "the last step", answered.pending.packed(), STATE_BITS + SALT_BITS);
        let blinding = answered.pending.blinding.wires(cs);
        let hash = PENDING.hash_wires(cs, &pack(&bits), &blinding.packed());
        let is_first = is_zero(cs, "only the first step follows no commitment", &commitment);
        let moved = pack(&bits[..STATE_BITS]) - start.index();
        let nothing = Wire::default();
        cs.enforce("an explorer starts in the hall with no key", &is_first, &moved, &nothing);
        const OPENED: &str = "the last step is the one committed to";
        cs.enforce(OPENED, &is_first.not(), &(hash - commitment), &nothing);

        // The hall's facts are fixed, so any point can stand in for the first query.
        let stand_in = is_first * SubgroupPoint::GENERATOR.x();
        let position = PositionWires::of(&bits);
        let names = position.fact_names();
        let facts = array::from_fn(|fact| {
            let answers = answers.iter().map(|answer| answer[fact].clone());
            [names[fact].clone(), &query[fact] + &stand_in].into_iter().chain(answers).collect()
        });
        Self { position, keys: KeyringWires::of(&bits[PositionWires::BITS..]), blinding, facts }
    }

    /// Unblinds three draws: of the door in the direction whose bit is set, of the content and of
    /// the biome.
    fn draws(&self, cs: &mut Builder<'_>, share: &SecretKeyWires, way: &[Wire]) -> [Vec<Wire>; 3] {
        let [first, others @ .., content, biome] = &self.facts;
        let mut door = first.clone();
        for (other, bit) in others.iter().zip(&way[1..]) {
            for (at, wire) in door.iter_mut().enumerate() {
                let change = &other[at] - &first[at];
                *wire =
                    cs.product("the door read is the one walked through", bit, &change) + &*wire;
            }
        }
        [&door, content, biome].map(|fact| {
            let query = PointWires::from_x(cs, &fact[1]);
            let sum = share.times(cs, &query).plus(cs, &fact[2..]);
            let unblinded = self.blinding.divide(cs, &sum);
            let hash = DRAW.hash_wires(cs, unblinded.x(), &fact[0]);
            low_bits(cs, "a draw is its hash's low bits", &hash)
        })
    }
}
