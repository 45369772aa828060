//! The page's links in `fog join` and `fog watch`, and the page that `fog relay` serves.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout};

use tempfile::TempDir;

use crate::support::{fog, fog_command};

/// A command that runs beside the test, until this is dropped.
struct Background {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    _home: TempDir,
}

impl Background {
    /// Starts the command in a new home, which holds a page.
    fn start(arguments: &str) -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("index.html"), "page").unwrap();
        let mut child = fog_command(arguments, home.path()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines, _home: home }
    }

    /// Reads its output up to the next word with this start.
    fn next_word(&mut self, start: &str) -> String {
        let find =
            |line: &str| line.split(' ').find(|word| word.starts_with(start)).map(String::from);
        self.lines.find_map(|line| find(&line.unwrap())).expect(start)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn assert_refused(arguments: &str, cause: &str) {
    let run = fog(arguments, None);
    assert!(run.code == Some(1) && run.err.contains(cause), "{}", run.err);
}

#[test]
fn a_link_is_joined_and_watched_over_the_relay_that_serves_its_page_and_over_no_other() {
    let serve = || Background::start("relay --listen 127.0.0.1:0 --no-database --site .");
    let (mut site, mut other_site) = (serve(), serve());
    let relay = site.next_word("ws://");
    let page = site.next_word("http://");
    let mut host = Background::start(&format!("host hangman --friendly --bot --relay {relay}"));
    let invitation = host.next_word("fog2");

    let other_page = other_site.next_word("http://");
    for command in ["join", "watch"] {
        assert_refused(&format!("{command} {other_page}#{invitation}"), &relay);
    }
    assert_refused(&format!("watch {page}#/watch/{invitation}/0x12"), "64 hex digits");

    let joined = fog(&format!("join \"{page}#{invitation}\". --bot"), None);
    assert_eq!(joined.code, Some(0), "{}", joined.err);
    let watched = fog(&format!("watch <{page}#/watch/{invitation}>"), None);
    assert_eq!(watched.code, Some(0), "{}", watched.err);
    assert!(watched.out.contains(" guessed "), "{}", watched.out);
}

#[test]
fn a_link_without_an_invitation_and_a_folder_without_a_page_are_explained() {
    assert_refused("join https://fog.example/", "copy all of it");
    assert_refused("watch https://fog.example/#/match/12ab", "holds no invitation");
    assert_refused("join https://fog.example/#fog2abc", "cut short or mistyped");
    assert_refused("relay --listen 127.0.0.1:0 --no-database --site .", "has no index.html");
}
