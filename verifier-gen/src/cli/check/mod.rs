//! `verifier-gen check`, which fails a build on a broken constraint or a value that nothing fixes.

mod allow;
mod names;
mod report;
mod text;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ark_bn254::Fr;
use clap::Args;

use self::allow::{AllowList, Position};
use self::names::Names;
use self::report::{Report, counted};
use crate::checks::{Fault, audit_witness};
use crate::files;

#[derive(Args)]
pub struct Check {
    /// The circuit
    r1cs: PathBuf,
    /// Its witnesses. The findings are those of all of them together
    #[arg(required = true)]
    wtns: Vec<PathBuf>,
    /// Take the names of signals from this file, which `circom --sym` writes
    #[arg(long, value_name = "FILE")]
    sym: Option<PathBuf>,
    /// Accept the findings that this file lists
    ///
    /// It has one on each line, as the command prints them: a name, `variable N` or `public input N`.
    /// In a name, * stands for any number. A # starts a comment. An entry that allows nothing is an
    /// error.
    #[arg(long, value_name = "FILE")]
    allow: Option<PathBuf>,
    /// Show every finding, however many there are
    #[arg(long)]
    all: bool,
}

impl Check {
    /// Runs the checks, and returns what to print.
    pub fn run(&self) -> Result<String> {
        let (circuit, signals) = files::read_r1cs_and_signals(&self.r1cs)?;
        let names = self.sym.as_deref().map(|path| Names::read(path, &signals)).transpose()?;
        let list = self.allow.as_deref().map(AllowList::read).transpose()?.unwrap_or_default();
        let report = Report { circuit: &circuit, names: names.as_ref(), show_all: self.all };

        let mut free = BTreeSet::new();
        for path in &self.wtns {
            free.extend(free_values(path, &report)?);
        }
        self.judge(&free, &list, &report)?;
        let exception = match free.len() {
            0 => String::new(),
            count => format!(", apart from {}", counted(count, "allowed one", "allowed ones")),
        };
        let constraints = circuit.constraints();
        Ok(format!(
            "All {constraints} constraints hold, and no value can change alone{exception}. \
             Helpers of zero tests are not counted."
        ))
    }

    /// Fails unless `list` allows every free value, and each of its entries allows one.
    fn judge(&self, free: &BTreeSet<Position>, list: &AllowList, report: &Report) -> Result<()> {
        let mut used = HashSet::new();
        let mut refused = Vec::new();
        for &position in free {
            let by_name = report.names_of(position).iter().flat_map(|name| list.lines_for(name));
            let lines: Vec<usize> = by_name.chain(list.line_for(position)).collect();
            if lines.is_empty() {
                refused.push(position);
            }
            used.extend(lines);
        }
        let mut unused = list.entries();
        unused.retain(|(line, _)| !used.contains(line));

        let mut errors = Vec::new();
        if !refused.is_empty() {
            errors.push(report.free(&refused));
        }
        if let Some(path) = self.allow.as_ref().filter(|_| !unused.is_empty()) {
            errors.push(format!("in {path:?}, {}", report.unused(list, &unused)));
        }
        ensure!(errors.is_empty(), "{}", errors.join("\nerror: "));
        Ok(())
    }
}

/// Finds the values that can change alone in a witness file. Fails if it breaks a constraint.
fn free_values(path: &Path, report: &Report) -> Result<Vec<Position>> {
    let witness = files::read_witness(path)?;
    let audit = || {
        let (expected, found) = (report.circuit.variables, witness.len());
        ensure!(
            expected == found,
            "the witness has {found} values, but the circuit has {expected}"
        );
        ensure!(witness[0] == Fr::from(1), "the witness does not start with the constant one");
        let position = |fault| match fault {
            Fault::FreeInput(at) => Ok(Position::Input(at)),
            Fault::FreeVariable(at) => Ok(Position::Variable(at)),
            Fault::Broken { constraint, .. } => bail!("{}", report.broken(constraint)),
            Fault::ShapeDependsOnValues => bail!("{fault}"),
        };
        audit_witness(report.circuit, &witness).into_iter().map(position).collect::<Result<_>>()
    };
    audit().with_context(|| format!("with {path:?}"))
}
