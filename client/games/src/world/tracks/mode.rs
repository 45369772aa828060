//! One seat's secrets in the mode with footprints, and the moves that it makes with them.

use std::array;
use std::collections::{BTreeMap, BTreeSet};

use alloy::primitives::U256;
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use ark_ff::{PrimeField, UniformRand};
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::world::tracks::{
    Answer, Arrive, Blinding, DecodedEcho, Echo, HiddenState, PendingStep, StepProof,
    key_commitment,
};
use fogbound_circuits::world::{PARTS, Position, Room, Step};
use fogbound_circuits::{Arkworks, Fr};
use fogbound_core::arena::{Played, Round, Seats};
use fogbound_core::game::{Circuit, SecretRng};
use verifier_gen::{R1cs, evm};

use super::follow;
use super::state::{self, ArriveMove, Phase, State};
use crate::world::draft::{Draft, FOLDED_VERIFIER};
use crate::world::event::EventKind;
use crate::world::mode::Mode;
use crate::world::race::{News, decode, field, move_of, points, word};
use crate::world::view::{Progress, Traces, View};

/// The step proof.
pub const STEP: Circuit = Circuit {
    name: "step",
    r1cs: || R1cs::of(Arkworks(&Folded(StepProof::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// The answer proof.
pub const ECHO: Circuit = Circuit {
    name: "echo",
    r1cs: || R1cs::of(Arkworks(&Answer::example())),
    verifier_code: include_str!("EchoVerifier.hex"),
};

/// The arrival proof.
pub const ARRIVE: Circuit = Circuit {
    name: "arrive",
    r1cs: || R1cs::of(Arkworks(&Folded(Arrive::example()))),
    verifier_code: FOLDED_VERIFIER,
};

/// What opens the room of an arrival and nothing else: its column, row, code and salt, and the
/// commitment to the belongings.
type Evidence = (i32, i32, u16, U256, U256);

/// The mode in which explorers are unseen, and leave footprints. A value holds one seat's secrets.
pub struct Tracks {
    seat: u8,
    key: Option<Fr>,
    hidden: HiddenState,
    /// Its own turn, from its step to its arrival.
    pending: Option<PendingStep>,
    echoes: Vec<Echo>,
    decoded: Vec<DecodedEcho>,
    random: Fr,
    /// The rooms that it has remembered whole since it last stood in them.
    remembered: BTreeSet<Position>,
    /// Its arrivals, by their rounds.
    visits: BTreeMap<u32, (Position, Evidence)>,
}

impl Tracks {
    /// What the seat hides between its turns.
    pub fn hidden(&self) -> &HiddenState {
        &self.hidden
    }

    fn pending(&self) -> Result<&PendingStep> {
        self.pending.as_ref().context("this seat has made no step")
    }

    fn key(&self) -> Result<Fr> {
        self.key.context("this seat has no key yet")
    }

    fn pending_step(&self, step: Step, blinding: Blinding) -> Result<PendingStep> {
        let position =
            self.hidden.position.after(step, self.seat).context("the step leaves the world")?;
        let keys = self.hidden.keys.kept(step);
        Ok(PendingStep { memory: self.hidden.memory.clone(), keys, position, blinding })
    }

    fn step(&self, state: &State, step: Step, mut rng: &mut dyn SecretRng) -> Result<Draft> {
        let blinding = Blinding::random(&mut rng);
        let pending = self.pending_step(step, blinding)?;
        let query = pending.query().map(|point| word(point.x()));
        let words = (word(pending.commitment()), query).abi_encode();
        let secret =
            [&[step.number() as u8][..], blinding.0.map(|key| key.0).as_flattened()].concat();

        let tag = state.race.tag(self.seat);
        let seat = self.seat;
        let from = self.hidden.clone();
        let commitment = state.member(seat)?.commitment;
        let statement = StepProof { tag, seat, from, commitment, step, blinding };
        Ok(Draft { words, secret, ..Draft::default() }.proving(STEP, statement))
    }

    /// Makes the statement that answers the mover as one of `group`.
    pub fn answer(
        &self,
        state: &State,
        group: Seats,
        mut rng: &mut dyn SecretRng,
    ) -> Result<Answer> {
        let members = group.iter().map(|seat| state.member(seat)).collect::<Result<Vec<_>>>()?;
        let member =
            group.iter().position(|seat| seat == self.seat).context("this seat is not asked")?;
        let has_moved = !self.hidden.memory.facts().is_empty();
        let query = points(state.turn.query)?;
        let fresh = SecretKey::random(&mut rng);
        Ok(Answer {
            tag: state.race.tag(if group.count() == 1 { self.seat } else { state.mover }),
            turn: state.turn_name(),
            query,
            group: padded(&members)?,
            member,
            key: self.key()?,
            hidden: if has_moved { self.hidden.clone() } else { HiddenState::start(0) },
            fresh,
            echo: Echo::new(&self.hidden.memory, &fresh, &query),
        })
    }

    /// Makes the statement that ends this seat's turn.
    pub fn arrival(&self, state: &State, salts: [Fr; 2]) -> Result<Arrive> {
        let pending = self.pending()?.clone();
        let tag = state.race.tag(self.seat);
        let key = self.key()?;
        let random = self.random;
        Ok(Arrive { tag, key, pending, random, echoes: padded(&self.echoes)?, salts })
    }

    fn arrived(&self, salts: [Fr; 2]) -> Result<HiddenState> {
        Ok(self.pending()?.arrive(self.key()?, self.random, &self.decoded, salts))
    }

    fn arrive(&self, state: &State, rng: &mut dyn SecretRng) -> Result<Draft> {
        let salts = array::from_fn(|_| Fr::rand(rng));
        let hidden = self.arrived(salts)?;
        let news = News::of(self.pending()?.keys, Some(hidden.room.at(hidden.position)));
        let words = ArriveMove { news, commitment: word(hidden.commitment()) }.abi_encode();
        let secret = salts.map(word).abi_encode();
        Ok(Draft { words, secret, ..Draft::default() }.proving(ARRIVE, self.arrival(state, salts)?))
    }

    fn take_arrival(&mut self, view: &mut View, played: &Played, secret: &[u8]) -> Result<()> {
        let salts: [U256; 2] = decode(secret).context(DAMAGED)?;
        self.hidden = self.arrived(salts.map(field))?;
        let HiddenState { position, room, memory, salts, .. } = &self.hidden;
        let (x, y) = position.coordinates();
        let evidence = (x, y, room.code(), word(salts[0]), word(self.hidden.belongings()));
        self.visits.insert(played.round.number, (*position, evidence));

        self.pending = None;
        self.remembered.insert(*position);
        let is_remembered = |&name: &u64| memory.recall(name).is_some();
        self.remembered.retain(|room| room.fact_names().iter().all(is_remembered));
        let count = |test: &dyn Fn(&DecodedEcho) -> bool| {
            self.decoded.iter().filter(|&decoded| test(decoded)).count() as u8
        };
        let remembered_by = array::from_fn(|fact| count(&|decoded| decoded.values[fact].is_some()));
        let is_near = |fact: usize, decoded: &DecodedEcho| {
            matches!(decoded.values, [.., None, _]) && decoded.values[fact].is_some()
        };
        let nearby = array::from_fn(|fact| count(&|decoded| is_near(fact, decoded)));
        view.see(played, room.at(*position));
        view.read_traces(
            played,
            Traces { remembered_by, nearby, present: count(&|decoded| decoded.is_here) },
        );
        let faded =
            view.rooms.keys().filter(|room| !self.remembered.contains(room) && !room.is_hall());
        view.faded = faded.copied().collect::<BTreeSet<_>>();
        Ok(())
    }
}

const DAMAGED: &str = "a journaled secret is damaged";

/// Fills an array with `items`, and repeats the last if they are too few, as the Rules do.
fn padded<T: Clone, const N: usize>(items: &[T]) -> Result<[T; N]> {
    let last = items.last().context("nobody has answered")?;
    Ok(array::from_fn(|at| items.get(at).unwrap_or(last).clone()))
}

impl From<Answer> for Draft {
    /// Drafts the move of an answer, whose statement folds its words itself.
    fn from(answer: Answer) -> Self {
        let words = answer.words().into_iter().flat_map(evm::word).collect();
        Self { words, statements: vec![(ECHO, Box::new(answer))], secret: Vec::new() }
    }
}

impl Mode for Tracks {
    const NAME: &'static str = "world-tracks";
    const LABEL: &'static str = "tracks";
    const ABOUT: &'static str = "Explorers take turns unseen, leave footprints, and forget";
    const CIRCUITS: &'static [Circuit] = &[STEP, ECHO, ARRIVE];
    const RULES_CODE: &'static str = include_str!("TracksRules.hex");
    const MOVE_GAS: u64 = 1_650_000;
    const RIVAL_GAS: u64 = 1_200_000;
    const TURNS: [u32; 2] = [3, 1];
    const SHIFTS: bool = false;
    const FORGETS: bool = true;
    const GATHERS: Option<fn(&Round) -> bool> =
        Some(|round| decode(&round.state).is_ok_and(|state: State| state.phase == Phase::Gather));

    fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
        follow::follow(progress, played)
    }

    fn new(seat: u8) -> Self {
        Self {
            seat,
            key: None,
            hidden: HiddenState::start(seat),
            pending: None,
            echoes: Vec::new(),
            decoded: Vec::new(),
            random: Fr::default(),
            remembered: BTreeSet::new(),
            visits: BTreeMap::new(),
        }
    }

    fn has_secret(round: &Round) -> bool {
        let asks = |state: State| matches!(state.phase, Phase::Gather | Phase::Answer);
        !decode(&round.state).is_ok_and(asks)
    }

    fn learn(&mut self, view: &mut View, played: &Played, secret: Option<&[u8]>) -> Result<()> {
        let state: State = decode(&played.round.state)?;
        let secret = secret.unwrap_or_default();
        if state.phase != Phase::Enrol && state.mover != self.seat {
            return Ok(());
        }
        match state.phase {
            Phase::Enrol => self.key = Some(Fr::from_be_bytes_mod_order(secret)),
            Phase::Step => {
                let (&number, blinding) = secret.split_first().context(DAMAGED)?;
                let step = *Step::ALL.get(usize::from(number)).context(DAMAGED)?;
                let keys: [_; PARTS] = blinding.as_chunks().0.try_into().context(DAMAGED)?;
                let pending = self.pending_step(step, Blinding(keys.map(SecretKey)))?;
                view.take_step(step)?;
                view.note(played, EventKind::Stepped(self.seat, step, view.position));
                self.pending = Some(pending);
            }
            Phase::Arrive => self.take_arrival(view, played, secret)?,
            _ => {
                (self.echoes, self.random) = state::answers(played)?;
                let pending = self.pending()?;
                self.decoded = self.echoes.iter().map(|echo| pending.read(echo)).collect();
            }
        }
        Ok(())
    }

    fn chooses(view: &View) -> bool {
        view.progress.choosing.has(view.seat)
    }

    fn draft(&self, _: &View, round: &Round, step: Step, rng: &mut dyn SecretRng) -> Result<Draft> {
        let state: State = decode(&round.state)?;
        match state.phase {
            Phase::Enrol => {
                let key = Fr::rand(rng);
                let [words, secret] =
                    [key_commitment(key), key].map(|value| evm::word(value).to_vec());
                Ok(Draft { words, secret, ..Draft::default() })
            }
            Phase::Step => self.step(&state, step, rng),
            Phase::Gather if state.mover == self.seat => Ok(Draft::default()),
            Phase::Gather => Ok(self.answer(&state, state.others(), rng)?.into()),
            Phase::Answer => Ok(self.answer(&state, Seats::only(self.seat), rng)?.into()),
            _ => self.arrive(&state, rng),
        }
    }

    fn is_visit(round: &Round, seat: u8) -> bool {
        decode(&round.state)
            .is_ok_and(|state: State| state.phase == Phase::Arrive && state.mover == seat)
    }

    fn visits(&self) -> Vec<(u32, Position)> {
        self.visits.iter().map(|(&round, &(position, _))| (round, position)).collect()
    }

    fn evidence(&self, round: u32, _: &mut dyn SecretRng) -> Result<Vec<u8>> {
        let (_, evidence) =
            self.visits.get(&round).context("this seat saw no room in that round")?;
        Ok(evidence.abi_encode())
    }

    fn examine(played: &Played, seat: u8, evidence: &[u8]) -> Option<(Position, Room)> {
        let (x, y, code, salt, belongings): Evidence = decode(evidence).ok()?;
        let position = Position::new(x, y)?;
        let room = Room::from_code(code)?;
        decode(&played.round.state).ok().filter(|state: &State| state.phase == Phase::Arrive)?;
        let made: ArriveMove = decode(move_of(played, seat).ok()?).ok()?;
        let is_true = HiddenState::commit(position, room, field(salt), field(belongings))
            == field(made.commitment);
        is_true.then(|| (position, room.at(position)))
    }
}
