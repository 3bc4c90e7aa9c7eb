use super::behaviour::Behaviour;
use super::hypothesis::{Hypothesis, Observation};
use crate::problem::roles::{Effect, Mistakes, ParsedInput};
use crate::snake::Snake;

#[test]
fn a_mistake_stands_against_its_own_outputs_and_falls_to_the_right_ones() {
    let catalogue = Snake.catalogue();
    for name in ["apple-stays", "tail-moves-first"] {
        let index = catalogue.iter().position(|own| own.name == name).unwrap();
        let stands = |has_it: bool| {
            let mut hypothesis = Hypothesis::new(vec![index]);
            Snake
                .probes()
                .into_iter()
                .all(|parsed: Box<dyn ParsedInput>| {
                    let behaviour = match parsed.effect(index) {
                        Effect::Prints(wrong) if has_it => Behaviour::Printed(wrong.into()),
                        _ => Behaviour::Printed(parsed.answer().into()),
                    };
                    hypothesis.weigh(&Observation { parsed, behaviour })
                })
        };
        assert_eq!([stands(true), stands(false)], [true, false], "{name}");
    }
}
