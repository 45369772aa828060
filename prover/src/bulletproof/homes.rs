//! Finds for each private variable the equation that defines it.
//!
//! An equation can define a variable once all of its other private variables are defined. So the
//! wires fix every variable, one after another, and no variable can have two values.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use ark_bn254::Fr;
use ark_ff::{Field, batch_inversion};

use super::layout::Equation;

/// The equation that defines a private variable.
pub struct Home {
    pub variable: usize,
    pub equation: usize,
    /// The inverse of the variable's coefficient in that equation.
    pub inverse: Fr,
}

/// The homes of all private variables that an equation uses.
pub struct Homes {
    /// The homes, in the order in which they define their variables.
    pub homes: Vec<Home>,
    /// The variables that need a wire of their own. The equations that give them one are numbered
    /// on from the last of those that were given, in this order.
    pub spares: Vec<usize>,
}

impl Homes {
    pub fn find(equations: &[Equation], private: Range<usize>) -> Self {
        let mut search = Search::new(equations, private.clone());
        let mut found = Vec::new();
        let mut spares = Vec::new();
        let mut candidates = private;
        loop {
            let (coefficient, variable, equation) = match search.next_definition() {
                Some(definition) => definition,
                None => {
                    let Some(spare) = candidates.find(|&at| search.is_homeless(at)) else { break };
                    spares.push(spare);
                    (Fr::ONE, spare, equations.len() + spares.len() - 1)
                }
            };
            search.house(variable);
            found.push((coefficient, variable, equation));
        }
        let mut inverses: Vec<Fr> = found.iter().map(|home| home.0).collect();
        batch_inversion(&mut inverses);
        let home = |((_, variable, equation), inverse)| Home { variable, equation, inverse };
        Self { homes: found.into_iter().zip(inverses).map(home).collect(), spares }
    }
}

struct Search<'a> {
    equations: &'a [Equation],
    /// The equations that use each private variable. The list is emptied when it gets a home.
    uses: Vec<Vec<usize>>,
    /// The number of variables without a home in each equation.
    homeless: Vec<usize>,
    /// The equations whose number has been one.
    ready: BinaryHeap<Reverse<usize>>,
}

impl<'a> Search<'a> {
    fn new(equations: &'a [Equation], private: Range<usize>) -> Self {
        let mut uses = vec![Vec::new(); private.end];
        let mut homeless = vec![0; equations.len()];
        for (at, equation) in equations.iter().enumerate() {
            for (_, variable) in equation.terms.iter().filter(|term| private.contains(&term.1)) {
                uses[*variable].push(at);
                homeless[at] += 1;
            }
        }
        let ready = (0..equations.len()).filter(|&at| homeless[at] == 1).map(Reverse).collect();
        Self { equations, uses, homeless, ready }
    }

    fn is_homeless(&self, value: usize) -> bool {
        self.uses.get(value).is_some_and(|uses| !uses.is_empty())
    }

    /// Finds the first equation with exactly one variable that has no home. It returns that
    /// variable's coefficient, the variable and the equation.
    fn next_definition(&mut self) -> Option<(Fr, usize, usize)> {
        loop {
            let Reverse(equation) = self.ready.pop()?;
            let mut terms = self.equations[equation].terms.iter();
            if let Some(&(coefficient, variable)) = terms.find(|term| self.is_homeless(term.1)) {
                return Some((coefficient, variable, equation));
            }
        }
    }

    fn house(&mut self, variable: usize) {
        for equation in std::mem::take(&mut self.uses[variable]) {
            self.homeless[equation] -= 1;
            if self.homeless[equation] == 1 {
                self.ready.push(Reverse(equation));
            }
        }
    }
}
