//! Runs a game's Rules, and answers their calls to a verifier with the proofs beside the move.

use std::sync::Arc;

use alloy::primitives::{Address, Bytes, U256};
use alloy::sol_types::SolValue;
use ark_ff::{BigInt, PrimeField};
use fogbound_circuits::Fr;

use super::messages::ProvenMove;
use super::proofs::bulletproofs_of;
use crate::arena::{IRules, Played, Round, Seats};
use crate::chain::{self, ChainError, Embedded};
use crate::channel::{Referee, round_after};
use crate::error::Error;
use crate::game::words_for;
use crate::invitation::Invitation;
use crate::keys::{Blueprint, KeyOrigin, VerifyingKeys};
use crate::staking::StakeError;

const WORD: usize = 32;
/// The bytes of a Groth16 proof in a call.
const PROOF_BYTES: usize = 8 * WORD;

/// One match's Rules, in this process.
pub(super) struct Judge {
    game: Blueprint,
    referee: Referee,
    verifiers: Vec<Address>,
    seats: usize,
    /// What checks Groth16 proofs. A match on Bulletproofs has none.
    personal: Option<Personal>,
}

struct Personal {
    /// A second copy of the contracts, since the first is busy while it calls a verifier.
    copy: Embedded,
    /// The keys that each seat has made, as far as they are known.
    keys: Vec<Option<VerifyingKeys>>,
}

/// A call of `verifyProof`. Where the Rules would pass a verifying key, they are given the circuit's number.
struct Call<'a> {
    /// The selector, and the offset of the key.
    head: &'a [u8],
    proof: &'a [u8],
    inputs: &'a [u8],
    circuit: usize,
}

impl Judge {
    pub fn new(game: Blueprint, invitation: &Invitation) -> Result<Self, Error> {
        let contracts = invitation.deployment();
        let seats = invitation.terms.sitters.len();
        let mut personal = None;
        if invitation.keys == KeyOrigin::Personal {
            personal = Some(Personal { copy: contracts.embed(&game)?, keys: vec![None; seats] });
        }
        let copy = Arc::new(contracts.embed(&game)?);
        let referee = Referee { copy, rules: contracts.rules, keys: None };
        Ok(Self { game, referee, verifiers: contracts.verifiers, seats, personal })
    }

    /// Whether the verifying keys that `seat` has made are needed, and are not known yet.
    pub fn lacks_keys_of(&self, seat: usize) -> bool {
        self.personal.as_ref().is_some_and(|personal| personal.keys.get(seat) == Some(&None))
    }

    pub fn has_all_keys(&self) -> bool {
        !(0..self.seats).any(|seat| self.lacks_keys_of(seat))
    }

    pub fn add_keys(&mut self, seat: usize, keys: VerifyingKeys) {
        if let Some(personal) = &mut self.personal {
            personal.keys[seat] = Some(keys);
        }
    }

    /// The first round.
    pub fn start(&self, invitation: &Invitation) -> Result<Round, StakeError> {
        let (context, terms) = (invitation.context(), &invitation.terms);
        let start =
            IRules::startCall { context, config: terms.config.clone(), seats: terms.seats() };
        let step = chain::read(&self.referee.copy, self.referee.rules, &start)
            .map_err(|refusal| StakeError::Unplayable(self.game.name, refusal))?;
        Ok(Round {
            live: (0..terms.seats()).collect(),
            owing: Seats(step.owing),
            flagged: Seats(step.flagged),
            state: step.state,
            ..Round::default()
        })
    }

    /// The round after one whose moves are all in.
    pub fn advance(&self, played: &Played) -> Option<Round> {
        self.referee.advance(played, self.seats)
    }

    /// The round after `seats` are dropped from this one. A seat that is left alone has won.
    pub fn drop_seats(&self, round: &Round, seats: Seats) -> Option<Round> {
        let survivors = Round { live: round.live.without(seats), ..round.clone() };
        if survivors.live.count() < 2 {
            let shares = (0..).take(self.seats).map(|seat| u32::from(survivors.live.has(seat)));
            let state = shares.collect::<Vec<_>>().abi_encode().into();
            return Some(Round { owing: Seats::default(), state, ..survivors });
        }
        let drop = IRules::dropCall { state: round.state.clone(), seats: seats.0 };
        let step = chain::read(&self.referee.copy, self.referee.rules, &drop).ok()?;
        round_after(&survivors, step, self.seats)
    }

    /// Fails unless the Rules accept this move of `seat`, and use each proof that came with it. Only
    /// [`ChainError::Reverted`] means that the move is invalid.
    pub fn check(&self, round: &Round, seat: u8, made: &ProvenMove) -> Result<(), ChainError> {
        let words: Vec<_> = made.proofs.iter().map(|proof| words_for(proof)).collect();
        let others = round.live.without(Seats::only(seat));
        let mut is_used = vec![false; words.len()];
        let mut verify = |verifier: Address, data: &[u8]| {
            let call = Call::read(data)?;
            let at = words.iter().position(|words| words.as_flattened() == call.proof)?;
            is_used[at] = true;
            let is_its_verifier = self.verifiers.get(call.circuit) == Some(&verifier);
            Some(is_its_verifier && self.holds(&call, &made.proofs[at], others)?)
        };
        let keys = (0..=u8::MAX).take(self.verifiers.len()).map(|at| Bytes::from([at])).collect();
        let state = round.state.clone();
        let check = IRules::checkCall { state, seat, r#move: made.data.clone(), keys };
        chain::read_with(&self.referee.copy, self.referee.rules, &check, &mut |to, data| {
            let is_verifier = self.verifiers.contains(&to);
            is_verifier.then(|| verify(to, data).unwrap_or(false).abi_encode().into())
        })?;
        if is_used.contains(&false) { Err(ChainError::Reverted(Bytes::new())) } else { Ok(()) }
    }

    /// Whether `proof` shows the call's statement to all `others`. It is None if anything is malformed.
    fn holds(&self, call: &Call<'_>, proof: &[u8], others: Seats) -> Option<bool> {
        let Some(Personal { copy, keys }) = &self.personal else {
            let system = bulletproofs_of(&self.game.circuits[call.circuit]).ok()?;
            return Some(system.verify(proof, &call.scalars()?));
        };
        if proof.len() != others.count() * PROOF_BYTES {
            return None;
        }
        let verifier = self.verifiers[call.circuit];
        let holds_for = |(seat, proof): (u8, &[u8])| {
            let key = keys[usize::from(seat)].as_ref()?.0.get(call.circuit)?;
            let length = U256::from(key.len()).to_be_bytes::<WORD>();
            let data = [call.head, proof, call.inputs, &length, key].concat();
            bool::abi_decode(&copy.view(verifier, data.into()).ok()?).ok()
        };
        Some(others.iter().zip(proof.chunks(PROOF_BYTES)).all(|it| holds_for(it) == Some(true)))
    }
}

impl<'a> Call<'a> {
    /// Reads the selector, the key's offset, the proof, the inputs, and then a key of one byte.
    fn read(data: &'a [u8]) -> Option<Self> {
        let (head, rest) = data.split_at_checked(4 + WORD)?;
        let key_offset: usize = U256::from_be_slice(&head[4..]).try_into().ok()?;
        let (statement, key) = rest.split_at_checked(key_offset.checked_sub(WORD)?)?;
        let (proof, inputs) = statement.split_at_checked(PROOF_BYTES)?;
        let (length, key) = key.split_at_checked(WORD)?;
        let circuit = key.first().filter(|_| U256::from_be_slice(length) == U256::ONE)?;
        Some(Self { head, proof, inputs, circuit: usize::from(*circuit) })
    }

    /// The public inputs, unless one is not below the field's order. Rules count on that being refused.
    fn scalars(&self) -> Option<Vec<Fr>> {
        let scalar = |word| Fr::from_bigint(BigInt(U256::from_be_slice(word).into_limbs()));
        self.inputs.chunks(WORD).map(scalar).collect()
    }
}
