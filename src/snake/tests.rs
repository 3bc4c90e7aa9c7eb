use proptest::prelude::*;

use super::game::{self, Cell, Game, Side, Turn};
use super::mistakes::CATALOGUE;
use super::post::{self, Posted};
use super::{DESCRIPTION, Snake, bundle, generate, instance, parse, simulate, solve};
use crate::base::testing::seeded;
use crate::inputs::InputFormat;
use crate::problem::roles::{Effect, Mistakes, ParsedInput};

fn lines(slashed: &str) -> Vec<u8> {
    (slashed.replace('/', "\n") + "\n").into_bytes()
}

fn read(input: &[u8]) -> instance::Instance {
    instance::read(input).unwrap_or_else(|fault| panic!("{fault}"))
}

fn answer(input: &[u8]) -> String {
    String::from_utf8(read(input).answer())
        .unwrap()
        .trim()
        .to_owned()
}

fn refusal(slashed: &str) -> String {
    instance::read(&lines(slashed))
        .err()
        .expect("it is refused")
        .to_string()
}

fn mistake(name: &str) -> usize {
    CATALOGUE
        .iter()
        .position(|entry| entry.name == name)
        .unwrap()
}

/// Follows the statement word for word, and shares no code with the solver.
fn naive(input: &[u8]) -> String {
    let mut words = str::from_utf8(input).unwrap().split_whitespace();
    let mut word = || words.next().unwrap();
    let number = |word: &str| word.parse::<i64>().unwrap();
    let size = number(word());
    let mut apples: Vec<_> = (0..number(word()))
        .map(|_| (number(word()), number(word())))
        .collect();
    let turns: Vec<_> = (0..number(word()))
        .map(|_| (number(word()), word()))
        .collect();
    let (mut body, mut direction) = (vec![(1, 1)], (0, 1));
    for second in 1.. {
        let head = (body[0].0 + direction.0, body[0].1 + direction.1);
        if head.0 < 1 || head.1 < 1 || head.0 > size || head.1 > size || body.contains(&head) {
            return second.to_string();
        }
        body.insert(0, head);
        if !apples.contains(&head) {
            body.pop();
        }
        apples.retain(|&apple| apple != head);
        match turns.iter().find(|turn| turn.0 == second) {
            Some((_, "L")) => direction = (-direction.1, direction.0),
            Some(_) => direction = (direction.1, -direction.0),
            None => {}
        }
    }
    unreachable!()
}

fn corpus_inputs() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    bundle::corpus()
        .iter()
        .filter_map(|file| Some((file.path.strip_suffix(".in")?, file.content)))
}

#[test]
fn the_naive_solver_confirms_every_bundled_answer() {
    assert!((100..=150).contains(&corpus_inputs().count()));
    for (name, input) in corpus_inputs() {
        let stored = bundle::corpus()
            .iter()
            .find(|file| file.path == format!("{name}.out"))
            .unwrap()
            .content;
        assert_eq!(
            naive(input) + "\n",
            str::from_utf8(stored).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn the_solvers_clock_may_wrap() {
    let game = parse::parse(&lines("2/3/1 2/2 1/2 2/3/1 D/2 D/3 D"))
        .unwrap()
        .0;
    assert!((0..300_000).all(|_| solve::solve(&game).seconds == 4));
}

#[test]
fn reads_games_as_people_save_them() {
    let plain = "6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let saved: [Vec<u8>; 10] = [
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', " \n\n").into(),
        plain.replace(' ', "\t").into(),
        plain.replace(' ', "\u{a0}").into(),
        plain.to_lowercase().into(),
        plain.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for input in saved {
        let game = read(&input);
        assert_eq!((game.input(), game.violation()), (plain.into(), None));
    }
}

#[test]
fn solves_past_the_statement_and_names_the_bound() {
    for (game, seconds, violation) in [
        ("3/0/0", "3", "3:1: `0`: L must be from 1 to 100"),
        ("1/0/1/1 D", "1", "1:1: `1`: N must be from 2 to 100"),
        (
            "3/2/1 2/1 2/1/5 D",
            "3",
            "4:1: `1 2`: apples must be distinct, and this one is listed twice",
        ),
        (
            "10000/1/9000 10000/1/9999 D",
            "19999",
            "1:1: `10000`: N must be from 2 to 100",
        ),
        (
            "3/0/1/1000000 D",
            "3",
            "4:1: `1000000`: X must be from 1 to 10,000",
        ),
    ] {
        assert_eq!(answer(&lines(game)), seconds);
        assert_eq!(
            read(&lines(game)).violation().unwrap().to_string(),
            violation
        );
    }
}

#[test]
fn refuses_what_is_ambiguous_with_its_place_and_rule() {
    for (game, message) in [
        (
            "2/0/5/0 D/1 D/2 D/3 D/4 D",
            "4:1: `0`: X must be at least 1",
        ),
        ("2/0/2/1 D/ 1 D", "5:2: `1`: X must be increasing"),
        ("2/1/1 1/1/1 D", "3:1: `1 1`: no apple may be at (1, 1)"),
        ("4/1/0 0/1/1 D", "3:1: `0 0`: the apple is off the board"),
        ("4/1/2 5/1/1 D", "3:3: `5`: the apple is off the board"),
        ("4/2/2 2/1/1 D", "4:1: `1`: expected apple 2 of K = 2"),
        (
            "4/1/2 2/2 3/1/1 D",
            "4:1: `2 3`: expected the number of turns L",
        ),
        (
            "4/0/2/1 D",
            "5:1: the input ends too soon; expected turn 2 of L = 2",
        ),
        ("4/0/1/1 D/2 D", "5:1: `2 D`: text is left over"),
        ("4/0/1/1 R", "4:3: `R`: C must be L (left) or D (right)"),
        (
            "4/99999999999999999999",
            "2:1: `99999999999999999999`: K must be from 0 to 100, and the solver's own",
        ),
        ("-4", "1:1: `-4`: expected the board's size N"),
        ("", "2:1: the input ends too soon"),
    ] {
        assert!(refusal(game).starts_with(message), "{}", refusal(game));
    }
}

#[test]
fn the_catalogue_gives_the_answers_that_real_programs_gave() {
    let prints = |seconds| Effect::Prints(game::printed(seconds));
    for (name, game, effect) in [
        ("apple-stays", "3/2/1 2/1 3/4/2 D/3 D/4 D/5 D", prints(6)),
        (
            "tail-moves-first",
            "2/3/1 2/2 1/2 2/3/1 D/2 D/3 D",
            prints(5),
        ),
        ("start-unmarked", "2/3/1 2/2 1/2 2/3/1 D/2 D/3 D", prints(5)),
        (
            "apple-cell-unmarked",
            "3/3/1 2/1 3/2 3/3/2 D/3 D/4 D",
            prints(6),
        ),
        ("stops-after-last-turn", "2/0/1/1 D", prints(2)),
        ("reads-past-turns", "2/0/1/1 D", Effect::Dies),
        (
            "no-growth-after-last-turn",
            "3/5/2 1/3 1/1 2/2 2/3 2/3/1 D/3 D/4 D",
            prints(7),
        ),
        (
            "game-within-board-area",
            "2/0/4/1 D/2 D/3 D/4 D",
            Effect::Undefined,
        ),
        (
            "row-column-swapped",
            "3/3/1 2/1 3/2 2/3/2 D/3 D/4 D",
            prints(6),
        ),
        ("time-as-duration", "2/0/2/1 D/2 D", prints(3)),
        ("turns-early", "2/0/1/1 D", prints(2)),
        ("fatal-second-uncounted", "2/0/1/1 D", prints(2)),
        ("absolute-directions", "2/0/1/1 L", prints(3)),
        ("walls-too-near", "2/0/1/1 D", prints(1)),
        ("board-too-small", "100/0/1/99 D", Effect::Dies),
        ("frees-unset-pointer", "4/1/2 4/1/1 D", Effect::Dies),
        (
            "new-cell-unset",
            "2/3/2 2/1 2/2 1/3/1 D/2 D/3 D",
            Effect::Undefined,
        ),
    ] {
        assert_eq!(read(&lines(game)).effect(mistake(name)), effect, "{name}");
    }
}

#[test]
fn the_corpus_tells_every_mistake_from_every_other_and_from_none() {
    let games: Vec<_> = corpus_inputs().map(|(_, input)| read(input)).collect();
    let mut seen =
        std::collections::HashMap::from([(vec![Effect::Harmless; games.len()], "no mistake")]);
    for (index, entry) in CATALOGUE.iter().enumerate() {
        let twin = seen.insert(
            games.iter().map(|game| game.effect(index)).collect(),
            entry.name,
        );
        assert_eq!(twin, None, "{}", entry.name);
    }
}

fn exposes(input: &[u8], mistake: usize) -> bool {
    read(input).effect(mistake).is_sure_failure()
}

fn first_exposing(seed: u64, mistake: usize) -> Option<Vec<u8>> {
    (0..2000)
        .map(|index| generate::generate(seed, index).to_bytes())
        .find(|input| exposes(input, mistake))
}

fn shrunk(mut input: Vec<u8>, mistake: usize) -> Vec<u8> {
    let shows = |step: &Vec<u8>| exposes(step, mistake);
    while let Some(step) = read(&input).smaller().into_iter().find(shows) {
        input = step;
    }
    input
}

#[test]
fn the_generator_exposes_each_mistake_within_2000_games_of_any_seed() {
    for seed in 1..=6 {
        for (index, entry) in CATALOGUE.iter().enumerate() {
            assert!(
                first_exposing(seed, index).is_some(),
                "{} with seed {seed}",
                entry.name
            );
        }
    }
}

#[test]
fn nearly_all_mistakes_shrink_to_12_lines() {
    let is_long = |index: &usize| {
        shrunk(first_exposing(1, *index).unwrap(), *index)
            .split(|&b| b == b'\n')
            .count()
            > 13
    };
    let long: Vec<_> = (0..CATALOGUE.len())
        .filter(is_long)
        .map(|index| CATALOGUE[index].name)
        .collect();
    assert!(long.len() * 8 <= CATALOGUE.len(), "{long:?}");
}

#[test]
fn a_seed_keeps_its_games() {
    assert_eq!(
        str::from_utf8(&generate::generate(1, 0).to_bytes()).unwrap(),
        "4\n3\n2 2\n2 1\n1 2\n2\n1 D\n2 D\n"
    );
}

#[test]
fn a_diagnosis_points_at_the_second_that_goes_wrong() {
    let game = read(&lines("3/2/1 2/1 3/4/2 D/3 D/4 D/5 D"));
    assert!(
        game.turning_point(mistake("apple-stays"))
            .unwrap()
            .starts_with("second 5: moves to (1, 2)")
    );
}

fn imported(post: &str) -> Vec<(Result<String, usize>, Option<String>)> {
    let summary = |posted: Posted| {
        let input = posted
            .input
            .map(|input| answer(&input))
            .map_err(|fault| fault.line);
        (input, posted.answer.map(|answer| answer.text))
    };
    post::find_games(&post.replace('/', "\n"))
        .into_iter()
        .map(summary)
        .collect()
}

#[test]
fn finds_the_posted_answer_in_each_form() {
    let game = "4/1/1 2/1/2 D";
    for ending in [
        "/답: 7",
        "//정답 : 7",
        "/answer 7",
        "/-> 7",
        " -> 7",
        "/7",
        "/예제 출력 1/7",
        "/예제 출력 1 복사/7",
        "/```/Output:/```/7/```",
        "/오답: 3/정답은 7입니다",
        "/출력: 3, 정답: 7",
        "/my answer: 3/The answer is 7.",
        "/**Answer:** 7",
        "/답이 4가 아니라 7이 나와야 합니다",
        "/결과 4, 기댓값 7",
        "/[출력]/4/[올바른 출력]/7",
        "/내 답: 4/실제 답: 7",
        "/My answer is 4, should be 7",
    ] {
        let post = format!("반례 1개 드립니다. 2020년 3월/예제 입력 1/{game}{ending}/감사합니다");
        assert_eq!(
            imported(&post),
            [(Ok("6".into()), Some("7".into()))],
            "{ending}"
        );
    }
    assert_eq!(
        imported(&format!("{game}/3 days later it passed")),
        [(Ok("6".into()), None)]
    );
}

#[test]
fn tells_games_from_numbering_and_from_each_other() {
    let (six, five) = ("4/1/1\u{a0}2//1/2 D", "5/0/2/5 d/8 L");
    let both = |first: Option<&str>, second: Option<&str>| {
        vec![
            (Ok("6".to_owned()), first.map(String::from)),
            (Ok("5".to_owned()), second.map(String::from)),
        ]
    };
    assert_eq!(imported(&format!("{six}/{five}")), both(None, None));
    assert_eq!(
        imported(&format!("{six}/6/{five}/5")),
        both(Some("6"), Some("5"))
    );
    assert_eq!(imported(&format!("1/{six}/2/{five}")), both(None, None));
    assert_eq!(
        imported(&format!("1) {six}/2) {five}/5")),
        both(None, Some("5"))
    );
    assert_eq!(
        imported(&format!("답 6/{six}/답 5/{five}")),
        both(Some("6"), Some("5"))
    );
    assert_eq!(
        imported(&format!("입력 1/{six}/입력 2/{five}/출력 1/6/출력 2/5")),
        both(Some("6"), Some("5"))
    );
    assert_eq!(
        imported("try 4 1 1 2 1 2 D => 6 or 5 0 2 5 D 8 L"),
        both(Some("6"), None)
    );
}

#[test]
fn a_broken_game_is_placed_in_the_post() {
    assert_eq!(imported("look//2/0/2/1 D/1 D"), [(Err(7), None)]);
    assert_eq!(imported("my board:/1/0/0/0"), []);
    assert_eq!(imported("4/2/1 2/1/2 D"), [(Err(4), None)]);
    assert_eq!(imported("4/1/1 2/0/답: 4"), [(Err(4), Some("4".into()))]);
}

/// Draws games of any size, on boards so small or so large that they cross the edge of the dense
/// board.
fn any_game() -> impl Strategy<Value = Game> {
    prop_oneof![2..7, 99..108].prop_flat_map(|size: i32| {
        let near_edge = (size - 4).max(1)..=size;
        let apple = (1..=size.min(5), near_edge).prop_map(|(row, column)| Cell { row, column });
        let legs = prop::collection::vec((1..4_u32, prop::bool::weighted(0.8)), 0..12);
        (prop::collection::vec(apple, 0..12), legs).prop_map(move |(mut apples, legs)| {
            apples.retain(|&apple| apple != game::START);
            let mut second = (size - 4).max(0) as u32;
            let turn = |(leg, is_right)| {
                second += leg;
                Turn {
                    second,
                    side: if is_right { Side::Right } else { Side::Left },
                }
            };
            Game {
                size,
                apples,
                turns: legs.into_iter().map(turn).collect(),
            }
        })
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_solver_equals_the_naive_one(game in any_game(), seed: u64, index in 0..1000_u64) {
        for input in [game.to_bytes(), generate::generate(seed, index).to_bytes()] {
            prop_assert_eq!(answer(&input), naive(&input));
            let game = parse::parse(&input).unwrap().0;
            prop_assert_eq!(solve::solve(&game), simulate::play(&game));
        }
    }

    #[test]
    fn every_generated_game_is_valid(seed: u64, index in 0..1000_u64) {
        prop_assert_eq!(parse::parse(&generate::generate(seed, index).to_bytes()).unwrap().1, None);
    }

    #[test]
    fn any_bytes_are_read_or_refused(noise: Vec<u8>, seed: u64, at: prop::sample::Index) {
        let mut input = generate::generate(seed, 0).to_bytes();
        let at = at.index(input.len());
        input.splice(at..at, noise.iter().copied().take(3));
        for input in [input, noise] {
            match instance::read(&input) {
                Ok(game) => prop_assert_eq!(naive(&game.input()), answer(&input)),
                Err(fault) => prop_assert!(!fault.message.contains(char::is_control)),
            }
            post::find_games(&String::from_utf8_lossy(&input));
        }
    }
}

/// Snake's own parser shares no code with the description, so it is a judge of both.
#[test]
fn the_description_gives_valid_games_that_catch_most_mistakes() {
    let format = InputFormat::parse(DESCRIPTION).unwrap();
    let mut uncaught: Vec<_> = (0..Snake.catalogue().len()).collect();
    let total = uncaught.len();
    for index in 0..20_000 {
        let game = Snake.parse(&format.input(1, index, None).unwrap()).unwrap();
        uncaught.retain(|&mistake| !game.effect(mistake).is_sure_failure());
    }
    println!(
        "the description finds {} of {total}",
        total - uncaught.len()
    );
    assert!(uncaught.len() < total / 5, "{} are left", uncaught.len());
}
