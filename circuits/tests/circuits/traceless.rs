//! The stride's curve arithmetic, on which every draw rests. Its other tests are in `world`.

use fogbound_circuits::gadgets::curve::SubgroupPoint;
use fogbound_circuits::world::traceless::{OTHERS, Stride};
use fogbound_circuits::{Fr, trace};

use crate::Judge;

#[test]
fn an_explorer_cannot_unblind_its_answers_to_another_point() {
    const POINT: &str = "a point is in the prime-order subgroup";
    // The query and each answer come first, each with two coordinates and three doublings.
    let first = (1 + OTHERS) * (2 + 3 * 5);
    let [x, y] = SubgroupPoint::GENERATOR.coordinates();
    let (stride, forced) = (Stride::example(), [(POINT, first, x), (POINT, first + 1, y)]);
    assert_eq!(
        Judge::of(&stride).refusal(&stride, &forced),
        "a quotient times the key is the point"
    );
}

#[test]
fn an_explorer_cannot_choose_the_point_that_stands_for_a_fact() {
    let refusal = |change: fn(Fr) -> Fr| {
        let cheat = trace(&Stride::example(), &mut |_, name, honest| {
            if name == "the ordinate" { change(honest) } else { honest }
        });
        cheat.broken.unwrap().0
    };
    assert_eq!(refusal(|ordinate| ordinate + Fr::from(2)), "the mapped point is on the curve");
    assert_eq!(refusal(|ordinate| -ordinate), "the ordinate is even");
}
