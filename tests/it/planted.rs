//! No way of running a tree of problems passes if it takes in a case that fails.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::Project;

/// The built-in solver answers 6 to this. It lists its apple twice, so no time is spent on a diagnosis.
const GAME: &str = "4\n2\n1 2\n1 2\n1\n2 D\n";

/// In these names of an input and its answer, `#` stands for a number.
const LAYOUTS: [(&str, &str); 8] = [
    ("#.in", "#.out"),
    ("#.in", "#.ans"),
    ("#.IN", "#.OUT"),
    ("#", "#.a"),
    ("t.in.#", "t.out.#"),
    ("input#.txt", "output#.txt"),
    ("case#/input.txt", "case#/output.txt"),
    ("in/#.in", "out/#.out"),
];

const POLYGON: &str = "<problem><judging><testset><test-count>0</test-count></testset></judging>\
    <solution tag='main'><source path='copy'/></solution></problem>";

struct Case {
    problem: String,
    input: String,
    answer: String,
}

struct Tree {
    project: Project,
    random: ChaCha8Rng,
    cases: Vec<Case>,
}

impl Tree {
    /// Every solution copies its input, and every answer is the same as its input.
    fn new(seed: u64) -> Self {
        let mut tree = Self {
            project: Project::new(),
            random: ChaCha8Rng::seed_from_u64(seed),
            cases: Vec::new(),
        };
        let mut parents = vec!["all".to_owned(), "all/week".to_owned()];
        for number in 0..tree.random.random_range(1..4) {
            let problem = format!("{}/p{number}", parents.choose(&mut tree.random).unwrap());
            let folders = tree.describe(&problem);
            if tree.project.path(&problem).join("casecheck.toml").exists() {
                parents.push(problem.clone());
            }
            for _ in 0..tree.random.random_range(2..5) {
                tree.add_case(&problem, folders);
            }
        }
        tree
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    /// Gives the folders in which the problem's cases may lie.
    fn describe(&mut self, problem: &str) -> &'static [&'static str] {
        let kind = self.random.random_range(0..5);
        let project = &self.project;
        let file = |name: &str, text: &str| _ = project.file(&format!("{problem}/{name}"), text);
        let solution = |name: &str| _ = project.script(&format!("{problem}/{name}"), "cat");
        match kind {
            0 => {
                file("casecheck.toml", "command = 'cat'");
                &["", "tests/", "tests/big/"]
            }
            1 => {
                file("casecheck.toml", "solution = 'solutions'");
                solution("solutions/accepted/copy");
                &["tests/", "more/"]
            }
            2 => {
                file("casecheck.toml", "solution = 'copy'");
                file("cases/casecheck.toml", "problem = 'snake'");
                solution("copy");
                &["cases/", "cases/found/"]
            }
            3 => {
                file("problem.yaml", "limits: {time_limit: 5}");
                solution("submissions/accepted/copy");
                &[
                    "data/",
                    "data/sample/",
                    "data/secret/",
                    "data/Secret/group/",
                ]
            }
            _ => {
                file("problem.xml", POLYGON);
                solution("copy");
                &["tests/"]
            }
        }
    }

    fn add_case(&mut self, problem: &str, folders: &[&str]) {
        let mut folder = self.pick(folders).to_owned();
        let (input, answer) = self.pick(&LAYOUTS);
        if input.contains('/') {
            folder = format!("{}set/", folders[folders.len() - 1]);
        }
        // The numbers repeat, so that cases of different layouts come to have like names.
        let number = self.random.random_range(1..4).to_string();
        let path = |name: &str| format!("{problem}/{folder}{}", name.replace('#', &number));
        let (input, answer) = (path(input), path(answer));
        if self
            .cases
            .iter()
            .all(|case| !case.input.eq_ignore_ascii_case(&input))
        {
            self.project.file(&input, GAME).file(&answer, GAME);
            self.cases.push(Case {
                problem: problem.to_owned(),
                input,
                answer,
            });
        }
    }

    /// Gives paths and flags that take in this case.
    fn way_to(&mut self, index: usize) -> String {
        let other = self.random.random_range(0..self.cases.len());
        let (case, other) = (&self.cases[index], &self.cases[other]);
        let paths = [
            String::new(),
            "all".to_owned(),
            case.problem.clone(),
            format!("{} {}", other.problem, case.problem),
            format!("{} all", other.problem),
            format!("all --filter '{}/*'", case.problem),
        ];
        let paths = paths.choose(&mut self.random).unwrap().clone();
        let flags = [
            "",
            "-c cat",
            "--fail-fast",
            "-j 1 --cold",
            "--compare tokens -q",
        ];
        format!("{paths} {}", self.pick(&flags))
    }
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn no_run_that_takes_in_a_planted_failure_passes() {
    for seed in 0..25 {
        let mut tree = Tree::new(seed);
        tree.project.run("all").exits(0);
        let planted = tree.random.random_range(0..tree.cases.len());
        // The baseline excuses another failure, which may stop a run before the planted one.
        if planted > 0 {
            tree.project.file(&tree.cases[0].answer, "known\n");
        }
        tree.project.run("all --json old.json");
        tree.project.run("all --baseline old.json").exits(0);
        // This is Snake's answer, so the built-in solver would pass in the solution's place.
        tree.project.file(&tree.cases[planted].answer, "6\n");

        for _ in 0..3 {
            let way = tree.way_to(planted);
            let count = tree.random.random_range(1..4);
            let run = |line: &str| tree.project.run(line);
            let mut merge = "merge --baseline old.json".to_owned();
            for shard in 1..=count {
                run(&format!(
                    "{way} --shard {shard}/{count} --json {shard}.json"
                ));
                merge += &format!(" {shard}.json");
            }
            for line in [format!("{way} --baseline old.json"), merge] {
                let run = run(&line);
                let is_caught = run.code == Some(1) || run.stderr.contains("--fail-fast stopped");
                let case = &tree.cases[planted].input;
                assert!(
                    is_caught,
                    "seed {seed}, {case}, `{way}`, `{line}`:\n{}",
                    run.text()
                );
            }
        }
    }
}
