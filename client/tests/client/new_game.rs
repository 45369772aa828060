//! The files that `fog new` writes. `scripts/check-installs` builds and plays them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::journal::sample::run;
use crate::support::Run;

fn fog_new(folder: &Path, arguments: &[&str]) -> Run {
    let mut fog = Command::new(env!("CARGO_BIN_EXE_fog"));
    fog.arg("new").args(arguments).current_dir(folder);
    run(fog)
}

fn checkout() -> PathBuf {
    testkit::root().canonicalize().unwrap()
}

fn tool(program: &str, folder: &Path, arguments: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder);
    let done = run(command);
    assert_eq!(done.code, Some(0), "{}", done.err);
    done.out
}

/// The package in a folder, as Cargo reads it.
fn package(folder: &Path) -> Value {
    let metadata = tool(env!("CARGO"), folder, "metadata --offline --no-deps --format-version 1");
    serde_json::from_str::<Value>(&metadata).unwrap()["packages"][0].clone()
}

fn dependency<'a>(package: &'a Value, name: &str) -> &'a Value {
    package["dependencies"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// A copy of what `fog new` reads in a checkout.
fn copy_checkout(to: &Path) {
    let example =
        ["README.md", ".gitignore", "Cargo.toml", "foundry.toml", "src", "contracts", "tests"];
    let parts = ["Cargo.toml", "Cargo.lock", "rustfmt.toml", "contracts/src"].map(String::from);
    for part in parts.into_iter().chain(example.map(|it| format!("examples/bulls-and-cows/{it}"))) {
        let entries = walkdir::WalkDir::new(checkout().join(part)).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let copy = to.join(file.path().strip_prefix(checkout()).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file.path(), copy).unwrap();
        }
    }
}

#[test]
fn a_new_game_has_its_own_name_and_needs_nothing_unpublished() {
    let folder = TempDir::new().unwrap();
    // This name holds the example's, and an empty folder is not in the way.
    let game = folder.path().join("play-bulls-2");
    fs::create_dir(&game).unwrap();
    let made = fog_new(folder.path(), &["play-bulls-2", "--path", checkout().to_str().unwrap()]);
    assert!(made.out.contains("cargo run -- play play-bulls-2"), "{}", made.err);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let package = package(&game);
    assert_eq!([&package["name"], &package["default_run"]], ["play-bulls-2"; 2]);
    assert_eq!(
        dependency(&package, "fogbound")["path"],
        checkout().join("client").to_str().unwrap()
    );
    let generator = dependency(&package, "verifier-gen");
    assert!(generator["features"][0] == "cli" && generator["uses_default_features"] == false);
    for target in package["targets"].as_array().unwrap() {
        assert!(Path::new(target["src_path"].as_str().unwrap()).is_file(), "{target}");
    }

    let read = |path: &str| fs::read_to_string(game.join(path)).unwrap();
    assert!(read("src/player.rs").contains(r#"const NAME: &'static str = "play-bulls-2";"#));
    assert!(read("contracts/PlayBulls2Rules.sol").contains("contract PlayBulls2Rules is IRules"));
    assert!(read("src/PlayBulls2Rules.hex").starts_with("0x60"));
    assert!(read("lib/fogbound/IRules.sol").contains("interface IRules"));
    assert!(read("Cargo.toml").contains("[profile.dev]\nopt-level = 2"));
    for file in walkdir::WalkDir::new(&game).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() && file.file_name() != "Cargo.lock" {
            let text = fs::read_to_string(file.path()).unwrap();
            for word in ["testkit", "xtask", "../..", "bulls_and_cows", "BullsRules", "play bulls"]
            {
                assert!(!text.contains(word), "{word} in {:?}", file.path());
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn an_odd_path_stays_text_and_the_checkout_around_is_the_default() {
    let folder = TempDir::new().unwrap();
    let odd =
        folder.path().canonicalize().unwrap().join("a \"b\" \\n 'bulls-and-cows'\n[x]\u{7f}é");
    copy_checkout(&odd);
    for package in ["circuits", "client", "verifier-gen"] {
        std::os::unix::fs::symlink(checkout().join(package), odd.join(package)).unwrap();
    }
    let made = fog_new(&odd.join("examples"), &["maze"]);
    assert_eq!(made.code, Some(0), "{}", made.err);
    let package = package(&odd.join("examples/maze"));
    // Cargo has read the dependency at that path, but does not print the code of the Delete key.
    let printed = odd.join("client").to_str().unwrap().replace('\u{7f}', "");
    assert_eq!(dependency(&package, "fogbound")["path"], printed);
}

#[test]
fn a_game_from_a_repository_is_pinned_to_the_commit_that_it_came_from() {
    let folder = TempDir::new().unwrap();
    let repository = folder.path().join("fogbound");
    copy_checkout(&repository);
    let git = |arguments: &str| tool("git", &repository, arguments);
    let commit =
        "-c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false commit -am Test";
    for arguments in ["init", "add .", commit, "branch first"] {
        git(arguments);
    }
    fs::write(repository.join("contracts/src/Seats.sol"), "later").unwrap();
    git(commit);

    let url = format!("file://{}", repository.display());
    for (name, revision) in [("early", "first"), ("late", "HEAD")] {
        let made = fog_new(folder.path(), &[name, "--git", &url, "--rev", revision]);
        assert_eq!(made.code, Some(0), "{}", made.err);
        let game = folder.path().join(name);
        let pinned = format!("git+{url}?rev={}", git(&format!("rev-parse {revision}")).trim());
        assert_eq!(dependency(&package(&game), "fogbound")["source"], pinned);
        let seats = fs::read_to_string(game.join("lib/fogbound/Seats.sol")).unwrap();
        assert_eq!(seats == "later", name == "late");
    }
    let missing = fog_new(folder.path(), &["none", "--git", &url, "--rev", "second"]);
    assert!(missing.err.contains("no commit, tag or branch \"second\""), "{}", missing.err);
}

#[test]
fn a_bad_name_source_or_folder_is_refused_and_nothing_is_written() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("full")).unwrap();
    fs::write(folder.path().join("full/notes"), "mine").unwrap();
    let refused = |arguments: &[&str], cause: &str| {
        let made = fog_new(folder.path(), arguments);
        assert!(made.code == Some(1) && made.err.contains(cause), "{arguments:?}: {}", made.err);
        assert_eq!(walkdir::WalkDir::new(&folder).into_iter().count(), 3);
    };
    for (names, cause) in [
        ("|Maze|2d|a_b|a--b|a-|../up|a/b|a b|é|a\"b|a\u{1b}[2J", "cannot name a game"),
        ("i|abcdefghijklmnopqrstuvwxy", "2 to 24 characters"),
        ("match|self|gen", "a keyword"),
        ("test|build|nul", "reserved"),
        ("battleship|world|world-open|bulls|liars|fog|fogbound-core|generate", "Fogbound has"),
        ("rand|verifier-gen|tempfile", "depends on a package"),
        ("full", "not empty"),
    ] {
        for name in names.split('|') {
            refused(&[name, "--path", checkout().to_str().unwrap()], cause);
        }
    }
    refused(&["maze", "--path", "full"], "is not Fogbound's source");
    refused(&["maze", "--path", "nowhere"], "cannot read \"nowhere\"");
    refused(&["maze", "--git", "full"], "takes a URL");
    refused(
        &["maze", "--git", &format!("file://{}/full", folder.path().display())],
        "git clone failed",
    );
}
