//! What must hold for any bytes. `fuzz/run` searches for exceptions, and the tests replay seeded
//! ones.

use bstr::ByteSlice;

use crate::base::content::Content;
use crate::base::text::decode;
use crate::inputs::InputFormat;
use crate::inputs::draft::{Closeness, Draft};
use crate::model::compare::{Comparison, ComparisonResult, Mode, Tolerance};
use crate::problem::roles::{Effect, Mistakes, ParsedInput};
use crate::snake::{self, Snake};

pub fn game(bytes: &[u8]) {
    let Ok(instance) = snake::read(bytes) else {
        return;
    };
    let again = snake::read(&instance.input()).expect("a tidy input can be read");
    assert_eq!(instance.answer(), again.answer());
    if instance.violation().is_none() {
        let [first, second] = [1, 7].map(|step| bytes.len() * step % Snake.count());
        let effect = instance.predict(&[first, second]).effect;
        assert_ne!(effect, Effect::Prints(instance.answer()));
        assert!(
            instance
                .turning_point(first)
                .is_none_or(|moment| !moment.is_empty())
        );
        assert!(!instance.ending().is_empty());
    }
}

pub fn post(bytes: &[u8]) {
    for posted in snake::find_games(&decode::text(bytes)) {
        assert!(
            posted
                .input
                .iter()
                .all(|input| snake::read(input).is_ok_and(|read| read.violation().is_none()))
        );
    }
}

/// A zero byte parts a description from an input. What it generates and shrinks must fit it.
pub fn format(bytes: &[u8]) {
    let (text, input) = bytes.split_once_str("\0").unwrap_or((bytes, b""));
    let format = match InputFormat::parse(&text.to_str_lossy()) {
        Ok(format) => format,
        Err(mistake) => return assert!(mistake.to_string().ends_with('^')),
    };
    let generated = format.input(0, bytes.len() as u64 % 20, None);
    assert!(generated.iter().all(|input| format.fits(input)));
    let small = generated.as_deref().filter(|input| input.len() < 1000);
    for steps in small
        .into_iter()
        .chain([input])
        .filter_map(|input| format.smaller(input))
    {
        let some = (0..steps.count()).step_by(steps.count() / 8 + 1);
        assert!(
            some.filter_map(|step| steps.input(step))
                .all(|smaller| format.fits(&smaller))
        );
    }
    if let Some(draft) = Draft::of(&[input]) {
        let closenesses = [Closeness::Near, Closeness::Usual, Closeness::Loose];
        assert!(
            closenesses
                .iter()
                .filter_map(|&closeness| InputFormat::drafted(&draft, closeness))
                .all(|guess| guess.fits(input))
        );
    }
}

/// The first byte chooses the comparison, and a `|` parts the answer from the output.
pub fn compare(bytes: &[u8]) {
    let Some((&choice, texts)) = bytes.split_first() else {
        return;
    };
    let comparison = Comparison {
        mode: [Mode::Lines, Mode::Tokens, Mode::Exact][usize::from(choice % 3)],
        ignore_case: choice & 4 != 0,
        tolerance: if choice & 8 != 0 {
            Tolerance::both(1e-3)
        } else {
            Tolerance::default()
        },
        keeps_bom: choice & 16 != 0,
    };
    // A `*` stands for a long run of what came before it, to reach the limits of windows and
    // tokens.
    let stretched = |text: &[u8]| {
        let runs = text.splitn(3, |&byte| byte == b'*').enumerate();
        Content::Memory(
            runs.flat_map(|(index, run)| {
                run.repeat(if index == 1 {
                    5000 / (run.len() + 1)
                } else {
                    1
                })
            })
            .collect(),
        )
    };
    let mut sides = texts.splitn(2, |&byte| byte == b'|').map(stretched);
    let (expected, actual) = (
        sides.next().unwrap_or_default(),
        sides.next().unwrap_or_default(),
    );
    if let ComparisonResult::Differs(difference) = comparison
        .compare(&expected, &actual)
        .expect("memory can be read")
    {
        assert_ne!(expected.in_memory(), actual.in_memory());
        let explanation = comparison
            .explain(&difference, &expected, &actual)
            .expect("memory can be read");
        let shown: String = explanation
            .diff
            .iter()
            .flat_map(|row| row.parts.clone())
            .chain([explanation.message])
            .collect();
        assert!(shown.len() < 30_000 && !shown.contains(char::is_control));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::snake;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn seeded_noise_passes_the_fuzz_targets(
            text in "([0-3]{1,2}|[ \n\r|*.]|\n| D\n|답|뱀){0,24}",
        ) {
            super::game(text.as_bytes());
            super::post(text.as_bytes());
            super::compare(text.as_bytes());
        }

        #[test]
        fn seeded_descriptions_pass_the_fuzz_target(
            text in "n [0-3]\\.\\.[3-9](; ?(n |n-1 |1\\.\\.3 )?(lines: |cases:; )?[abs]( [uv]|\\[n\\])? \
                     (1\\.\\.n|n|x\\|y|\\[ab\\]\\{n\\}|in a)( distinct| tree| sorted)?\
                     ( where (sum\\(a\\)|a|len\\(s\\)) [<=]= n)?){0,3}\0[0-3 \n]{0,9}",
        ) {
            super::format(text.as_bytes());
        }

        /// Noise is hardly ever a game, so this starts from one and then spoils a byte of it.
        #[test]
        fn seeded_games_pass_the_fuzz_targets(
            seed: u64,
            index in 0..300_u64,
            place: prop::sample::Index,
            byte in prop::sample::select(&b"0123456789 \nLD"[..]),
        ) {
            let game = snake::generate(seed, index).to_bytes();
            prop_assert!(snake::read(&game).is_ok());
            let mut spoilt = game.clone();
            spoilt[place.index(game.len())] = byte;
            for bytes in [game, spoilt] {
                super::game(&bytes);
                super::post(&bytes);
            }
        }
    }
}
