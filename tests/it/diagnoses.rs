//! Snake's diagnoses, on solutions with mistakes that are planted at random.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::{Project, example};

const SOLVER: &str = include_str!("../programs/mistaken_snake.c");

struct Plant {
    /// Its variable in the solver.
    variable: &'static str,
    /// Two of one family would blend into a third mistake.
    family: &'static str,
    has_phases: bool,
    /// A true diagnosis has a name that starts with one of these.
    names: &'static str,
}

const fn plant(
    variable: &'static str,
    family: &'static str,
    has_phases: bool,
    names: &'static str,
) -> Plant {
    Plant {
        variable,
        family,
        has_phases,
        names,
    }
}

#[rustfmt::skip]
const PLANTS: &[Plant] = &[
    plant("apple_stays", "growth", true, "apple-stays"),
    plant("tail_stays", "growth", true, "tail-never-freed no-tail-after"),
    plant("tail_first", "body", true, "tail-moves-first tail-first-after"),
    plant("meal_unmarked", "body", true, "apple-cell-unmarked"),
    plant("new_tail_unmarked", "body", false, "grows-late"),
    plant("no_body", "body", true, "never-hits-itself no-body-after"),
    plant("start_unmarked", "body", false, "start-unmarked"),
    plant("wide_board", "end", true, "walls-too-far"),
    plant("narrow_board", "end", true, "walls-too-near"),
    plant("no_fatal_second", "end", true, "fatal-second-uncounted"),
    plant("extra_second", "end", true, "one-second-too-many"),
    plant("no_body_second", "end", true, "body-second-uncounted"),
    plant("transposed", "apples", false, "row-column-swapped"),
    plant("apples_from_one", "apples", false, "apples-not-rebased"),
    plant("late_turns", "turns", false, "turns-late"),
    plant("meal_skips_turn", "turns", false, "meal-skips-turn"),
    plant("unwrapped", "turns", false, "heading-unwrapped"),
    plant("turns_run_out", "turns", false, "reads-past-turns"),
    plant("few_seconds", "limit", true, "game-too-long"),
    plant("few_seconds_past_area", "limit", true, "game-past-board-area game-within-board-area"),
    plant("few_cells", "limit", false, "body-too-long"),
];

/// Returns the statements that plant some mistakes, with the room that a limit among them allows.
fn planting(plants: &[&Plant], random: &mut ChaCha8Rng) -> (String, i64) {
    let mut statements = format!("past_room_prints = {};", random.random_range(0..3));
    let mut room = 0;
    for plant in plants {
        // A cap that ended before the last turn would not be one.
        let phases: &[u8] = match plant.family {
            _ if !plant.has_phases => &[1],
            "limit" => &[2, 3],
            _ => &[1, 2, 3],
        };
        let phase = match plant.variable {
            "new_tail_unmarked" => &3,
            _ => phases.choose(random).unwrap(),
        };
        statements += &format!(" {} = {phase};", plant.variable);
        room += match plant.variable {
            "few_seconds" => random.random_range(30..3000),
            "few_seconds_past_area" => random.random_range(0..12),
            "few_cells" => random.random_range(5..60),
            _ => 0,
        };
    }
    (format!("{statements} room = {room}"), room)
}

/// Whether a message that names a limit has it right, as closely as it claims to.
fn has_room(message: &str, room: i64) -> bool {
    let (behaviour, _) = message.split_once(". That can").unwrap();
    let words = behaviour.split(' ').map(|word| word.replace(',', ""));
    match words
        .filter_map(|word| word.parse().ok())
        .collect::<Vec<i64>>()[..]
    {
        [] => room == 0,
        [only] if behaviour.contains("about") => (only - room).abs() <= (room / 10).max(2),
        [only] => only == room,
        [least, most] => (least..=most).contains(&room),
        _ => false,
    }
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn nine_in_ten_planted_mistakes_are_named_and_none_falsely() {
    require!("gcc");
    let project = Project::snake();
    let seed = std::env::var("CASECHECK_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut failing, mut unexplained, mut false_ones) = (0, Vec::new(), Vec::new());
    while failing < 30 {
        let mut plants: Vec<_> = PLANTS.sample(&mut random, 1 + failing % 2).collect();
        plants.dedup_by_key(|plant| plant.family);
        let (statements, room) = planting(&plants, &mut random);
        project.file("a.c", format!("#define PLANTED {statements}\n{SOLVER}"));
        let report = project.judge("cases a.c").json();
        if report["ok"] == true {
            continue;
        }
        failing += 1;
        let diagnoses = report["diagnoses"].as_array().unwrap();
        if diagnoses.is_empty() {
            unexplained.push(format!("{statements}: {}", report["patterns"]));
        }
        for diagnosis in diagnoses {
            let [name, message] =
                ["mistake", "message"].map(|key| diagnosis[key].as_str().unwrap());
            let is_named =
                |plant: &&&Plant| plant.names.split(' ').any(|start| name.starts_with(start));
            let plant = plants.iter().find(is_named);
            if !plant.is_some_and(|plant| plant.family != "limit" || has_room(message, room)) {
                false_ones.push(format!("{statements}: {name}: {message}"));
            }
        }
    }
    println!("{unexplained:#?}");
    assert!(false_ones.is_empty(), "{false_ones:#?}");
    assert!(unexplained.len() * 10 <= failing);
}

#[test]
fn a_diagnosis_states_the_behaviour_and_offers_its_causes() {
    require!("gcc");
    Project::snake()
        .file("a.c", format!("#define PLANTED new_tail_unmarked = 3\n{SOLVER}"))
        .run("cases a.c")
        .says("is one cell too short in the second after it eats. That can come from a new tail cell that is not yet marked");
}

#[test]
fn a_solution_that_always_prints_the_same_gets_no_diagnosis_but_a_drawing() {
    require!("python3");
    Project::snake()
        .file("a.py", "print(1)")
        .run("cases a.py")
        .never_says("like a solver")
        .says("it prints 1 in place of the answer")
        .says("It should end in second 3");
}

#[test]
fn a_mistake_that_no_diagnosis_fits_gets_a_pattern_in_the_games_own_terms() {
    require!("python3");
    let source = example("accepted/snake.py")
        .replace("return second", "return second + 9 * (head.real == 0)");
    Project::snake()
        .file("a.py", source)
        .run("cases a.py")
        .says("gets WA only when the snake hits the top wall");
}
