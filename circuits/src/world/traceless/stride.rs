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
//! | 1 | The claim. From the lowest, its flags are: escaped, found its last key, asking again, and two bits of seat |
//!
//! A step rests on three facts, so only those are unblinded: one door, the content and the biome.
//! The explorer adds its own share to them here, which saves a public answer to itself.

use std::array;

use ark_bn254::Fr;

use super::pending::{AnsweredStep, DRAW, NAME, PENDING, PendingStep, SHARE, STATE_BITS};
use crate::gadgets::bits::{bit, is_zero, low_bits, pack, private_bits};
use crate::gadgets::curve::{PointWires, SecretKey, SecretKeyWires, SubgroupPoint};
use crate::gadgets::elligator::map_to_curve_wires;
use crate::world::claim::claim;
use crate::world::grid::{FACTS, PositionWires, Step};
use crate::world::keyring::KeyringWires;
use crate::world::room::{content_if, drawn_biome, drawn_content, drawn_door};
use crate::world::stepping::StepWires;
use crate::{Builder, Statement, Wire};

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
    pub salt: Fr,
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

        let step = StepWires::private(cs, self.step);
        let again = bit(cs, "it asks again or not", self.again.into());
        cs.enforce(
            "one who asks again stays",
            &again,
            &step.is(Step::Stay).not(),
            &Wire::default(),
        );

        let [door, content, biome] = before.draws(cs, &share, step.ways());
        let door = drawn_door(cs, &door);
        let content = drawn_content(cs, &content);
        let biome = drawn_biome(cs, &biome);
        let is_shrine = before.position.is_shrine(cs);
        let counts = cs.product("an unseen room holds nothing", &is_shrine, &again.not());
        let content = content_if(cs, &counts, &content);
        let (keys, news) = before.keys.enter(cs, &content, &biome);
        let (position, keys) = step.take(cs, &before.position, &start, &door, &keys);

        let realm = cs.input(self.realm);
        let salt = cs.private("the salt", self.salt);
        let state = keys * (1 << PositionWires::BITS) + position.index();
        let blinding = self.blinding.wires(cs);
        let commitment = PENDING.hash_many_wires(cs, &[state, salt, blinding.packed()]);
        cs.output("the commitment hides the new step", &commitment);
        for name in position.fact_names() {
            let hash = NAME.hash_wires(cs, &realm, &name);
            let point = map_to_curve_wires(cs, &hash);
            let blinded = blinding.times(cs, &point);
            cs.output("the query is for the new room", blinded.x());
        }
        claim(cs, self.tag, &[&news[..], &[again], &seat].concat());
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

        let bits = private_bits(cs, "the last step", answered.pending.state(), STATE_BITS);
        let salt = cs.private("the salt", answered.pending.salt);
        let blinding = answered.pending.blinding.wires(cs);
        let hash = PENDING.hash_many_wires(cs, &[pack(&bits), salt, blinding.packed()]);
        let is_first = is_zero(cs, "only the first step follows no commitment", &commitment);
        let moved = pack(&bits) - start.index();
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
            // The explorer chose the sign of its query, and y does not depend on that.
            let hash = DRAW.hash_wires(cs, unblinded.y(), &fact[0]);
            low_bits(cs, "a draw is its hash's low bits", &hash)
        })
    }
}
