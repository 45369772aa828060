//! People with a `fog` each: separate processes, with separate data folders.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use alloy::primitives::utils::parse_ether;
use alloy::primitives::{Address, U256};
use fogbound::chain::{Wallet, development_wallet, is_loopback};
use fogbound::meeting::AnyInvitation;
use fogbound::relay::{Server, parse_addresses};
use serde_json::Value;
use tempfile::TempDir;
use verifier_gen::ceremony::Hash;

use super::anvil::{Anvil, SEPOLIA};
use super::powers::TestPowers;
use super::process::Process;
use super::program::Program;
use super::relay::relay;

/// Powers of tau that serve battleship and hangman, and their digest.
pub static POWERS: LazyLock<(Vec<u8>, Hash)> = LazyLock::new(|| {
    let powers = TestPowers::new(13);
    (fs::read(powers.path()).unwrap(), powers.digest)
});

static SHARED_RELAY: LazyLock<Server> = LazyLock::new(relay);

type Files = Vec<(PathBuf, Vec<u8>)>;

/// The folders of two people who have made keys together.
static CEREMONY: LazyLock<[Files; 2]> = LazyLock::new(|| {
    let [alice, bob] = [0, 1].map(Person::with_powers);
    alice.ok("keys new --name Alice --games battleship");
    alice.send("fogbound-keys", &bob);
    bob.ok("keys contribute --name Bob");
    bob.send("fogbound-keys", &alice);
    alice.ok("keys verify");
    [alice, bob].map(|person| read_folder(&person.path("")))
});

/// The folder of somebody who has made keys for hangman alone.
static HANGMAN_KEYS: LazyLock<Files> = LazyLock::new(|| {
    let person = Person::with_powers(0);
    person.ok("keys new --games hangman");
    read_folder(&person.path(""))
});

fn read_folder(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| match fs::read(entry.path()) {
        Ok(contents) => vec![(entry.file_name().into(), contents)],
        Err(_) => {
            let inner = read_folder(&entry.path()).into_iter();
            inner
                .map(|(path, contents)| (Path::new(&entry.file_name()).join(path), contents))
                .collect()
        }
    };
    entries.flat_map(read).collect()
}

fn write_folder(folder: &Path, files: &Files) {
    for (path, contents) in files {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), contents).unwrap();
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    write_folder(to, &read_folder(from));
}

pub struct Person {
    pub wallet: Wallet,
    pub node: String,
    folder: TempDir,
}

impl Person {
    /// Somebody with one of anvil's accounts, and an empty folder.
    pub fn new(account: u8) -> Self {
        Self {
            wallet: development_wallet(account),
            node: String::new(),
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn with_powers(account: u8) -> Self {
        let person = Self::new(account);
        write_folder(
            &person.path("data/powers"),
            &vec![("powersOfTau28_hez_final_13.ptau".into(), POWERS.0.clone())],
        );
        person.ok(&format!("keys trust {}", POWERS.1));
        person
    }

    pub fn on(self, node: impl ToString) -> Self {
        Self { node: node.to_string(), ..self }
    }

    pub fn address(&self) -> Address {
        self.wallet.address()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn send(&self, folder: &str, to: &Self) {
        copy_folder(&self.path(folder), &to.path(folder));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut fog = Command::new(env!("CARGO_BIN_EXE_fog-under-test"));
        fog.arg0("fog")
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env_clear()
            .env("HOME", self.folder.path());
        fog.env("FOG_DATA_DIR", "data").env("FOG_PRIVATE_KEY", self.wallet.to_bytes().to_string());
        fog.args(self.usual_flags(arguments));
        // No test may reach for the published file.
        fog.env("FOG_PTAU_URL", "none:")
            .envs((!self.node.is_empty()).then_some(("ETH_RPC_URL", &self.node)));
        fog
    }

    /// The flags that keep a command on loopback, and have a host use the ceremony's keys in its folder.
    ///
    /// A host who names no relay plays on the chain, and meets its guest on a relay that all tests share.
    fn usual_flags(&self, arguments: &str) -> Vec<String> {
        let words: Vec<&str> = arguments.split(' ').collect();
        let has = |flag| words.contains(&flag);
        let mut flags = Vec::new();
        if words[0] == "host" && !has("--keys") && self.path("fogbound-keys").exists() {
            flags.extend(["--keys".into(), "fogbound-keys".into()]);
        }
        let uses_relays = ["host", "join", "lobby"].contains(&words[0]);
        if uses_relays && !has("--relay") && !self.path("data/relays.txt").exists() {
            // A guest who names one of the match's relays adds none.
            let invitation = words.get(1).and_then(|text| text.parse::<AnyInvitation>().ok());
            let relays = invitation.map(|known| known.draft().terms.relays.clone());
            let first = relays.and_then(|relays| parse_addresses(&relays).ok()?.into_iter().next());
            let relay = first.filter(is_loopback).unwrap_or_else(|| SHARED_RELAY.url());
            flags.extend(["--relay".into(), relay.to_string()]);
            flags.extend((words[0] == "host" && !has("--on-chain")).then(|| "--on-chain".into()));
        }
        flags
    }

    pub fn start(&self, arguments: &str) -> Process {
        Process::start(self.command(arguments))
    }

    /// Starts a command with `--json`.
    pub fn program(&self, arguments: &str) -> Program {
        Program::start(self.command(&format!("{arguments} --json")))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.start(arguments).succeed()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.command(arguments).output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    pub fn refused(&self, arguments: &str, cause: &str) -> String {
        let (success, text) = self.start(arguments).finish();
        let error = text.split_once("error: ").map(|(_, error)| error);
        assert!(
            !success && error.is_some_and(|error| error.contains(cause)),
            "expected {cause:?} in:\n{text}"
        );
        text
    }
}

/// Two people who share keys, on a chain where those are deployed.
pub struct Friends {
    pub anvil: Anvil,
    pub alice: Person,
    pub bob: Person,
}

impl Friends {
    pub fn new() -> Self {
        Self::on(Anvil::testnet())
    }

    pub fn on(anvil: Anvil) -> Self {
        let friends = Self::before_deploying(anvil);
        friends.carol().ok("deploy battleship");
        friends
    }

    /// Friends on a chain whose base fee stays where a test puts it, as long as no block is mined.
    pub fn at_base_fee(wei: u64) -> Self {
        let friends = Self::on(Anvil::with(&["--chain-id", SEPOLIA]));
        friends.anvil.set_base_fee(wei);
        friends
    }

    /// Friends whose keys are for hangman, and not for battleship.
    pub fn with_hangman() -> Self {
        let anvil = Anvil::testnet();
        let [alice, bob, deployer] = [0, 1, 2].map(|who| {
            let person = Person::new(who).on(&anvil.url);
            write_folder(&person.path(""), &HANGMAN_KEYS);
            person
        });
        deployer.ok("deploy hangman");
        Self { anvil, alice, bob }
    }

    pub fn before_deploying(anvil: Anvil) -> Self {
        let [alice, bob] = [0, 1].map(|who| {
            let person = Person::new(who).on(&anvil.url);
            write_folder(&person.path(""), &CEREMONY[usize::from(who)]);
            person
        });
        Self { anvil, alice, bob }
    }

    /// Somebody else, who has a copy of Bob's folder.
    pub fn carol(&self) -> Person {
        let carol = Person::new(2).on(&self.anvil.url);
        write_folder(&carol.path(""), &CEREMONY[1]);
        carol
    }

    /// Starts a match with Alice in seat 0, and leaves it unattended. It gives the offer's text.
    pub fn start_match(&self) -> String {
        let mut host = self.alice.start("host battleship --yes --clock 1h");
        let invitation = host.invitation();
        self.bob.start(&format!("join {invitation} --yes")).expect("You have a seat");
        host.expect("You have a seat");
        invitation
    }

    /// What Alice has won from Bob in thousandths of an ether, leaving aside gas.
    pub fn winnings(&self) -> i64 {
        let [alice, bob] =
            [&self.alice, &self.bob].map(|person| self.anvil.wealth(person.address()));
        assert_eq!(alice + bob, parse_ether("20000").unwrap());
        (alice / U256::from(10u64.pow(15))).to::<i64>() - 10_000_000
    }
}

/// The limit on gas that a command has printed.
#[track_caller]
pub fn shown_limit(text: &str) -> U256 {
    let (_, rest) = text.split_once("Gas      at most ").unwrap_or_else(|| panic!("{text}"));
    parse_ether(rest.split(' ').next().unwrap()).unwrap()
}

/// What a player has won at the usual stake in thousandths of an ether, going by the ending that it was shown.
pub fn shown_winnings(text: &str) -> i64 {
    match ["You won.", "A draw"].map(|ending| text.contains(ending)) {
        [true, _] => 10,
        [_, true] => 0,
        _ => -10,
    }
}
