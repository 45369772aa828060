//! The `Cargo.toml` of a new game: the example's, with all that it inherits from the workspace written out.
//!
//! Both manifests are Fogbound's own, and have each setting on one line.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::name::Name;
use super::source::{EXAMPLE, Source};

/// The settings of the example that are not true of somebody else's game.
const LEFT_OUT: [&str; 2] = ["description", "license.workspace"];

/// Writes the manifest.
pub fn of(source: &Source, name: &Name) -> Result<String> {
    let workspace = source.read("Cargo.toml")?;
    let example = source.read(format!("{EXAMPLE}/Cargo.toml"))?;
    let tables = ["[workspace.package]", "[workspace.dependencies]"];
    let inherited = tables.iter().flat_map(|header| settings(&workspace, header)).collect();

    let mut dependencies = ["[dependencies]", "[dev-dependencies]"]
        .into_iter()
        .flat_map(|header| settings(&example, header));
    ensure!(
        dependencies.all(|(key, _)| key.trim_end_matches(".workspace") != name.as_str()),
        "the game depends on a package named {name}: choose another name"
    );

    let mut lines = Vec::new();
    // The lints are the last table, and are Fogbound's own taste.
    for line in name.rename(&example).lines().take_while(|&line| line != "[lints]") {
        match line.split_once(" = ") {
            Some((key, _)) if LEFT_OUT.contains(&key) => {}
            Some((key, value)) => lines.push(written_out(key, value, &inherited, source)?),
            None if line == "[lib]" => lines.push(format!("[lib]\nname = \"{}\"", name.library())),
            None => lines.push(line.to_owned()),
        }
    }
    lines.push(
        "# The game is a workspace of its own, wherever its folder is.\n[workspace]\n".into(),
    );
    lines.push("# Proving and the EVM are unusably slow without optimisation.".into());
    for header in ["[profile.dev]", "[profile.dev.package]", "[profile.dev.build-override]"] {
        // Cargo warns of a profile for a package that the game does not build.
        let applies = |key: &str| !key.contains('.') || key.starts_with("fogbound");
        let kept = settings(&workspace, header).filter(|(key, _)| applies(key));
        let kept: String = kept.map(|(key, value)| format!("{key} = {value}\n")).collect();
        lines.push(format!("{header}\n{kept}"));
    }
    Ok(lines.join("\n"))
}

/// The keys and values of the table with this header.
fn settings<'a>(manifest: &'a str, header: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let lines = manifest.lines().skip_while(move |&line| line != header).skip(1);
    let table = lines.take_while(|line| !line.starts_with('['));
    table.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "))
}

/// One setting, with what it inherits in place of `workspace = true`.
fn written_out(
    key: &str,
    value: &str,
    inherited: &BTreeMap<&str, &str>,
    source: &Source,
) -> Result<String> {
    let (key, added) = match (key.strip_suffix(".workspace"), fields(value)) {
        (Some(key), _) => (key, ""),
        (None, Some(own)) if own.starts_with("workspace = true") => {
            (key, own.trim_start_matches("workspace = true"))
        }
        _ => return Ok(format!("{key} = {value}")),
    };
    let base = inherited.get(key).with_context(|| format!("Fogbound's Cargo.toml lacks {key}"))?;
    let base = match fields(base) {
        Some(fields) => located(fields, source)?,
        None if added.is_empty() => return Ok(format!("{key} = {base}")),
        None => format!("version = {base}"),
    };
    Ok(format!("{key} = {{ {base}{added} }}"))
}

/// What stands between the braces of an inline table.
fn fields(value: &str) -> Option<&str> {
    value.strip_prefix("{ ")?.strip_suffix(" }")
}

/// A dependency's fields, with a path inside the workspace turned into one that holds outside it.
fn located(fields: &str, source: &Source) -> Result<String> {
    let Some((folder, rest)) = fields.strip_prefix("path = \"").and_then(|it| it.split_once('"'))
    else {
        return Ok(fields.to_owned());
    };
    Ok(match source {
        Source::Checkout(root) => {
            let path = root.join(folder);
            let path = path.to_str().with_context(|| format!("{root:?} is not valid Unicode"))?;
            format!("path = {}{rest}", string(path))
        }
        Source::Repository { url, commit, .. } => {
            format!("git = {}, rev = {}{rest}", string(url.as_str()), string(commit))
        }
    })
}

/// Any text as a string of TOML, which is one of JSON but for the code of the Delete key.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
