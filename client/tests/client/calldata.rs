//! Our calldata against a second encoder.

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, Bytes};
use alloy::sol_types::SolCall;
use ethers_core::abi::{Token, encode};
use ethers_core::types::U256;
use ethers_core::utils::{id, keccak256};
use fogbound::arena::{self, Evidence, IArena, Recorded, Sitter, Terms};
use fogbound::battleship::TurnMove;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::TurnPublic;
use rand::Rng;

use crate::support::rng;

const TERMS: &str = "(address,bytes,uint96,uint96,uint32,uint32,uint40,uint8,uint32,string,(address,address,bytes32,bytes32)[])";

fn assert_same(ours: impl SolCall, signature: &str, arguments: &[Token]) {
    assert_eq!(ours.abi_encode(), [&id(signature)[..], &encode(arguments)].concat(), "{signature}");
}

fn address(address: &Address) -> Token {
    Token::Address(address.0.0.into())
}

fn bytes(bytes: &Bytes) -> Token {
    Token::Bytes(bytes.to_vec())
}

fn number(number: impl Into<U256>) -> Token {
    Token::Uint(number.into())
}

#[test]
fn every_call_to_the_arena_is_encoded_as_ethers_encodes_it() {
    for seed in 0..50 {
        let rng = &mut rng(seed);
        let mut blob = || (0..rng.gen_range(0..100)).map(|_| rng.r#gen::<u8>()).collect::<Bytes>();
        let config = blob();
        let table = blob();
        let round = blob();
        let data = blob();
        let players: Vec<Address> = (0..seed % 9).map(|_| rng.r#gen::<[u8; 20]>().into()).collect();
        let [host, rules] = rng.r#gen::<[[u8; 20]; 2]>().map(Address::from);
        let (nonce, keys, seats, clock, expiry): ([u8; 32], [u8; 32], u8, u32, u32) = rng.r#gen();
        let [stake, bond] = rng.r#gen::<[u128; 2]>().map(|amount| amount >> 32);

        let word = |word: [u8; 32]| Token::FixedBytes(word.to_vec());
        let seat =
            |player| Token::Tuple(vec![address(player), address(&host), word(nonce), word(keys)]);
        let theirs = Token::Tuple(vec![
            address(&rules),
            bytes(&config),
            number(stake),
            number(bond),
            number(clock),
            number(900),
            number(expiry),
            number(3),
            number(7),
            Token::String("ws://relay".into()),
            Token::Array(players.iter().map(seat).collect()),
        ]);
        let sitter =
            |&player| Sitter { player, signer: host, nonce: nonce.into(), keys: keys.into() };
        let terms = Terms {
            rules,
            config,
            stake: U96::from(stake),
            bond: U96::from(bond),
            clock,
            reserve: 900,
            expiry: U40::from(expiry),
            confirmations: 3,
            patience: 7,
            relays: "ws://relay".into(),
            sitters: players.iter().map(sitter).collect(),
        };

        let match_id = keccak256(encode(std::slice::from_ref(&theirs)));
        assert_eq!(terms.id(), match_id);
        let context = encode(&[number(seed), address(&host), Token::FixedBytes(match_id.to_vec())]);
        assert_eq!(arena::context(seed, host, terms.id()), keccak256(context));

        let theirs = [theirs];
        assert_same(
            IArena::depositCall { terms: terms.clone() },
            &format!("deposit({TERMS})"),
            &theirs,
        );
        assert_same(IArena::cancelCall { terms }, &format!("cancel({TERMS})"), &theirs);

        let list = Token::Array(vec![bytes(&round), bytes(&table)]);
        let play = [bytes(&table), bytes(&round), bytes(&data), bytes(&data), list.clone()];
        let verifying = vec![round.clone(), table.clone()];
        let call = IArena::moveCall {
            table: table.clone(),
            round: round.clone(),
            data: data.clone(),
            seal: data.clone(),
            keys: verifying.clone(),
        };
        assert_same(call, "move(bytes,bytes,bytes,bytes,bytes[])", &play);
        let call = IArena::challengeCall {
            table: table.clone(),
            header: round.clone(),
            stateHash: nonce.into(),
        };
        assert_same(
            call,
            "challenge(bytes,bytes,bytes32)",
            &[bytes(&table), bytes(&round), word(nonce)],
        );
        let evidence = Evidence { state: round.clone(), r#move: data.clone(), keys: verifying };
        let call = IArena::justifyCall { table: table.clone(), round: round.clone(), evidence };
        let evidence = Token::Tuple(vec![bytes(&round), bytes(&data), list]);
        assert_same(
            call,
            "justify(bytes,bytes,(bytes,bytes,bytes[]))",
            &[bytes(&table), bytes(&round), evidence],
        );
        let call = IArena::resignCall { table: table.clone(), round: round.clone() };
        assert_same(call, "resign(bytes,bytes)", &play[..2]);
        let call = IArena::slashCall { table: table.clone(), round: round.clone() };
        assert_same(call, "slash(bytes,bytes)", &play[..2]);
        let moves = Token::Array(vec![Token::Tuple(vec![number(seats), bytes(&data)]); 2]);
        let call =
            IArena::advanceCall { table, round, moves: vec![Recorded { seat: seats, data }; 2] };
        assert_same(
            call,
            "advance(bytes,bytes,(uint8,bytes)[])",
            &[play[0].clone(), play[1].clone(), moves],
        );
        assert_same(IArena::withdrawCall { to: host }, "withdraw(address)", &[address(&host)]);
    }
}

#[test]
fn a_battleship_turn_is_the_abi_encoding_of_its_struct() {
    let proof: [[u8; 32]; 8] = rng(0).r#gen();
    let pair = |at: usize| Token::FixedArray(vec![number(proof[at]), number(proof[at + 1])]);
    let points = Token::Tuple(vec![pair(0), Token::FixedArray(vec![pair(2), pair(4)]), pair(6)]);
    let minus_one = U256::from_dec_str(&(-Fr::from(1)).to_string()).unwrap();
    let theirs = encode(&[Token::Tuple(vec![points, number(minus_one), number(5), number(1)])]);

    let public = TurnPublic { commitment: -Fr::from(1), ciphertext: Fr::from(5), defeated: true };
    assert_eq!(TurnMove { proof, public }.encode(), theirs);
    assert_eq!(TurnMove::decode(&theirs).unwrap(), TurnMove { proof, public });
}
