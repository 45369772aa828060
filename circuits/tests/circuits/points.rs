//! The curve arithmetic on which every hidden draw rests, in each circuit that uses it.

use fogbound_circuits::gadgets::curve::SubgroupPoint;
use fogbound_circuits::{Fr, Statement};

use crate::Checker;

/// Checks that a statement refuses any quotient but the true one. `earlier` points come before the
/// first quotient, each with two coordinates and three doublings.
fn unblinding_has_one_result(statement: &dyn Statement, earlier: usize) {
    const POINT: &str = "a point is in the prime-order subgroup";
    let first = earlier * (2 + 3 * 5);
    let [x, y] = SubgroupPoint::GENERATOR.coordinates();
    assert_eq!(
        Checker::of(statement).broken_rule(statement, &[(POINT, first, x), (POINT, first + 1, y)]),
        "a quotient times the key is the point"
    );
}

fn a_fact_has_one_point(statement: &dyn Statement) {
    let checker = Checker::of(statement);
    let broken_rule = |change: fn(Fr) -> Fr| {
        let cheat = checker.trace(statement, &mut |_, name, honest| {
            if name == "the ordinate" { change(honest) } else { honest }
        });
        cheat.broken.unwrap().0
    };
    assert_eq!(broken_rule(|ordinate| ordinate + Fr::from(2)), "the mapped point is on the curve");
    assert_eq!(broken_rule(|ordinate| -ordinate), "the ordinate is even");
}

mod traceless {
    use fogbound_circuits::world::traceless::{OTHERS, Stride};

    #[test]
    fn an_explorer_cannot_unblind_its_answers_to_another_point() {
        super::unblinding_has_one_result(&Stride::example(), 1 + OTHERS);
    }

    #[test]
    fn an_explorer_cannot_choose_the_point_that_stands_for_a_fact() {
        super::a_fact_has_one_point(&Stride::example());
    }
}

mod tracks {
    use fogbound_circuits::world::tracks::{Arrive, StepProof};

    #[test]
    fn a_mover_cannot_unblind_an_answer_to_another_point() {
        super::unblinding_has_one_result(&Arrive::example(), 1);
    }

    #[test]
    fn a_mover_cannot_choose_the_point_that_stands_for_a_fact() {
        super::a_fact_has_one_point(&StepProof::example());
    }
}
