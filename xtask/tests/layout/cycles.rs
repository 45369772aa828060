//! No folder holds a cycle of files. A subfolder counts as one file of its parent.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::modules::Crate;

const SOURCES: [&str; 5] =
    ["client/core/src", "client/games/src", "client/net/src", "client/relay/src", "client/src"];

/// What each file or subfolder of one folder uses of the others. Its `mod.rs` or `lib.rs` is called `mod`.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Describes one cycle for each folder under `source` that has any.
fn cycles(source: &Path) -> Vec<String> {
    let mut folders = BTreeMap::<String, Graph>::new();
    let uses = Crate::read(source).uses();
    assert!(!uses.is_empty(), "no file in {} uses another", source.display());
    for (user, used) in uses {
        let depth = user.iter().zip(&used).take_while(|(one, other)| one == other).count();
        let node = |file: &[String]| file.get(depth).map_or("mod", String::as_str).to_owned();
        let folder =
            user[..depth].iter().fold("src".to_owned(), |path, name| format!("{path}/{name}"));
        folders.entry(folder).or_default().entry(node(&user)).or_default().insert(node(&used));
    }
    let describe = |(folder, graph)| Some(format!("{folder}: {}", find_cycle(graph)?.join(" -> ")));
    folders.into_iter().filter_map(describe).collect()
}

/// Finds a path that ends where it starts.
fn find_cycle(mut graph: Graph) -> Option<Vec<String>> {
    let is_dead_end =
        |graph: &Graph, node: &String| !graph[node].iter().any(|next| graph.contains_key(next));
    while let Some(node) = graph.keys().find(|node| is_dead_end(&graph, node)).cloned() {
        graph.remove(&node);
    }
    // Every node that is left leads to another, so any walk comes back to one of its own.
    let mut walk = vec![graph.keys().next()?.clone()];
    loop {
        let next = graph[walk.last()?].iter().find(|&next| graph.contains_key(next))?;
        let start = walk.iter().position(|node| node == next);
        walk.push(next.clone());
        if let Some(start) = start {
            return Some(walk.split_off(start));
        }
    }
}

#[test]
fn no_folder_of_the_client_holds_a_cycle_of_files() {
    let found = SOURCES.map(|source| (source, cycles(&testkit::root().join(source))));
    assert!(found.iter().all(|(_, cycles)| cycles.is_empty()), "{found:#?}");
}

/// A crate with no cycle, in which `top` uses `low` by way of two re-exports.
const SAMPLE: [(&str, &str); 5] = [
    ("lib.rs", "mod low; mod top; pub use low::*; pub use top::Top as Peak; pub use std::fmt;"),
    ("top.rs", "use crate::First; pub struct Top(First);"),
    ("low/mod.rs", "mod first; mod second; pub use first::First; pub use second::Second;"),
    ("low/first.rs", "use super::Second; pub struct First(Second);"),
    (
        "low/second.rs",
        "use crate::fmt; pub(in crate::low) struct Second; mod tests { use super::*; }",
    ),
];

#[test]
fn a_planted_cycle_is_found_however_its_path_is_written() {
    let cycles_with = |planted: &str| {
        let source = tempfile::tempdir().unwrap();
        fs::create_dir(source.path().join("low")).unwrap();
        for (name, text) in SAMPLE {
            let planted = if name == "low/second.rs" { planted } else { "" };
            fs::write(source.path().join(name), [text, planted].concat()).unwrap();
        }
        cycles(source.path())
    };
    assert_eq!(cycles_with(""), [""; 0]);
    for planted in [
        "use super::first::First;",
        "use super::{first::{self}};",
        "use super::first::*;",
        "use crate::First;",
        "fn make() -> Vec<super::First> { Vec::new() }",
        "fn show() { println!(\"{}\", crate::low::First::NAME); }",
        "mod inner { use super::super::First; }",
    ] {
        assert_eq!(cycles_with(planted), ["src/low: first -> second -> first"], "{planted}");
    }
    assert_eq!(cycles_with("use crate::Peak;"), ["src: low -> top -> low"]);
}
