//! People with a `fog` each: separate processes, with separate data folders.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use alloy::primitives::utils::parse_ether;
use alloy::primitives::{Address, U256};
use fogbound::chain::{Wallet, development_wallet};
use serde_json::Value;
use tempfile::TempDir;
use verifier_gen::ceremony::Hash;

use super::{Anvil, TestPowers};

pub const SEPOLIA: &str = "11155111";
/// Only a hung process is this slow.
const SILENCE: Duration = Duration::from_secs(120);

/// Powers of tau that serve battleship and hangman, and their digest.
pub static POWERS: LazyLock<(Vec<u8>, Hash)> = LazyLock::new(|| {
    let powers = TestPowers::new(13);
    (fs::read(powers.path()).unwrap(), powers.digest)
});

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

/// A running command, which is killed when this is dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    /// Both of its outputs, as far as they have been read.
    pub text: String,
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (child, (sender, lines)) = (command.spawn().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, lines, text: String::new() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// As Ctrl-C does.
    pub fn interrupt(&self) {
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", self.child.id())])
            .status()
            .unwrap();
    }

    pub fn types(&mut self, lines: &str) {
        std::io::Write::write_all(
            self.child.stdin.as_mut().unwrap(),
            format!("{lines}\n").as_bytes(),
        )
        .unwrap();
    }

    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(SILENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "it hangs after:\n{}", self.text);
        self.text.extend(line.iter().flat_map(|line| [line, "\n"]));
        line.ok()
    }

    /// The next line that holds `part`.
    #[track_caller]
    pub fn expect(&mut self, part: &str) -> String {
        while let Some(line) = self.next_line() {
            if line.contains(part) {
                return line;
            }
        }
        panic!("it ended without {part:?}:\n{}", self.text);
    }

    #[track_caller]
    pub fn invitation(&mut self) -> String {
        self.expect("fog join fog1").replace("fog join ", "")
    }

    /// Ends its input, and waits. It gives whether it succeeded, and all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> (bool, String) {
        drop(self.child.stdin.take());
        while self.next_line().is_some() {}
        (self.child.wait().unwrap().success(), std::mem::take(&mut self.text))
    }

    #[track_caller]
    pub fn succeed(self) -> String {
        let (success, text) = self.finish();
        assert!(success, "{text}");
        text
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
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
        // No test may reach for the shipped relays, or for the published file.
        let has_place = arguments.contains("--relay")
            || arguments.contains("--on-chain")
            || self.path("data/relays.txt").exists();
        fog.args((arguments.starts_with("host ") && !has_place).then_some("--on-chain"));
        fog.env("FOG_PTAU_URL", "none:")
            .envs((!self.node.is_empty()).then_some(("ETH_RPC_URL", &self.node)));
        fog
    }

    pub fn start(&self, arguments: &str) -> Process {
        Process::start(self.command(arguments))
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
        friends.carol().ok("deploy");
        friends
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

    /// Starts a match with Alice in seat 0, and leaves it unattended. It gives the invitation.
    pub fn start_match(&self) -> String {
        let invitation = self.alice.start("host battleship --yes --clock 1h").invitation();
        self.bob.start(&format!("join {invitation} --yes")).expect("You have a seat");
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
