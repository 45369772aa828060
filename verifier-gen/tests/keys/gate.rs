//! `verifier-gen check` as a step of a build, with names and an allow list.

use ark_bn254::Fr;
use verifier_gen::files;

use crate::by_hand::{Row, circuit};
use crate::command::Folder;

const CHECK: &str = "check c.r1cs c.wtns";
const NAMED: &str = "check c.r1cs c.wtns --sym c.sym";
const GATED: &str = "check c.r1cs c.wtns --sym c.sym --allow c.allow";

/// Signal 4 was removed, and signal 8 shares a wire with signal 7.
const SYM: &str = "\
1,1,1,main.out
2,2,1,main.nonce
3,3,1,main.in
4,-1,0,main.isz.in
5,4,0,main.isz.inv
6,5,1,main.pad[0]
7,6,1,main.pad[10]
8,6,2,main.Spare_12_345.in
";
const SIGNALS: [u64; 7] = [0, 1, 2, 3, 5, 6, 7];
const ALLOW: &str = "# Why these are harmless.\nmain.nonce # It is only bound.\n\nmain.pad[*]\n";

/// A zero test, and two pads that must be zero unless its input is. No constraint has the nonce.
const ROWS: [Row; 4] = [
    [&[(1, 3)], &[(1, 4)], &[(1, 0), (-1, 1)]],
    [&[(1, 3)], &[(1, 1)], &[]],
    [&[(1, 3)], &[(1, 5)], &[]],
    [&[(1, 3)], &[(1, 6)], &[]],
];

/// Writes the circuit with its signals numbered as in [`SYM`], and a witness whose input is zero.
fn project() -> Folder {
    const SIGNAL_COUNT_AT: usize = 76;
    let folder = Folder::new();
    let (r1cs, witness) = circuit(2, &[1, 9, 0, 0, 0, 0], &ROWS);
    let mut file = r1cs.to_r1cs();
    file[SIGNAL_COUNT_AT..][..8].copy_from_slice(&9u64.to_le_bytes());
    file.truncate(file.len() - 8 * SIGNALS.len());
    file.extend(SIGNALS.map(u64::to_le_bytes).as_flattened());
    folder.write("c.r1cs", file);
    files::write_witness(folder.path("c.wtns"), &witness).unwrap();
    folder.write("c.sym", SYM);
    folder.write("c.allow", ALLOW);
    folder
}

fn write_witness(folder: &Folder, name: &str, values: [i64; 7]) {
    files::write_witness(folder.path(name), &values.map(Fr::from)).unwrap();
}

/// The indented lines of what a failing command prints.
fn listed(folder: &Folder, command: &str) -> Vec<String> {
    let output = folder.verifier_gen(command).unwrap_err();
    output.lines().filter_map(|line| line.strip_prefix("  ")).map(str::to_owned).collect()
}

#[test]
fn each_finding_is_printed_as_the_line_that_allows_it() {
    let folder = project();
    let named = [
        "main.nonce  # public input 1, in no constraint",
        "main.pad[0]  # variable 5",
        "main.pad[10]  # variable 6, also main.Spare_12_345.in",
    ];
    let unnamed = ["public input 1  # in no constraint", "variable 5", "variable 6"];
    for (command, lines) in [(NAMED, named), (CHECK, unnamed)] {
        assert_eq!(listed(&folder, command), lines);
        let gated = format!("{command} --allow c.allow");
        folder.write("c.allow", lines.join("\n"));
        assert!(folder.verifier_gen(&gated).unwrap().contains("apart from 3 allowed ones"));
        folder.write("c.allow", lines[..2].join("\n"));
        assert_eq!(listed(&folder, &gated), lines[2..]);
    }
}

#[test]
fn a_value_that_has_only_the_name_of_a_helper_is_reported_with_a_hint() {
    let folder = Folder::new();
    let hint = "in no constraint, as when --O2 folds a zero test away";
    let (r1cs, witness) = circuit(0, &[0], &[]);
    files::write_r1cs(folder.path("c.r1cs"), &r1cs).unwrap();
    files::write_witness(folder.path("c.wtns"), &witness).unwrap();
    folder.write("c.sym", "1,1,0,main.isz.inv");
    assert_eq!(listed(&folder, NAMED), [format!("main.isz.inv  # variable 1, {hint}")]);
}

#[test]
fn an_entry_takes_any_name_of_a_wire_and_a_star_for_a_number() {
    let folder = project();
    for (entry, left) in [
        ("main.pad[*]", vec![]),
        ("main.Spare_*_*.in", vec!["main.pad[0]"]),
        ("main.Spare_12_*.in", vec!["main.pad[0]"]),
        ("main.pad[0]", vec!["main.pad[10]"]),
        ("variable 5", vec!["main.pad[10]"]),
    ] {
        folder.write("c.allow", format!("main.nonce\n{entry}"));
        let output = folder.verifier_gen(GATED).err().unwrap_or_default();
        let lines = output.lines().filter(|line| line.starts_with("  "));
        assert_eq!(
            lines.filter_map(|line| line.split_whitespace().next()).collect::<Vec<_>>(),
            left
        );
    }
}

#[test]
fn an_entry_that_allows_nothing_fails_with_its_line_and_the_reason() {
    let folder = project();
    for (entry, reason) in [
        ("main.nonse", "is not in the .sym file"),
        ("main.out", "is no finding"),
        ("main.isz.inv", "is no finding"),
        ("main.isz.in", "was removed by the compiler"),
        ("main.*", "matches no name"),
        ("*", "matches no name"),
        ("main.Spare_13_*.in", "matches no name"),
        ("variable 3", "is no finding"),
        ("variable 2", "is not in the circuit"),
        ("public input 2", "is not in the circuit"),
    ] {
        folder.write("c.allow", format!("{ALLOW}{entry}"));
        folder.refuses(GATED, &format!("1 entry allows nothing:\n  line 5: {entry} {reason}"));
    }
    folder.write("c.allow", ALLOW);
    folder.refuses(&format!("{CHECK} --allow c.allow"), "main.nonce is a name, which needs --sym");
}

#[test]
fn a_malformed_entry_is_refused_with_its_line() {
    let folder = project();
    for (entry, cause) in [
        ("main.out is harmless", "line 5: expected one name"),
        ("variable *", "line 5: \"*\" is not a position"),
        ("main.pad[1*]", "line 5: a * stands for one whole number"),
    ] {
        folder.write("c.allow", format!("{ALLOW}{entry}"));
        folder.refuses(GATED, cause);
    }
    folder.refuses(&format!("{NAMED} --allow absent"), "cannot read \"absent\"");
}

#[test]
fn an_entry_is_needed_if_any_of_the_witnesses_needs_it() {
    let folder = project();
    write_witness(&folder, "one.wtns", [1, 0, 9, 1, 1, 0, 0]);
    folder.refuses(&GATED.replace("c.wtns", "one.wtns"), "line 4: main.pad[*] is no finding");
    for witnesses in ["one.wtns c.wtns", "c.wtns one.wtns"] {
        folder.verifier_gen(&GATED.replace("c.wtns", witnesses)).unwrap();
    }
}

#[test]
fn no_list_allows_a_cheaters_witness() {
    let folder = project();
    write_witness(&folder, "lie.wtns", [1, 1, 9, 5, 0, 0, 0]);
    let command = GATED.replace("c.wtns", "c.wtns lie.wtns");
    folder.refuses(&command, "with \"lie.wtns\": constraint 1 does not hold");
    assert_eq!(listed(&folder, &command), ["main.out", "main.in"]);
}

#[test]
fn files_give_the_same_result_however_an_editor_saves_them() {
    let folder = project();
    let results = || [NAMED, GATED].map(|command| folder.verifier_gen(command));
    let clean = results();
    assert!(clean[0].is_err() && clean[1].is_ok());
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', " \t\n\n  ").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savers {
        folder.write("c.sym", save(SYM));
        folder.write("c.allow", save(ALLOW));
        assert_eq!(results(), clean);
    }
}

#[test]
fn a_sym_file_that_is_malformed_or_of_another_circuit_is_refused_with_its_line() {
    let folder = project();
    for (right, wrong, cause) in [
        ("3,3,1,main.in", "3,3,main.in", "line 3: expected signal,wire,component,name"),
        ("3,3,1,main.in", "3,3,1,", "line 3: the name is missing"),
        ("3,3,1,", "x,3,1,", "line 3: \"x\" is not the number of a signal"),
        ("3,3,1,", "3,3,x,", "line 3: \"x\" is not the number of a component"),
        ("4,-1,", "4,-2,", "line 4: \"-2\" is not the number of a wire"),
        ("8,6,", "7,6,", "line 8: signal 7 is repeated"),
        ("3,3,", "3,-1,", "line 3: \"main.in\" has no wire, but"),
        ("3,3,", "3,4,", "line 3: \"main.in\" is on wire 4, but the circuit has that signal on"),
        ("4,-1,", "4,7,", "line 4: \"main.isz.in\" is on wire 7, but the circuit's last wire is 6"),
        ("4,-1,", "9,-1,", "line 4: \"main.isz.in\" is signal 9, but the circuit's last signal"),
        ("8,6,2,main.Spare_12_345.in", "", "no line for signal 8 of 8"),
        (SYM, "", "no line for signal 1 of 8"),
    ] {
        folder.write("c.sym", SYM.replace(right, wrong));
        folder.refuses(GATED, cause);
    }
    folder.write("c.sym", SYM);
    folder.refuses("check cube.r1cs cube.wtns --sym c.sym", "not from the compilation that made");
}

#[test]
fn a_hostile_name_stays_text_and_allows_only_itself() {
    let folder = project();
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_graphic() || " \n".contains(c));
    let hostile = "a\x1b[2J\x07\u{9b}\u{202e}\0 b";
    for name in [hostile, "main.pad[*]", "main.pad[10]#", "variable 6"] {
        folder.write("c.sym", SYM.replace("main.pad[0]", name));
        let lines = listed(&folder, NAMED);
        assert!(lines.len() == 3 && is_plain(&lines[1]), "{lines:?}");
        folder.write("c.allow", lines[..2].join("\n"));
        assert_eq!(listed(&folder, GATED), lines[2..]);
    }
    for (sym, allow) in [
        (hostile.to_owned(), ""),
        (format!("1,2,1,{hostile}"), ""),
        (format!("{hostile},1,1,a"), ""),
        (SYM.to_owned(), hostile),
        (SYM.to_owned(), hostile.trim_end_matches(" b")),
    ] {
        folder.write("c.sym", sym);
        folder.write("c.allow", allow);
        let output = folder.verifier_gen(GATED).unwrap_err();
        assert!(is_plain(&output) && output.contains("a\\u{1b}[2J"), "{output:?}");
    }
}

#[test]
fn a_long_list_of_findings_is_cut_unless_all_are_asked_for() {
    let folder = Folder::new();
    let (r1cs, witness) = circuit(0, &[0; 25], &[]);
    files::write_r1cs(folder.path("c.r1cs"), &r1cs).unwrap();
    files::write_witness(folder.path("c.wtns"), &witness).unwrap();
    assert_eq!(listed(&folder, CHECK)[20..], ["# and 5 more, which --all shows"]);
    assert_eq!(listed(&folder, &format!("{CHECK} --all")).len(), 25);
}
