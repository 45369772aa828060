//! Emits the files that derive from the circuits and the contracts.

use anyhow::Result;
use fogbound_circuits::battleship::{Setup, Turn};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::hangman::{Answer, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::open::Enrol;
use fogbound_circuits::world::tracks;
use fogbound_circuits::{Arkworks, Statement};
use testkit::root;
use verifier_gen::{Project, R1cs, files};

use crate::battleship;

/// The contracts that Rust code embeds, and the folder that holds each.
const EMBEDDED: [(&str, &str); 15] = [
    ("Arena", "client/core/src/arena"),
    ("BattleshipRules", "client/games/src/battleship"),
    ("SetupVerifier", "client/games/src/battleship"),
    ("TurnVerifier", "client/games/src/battleship"),
    ("HangmanRules", "client/games/src/hangman"),
    ("WordVerifier", "client/games/src/hangman"),
    ("AnswerVerifier", "client/games/src/hangman"),
    ("PuzzleBoard", "client/games/src/lasers"),
    ("SolutionVerifier", "client/games/src/lasers"),
    ("TracelessRules", "client/games/src/world/traceless"),
    ("FoldedVerifier", "client/games/src/world"),
    ("TracksRules", "client/games/src/world/tracks"),
    ("EchoVerifier", "client/games/src/world/tracks"),
    ("OpenRules", "client/games/src/world/open"),
    ("HighCardRules", "anvil-tests/tests/anvil/support"),
];

/// The contracts that Rust code calls, and the folder that holds the ABI of each.
const CALLED: [(&str, &str); 3] = [
    ("IArena", "client/core/src/arena"),
    ("IRules", "client/core/src/arena"),
    ("PuzzleBoard", "client/games/src/lasers"),
];

pub fn run(check: bool) -> Result<()> {
    let project = Project::new(root(), check);
    let circuits: [(&str, &str, &dyn Statement); 7] = [
        ("battleship", "SetupVerifier", &Setup::example()),
        ("battleship", "TurnVerifier", &Turn::example()),
        ("hangman", "WordVerifier", &WordProof::example()),
        ("hangman", "AnswerVerifier", &Answer::example()),
        ("lasers", "SolutionVerifier", &Solution::example()),
        ("world", "EchoVerifier", &tracks::Answer::example()),
        // A verifier depends only on the number of inputs, which is the same for all folded statements.
        ("world", "FoldedVerifier", &Folded(Enrol::example())),
    ];
    for (game, name, example) in circuits {
        project
            .verifier(&format!("contracts/src/{game}/{name}.sol"), &R1cs::of(Arkworks(example))?)?;
    }
    project
        .emit("contracts/test/battleship/game.json", &format!("{:#}\n", battleship::fixture()?))?;

    let sources = ["contracts/src", "contracts/test/support/HighCardRules.sol"];
    let paths = EMBEDDED.map(|(contract, folder)| format!("{folder}/{contract}.hex"));
    project.bytecode(testkit::tool("forge").get_program().as_ref(), &sources, &paths)?;
    for (contract, folder) in CALLED {
        let artifact = root().join(format!("contracts/out/{contract}.sol/{contract}.json"));
        let abi = &files::read_json(artifact)?["abi"];
        project.emit(&format!("{folder}/{contract}.abi.json"), &format!("{abi:#}\n"))?;
    }
    Ok(())
}
