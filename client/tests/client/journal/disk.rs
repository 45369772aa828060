//! A disk that is full or read-only.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use fogbound::files::import_journal;
use fogbound::{Journal, JournalError};

use super::sample::{Sample, contents, made, position, run};
use crate::support::Run;

/// The user that runs a command in the place of root, for whom permissions do not count.
const NOBODY: u32 = 65534;

/// Runs `fog` with a data folder and a journal that it can only read.
fn run_read_only(sample: &Sample, arguments: &str) -> Run {
    let home = sample.home.path();
    let data = home.join("data");
    let mut command = sample.command(arguments);
    let mut paths: Vec<_> = fs::read_dir(&data).unwrap().map(|it| it.unwrap().path()).collect();
    paths.push(data.clone());
    if home.metadata().unwrap().uid() == 0 {
        // That user may not be able to reach the build's folder.
        let program = home.join("fog");
        let built = command.get_program();
        fs::hard_link(built, &program).or_else(|_| fs::copy(built, &program).map(drop)).unwrap();
        let arguments: Vec<_> = command.get_args().map(ToOwned::to_owned).collect();
        command = Command::new(program);
        command.args(arguments).env_clear().current_dir(home).uid(NOBODY).gid(NOBODY);
        for path in paths.iter().map(AsRef::as_ref).chain([home]) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
    for path in &paths {
        let mode = if path.is_dir() { 0o500 } else { 0o400 };
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }
    let outcome = run(command);
    fs::set_permissions(data, Permissions::from_mode(0o700)).unwrap();
    outcome
}

/// A journal whose writer has died in the middle of a commit.
fn crashed() -> Sample {
    let sample = Sample::new(2);
    let writer = sample.connect();
    let ruin = "DELETE FROM checks; UPDATE moves SET secret = zeroblob(90000)";
    writer.execute_batch(&format!("PRAGMA cache_size = 1; BEGIN; {ruin}")).unwrap();
    let crashed = Sample::with_bytes(&sample.bytes());
    let [from, to] = [&sample, &crashed].map(|it| it.path.with_extension("sqlite-journal"));
    fs::copy(from, to).unwrap();
    crashed
}

#[test]
fn a_read_only_folder_stops_no_export_even_of_an_unchecked_or_a_crashed_journal() {
    let makers: [fn() -> Sample; 3] = [|| Sample::new(2), Sample::unchecked, crashed];
    for make in makers {
        let sample = make();
        let before = sample.bytes();
        let run = run_read_only(&sample, "journal export out");
        assert_eq!(run.code, Some(0), "{}", run.err);
        assert!(sample.bytes() == before);

        let writable = make();
        let [found, whole] = [sample.home.path().join("out"), writable.export()].map(|path| {
            let journal = Journal::in_memory().unwrap();
            assert_eq!(import_journal(&journal, &path).unwrap().matches, 2);
            contents(&journal)
        });
        assert_eq!(found, whole);
    }
}

#[test]
fn a_full_disk_stops_no_opening_or_reading_and_changes_nothing() {
    for sample in [Sample::new(2), Sample::unchecked()] {
        let before = sample.bytes();
        let whole = contents(&Sample::with_bytes(&before).open());
        let full = sample.connect();
        full.pragma_update(None, "max_page_count", 1).unwrap();
        let journal = Journal::new(full).unwrap();
        let seat = journal.entries().unwrap()[0].key;
        let large = fogbound::game::Move { secret: vec![1; 100_000], ..made(9) };
        let error = journal.settle(seat, position(4), &large).err().unwrap();
        assert!(matches!(&error, JournalError::Write(cause) if cause.to_string().contains("full")));
        assert_eq!(contents(&journal), whole);
        assert!(sample.bytes() == before);
    }
}

#[test]
fn writes_that_fail_at_any_size_leave_the_journal_whole() {
    let other = Sample::new(3);
    let export = other.export();
    // The limit is in blocks. These stop the rollback journal's header, its pages, and the database.
    for blocks in [0, 9, 200] {
        let sample = Sample::new(2);
        let whole = contents(&sample.open());
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let fog = sample.command(&format!("journal import {}", export.display()));
        let mut limited = Command::new("/bin/sh");
        limited.args(["-c", &script, "sh"]).arg(fog.get_program()).args(fog.get_args());
        limited.env_clear().current_dir(sample.home.path());
        let run = run(limited);
        assert!(run.err.contains("cannot write to the journal"), "{}", run.err);
        assert_eq!(contents(&sample.open()), whole);
    }
}
