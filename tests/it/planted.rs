//! No way of running a tree of problems passes if it takes in a case that fails.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::{ECHO, Project, Run, zip};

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

    /// Returns the folders in which the problem's cases may lie.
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
                file("data/secret/0.in", GAME);
                file("data/secret/0.ans", GAME);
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

    /// Returns paths and flags that take in this case.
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

/// Solutions that copy their input, by extension.
const COPIERS: [(&str, &str); 4] = [
    ("py", ECHO),
    ("js", "process.stdin.pipe(process.stdout);"),
    ("rb", "puts gets"),
    (
        "c",
        "#include <stdio.h>\nint main() { char s[9]; puts(fgets(s, 9, stdin)); }",
    ),
];

/// A source without its extension, and how the paths of its cases start. `#` stands for a number.
const ARRANGEMENTS: [(&str, &str); 8] = [
    ("p#/main", "p#/"),
    ("p#/main", "p#/test/"),
    ("p#/src/main", "p#/tests/big/"),
    ("week/title#/title#", "week/title#/samples/"),
    ("week/x#/check_permutation", "week/x#/"),
    ("p#/solutions/sol", "p#/data/"),
    ("round/100#", "round/100#/"),
    ("round/100#", "round/tests/100#/"),
];

const BYSTANDERS: [&str; 9] = [
    "README.md",
    "statement.pdf",
    "figure1.png",
    "template.cpp",
    "gen.py",
    "Makefile.in",
    "build/main.o",
    "run.sh",
    ".gitignore",
];

/// A repository with no settings files, in which nothing names a solution.
struct Repository {
    tree: Tree,
    /// Each source, with how the paths of its cases start.
    problems: Vec<(String, String)>,
}

impl Repository {
    fn new(seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        let mut tree = Tree {
            project: Project::new(),
            random,
            cases: Vec::new(),
        };
        let mut problems = Vec::new();
        for number in 0..tree.random.random_range(1..4) {
            let (source, start) = tree.pick(&ARRANGEMENTS);
            let [source, start] = [source, start]
                .map(|path| format!("all/{}", path.replace('#', &number.to_string())));
            let (extension, text) = tree.pick(&COPIERS);
            let bystander = format!(
                "{}/{}",
                source.rsplit_once('/').unwrap().0,
                tree.pick(&BYSTANDERS)
            );
            let source = format!("{source}.{extension}");
            tree.project.file(&source, text).file(&bystander, "");
            for case in ["1", "2"] {
                let (input, answer) = tree.pick(&LAYOUTS);
                for name in [input, answer] {
                    tree.project
                        .file(&format!("{start}{}", name.replace('#', case)), "x\n");
                }
            }
            problems.push((source, start));
        }
        Self { tree, problems }
    }

    /// Adds a case that a solution fails, or a solution that fails a case. Says whether it is a case.
    fn plant(&mut self, source: &str, start: &str) -> bool {
        let kind = self.tree.random.random_range(0..7);
        let mut made_up = || {
            let letters = (0..5).map(|_| self.tree.random.random_range('a'..='z'));
            String::from_iter(letters) + self.tree.pick(&["", ".txt", ".dat", ".xyz"])
        };
        let unnamed = [made_up(), made_up()];
        let odd_layout = self.tree.pick(&[
            (&*unnamed[0], &*unnamed[1]),
            (&*unnamed[1], &*unnamed[0]),
            ("9.dat", "9.sol"),
            ("9.inn", "9.out"),
            ("q9.txt", "a9.txt"),
            ("9.in", "9.expected"),
            ("t9.x", "t9.y"),
        ]);
        let (input, answer) = if kind == 0 {
            self.tree.pick(&LAYOUTS)
        } else {
            odd_layout
        };
        let other_name = self
            .tree
            .pick(&["check_digits", "slow_leak", "main", "attempt"]);
        let unknown = self.tree.pick(&["swift", "scala", "ml", "php"]);
        let project = &self.tree.project;
        let (stem, _) = source.rsplit_once('.').unwrap();
        match kind {
            0..=2 => {
                let path = |name: &str| format!("{start}{}", name.replace('#', "9"));
                project.file(&path(input), "x\n").file(&path(answer), "y\n");
            }
            3 => {
                _ = project.file(
                    &format!("{start}more.zip"),
                    zip(&[("9.in", "x\n"), ("9.out", "y\n")]),
                )
            }
            4 => {
                project.case("9", "x\n", "y\n");
                let line = format!("tar czf {start}more.tar.gz 9.in 9.out && rm 9.in 9.out");
                Run::of(project.program("sh").args(["-c", &line])).exits(0);
            }
            5 => _ = project.file(&format!("{stem}.{unknown}"), ""),
            _ => {
                _ = project.file(
                    &format!("{start}{other_name}.cpp"),
                    "#include <cstdio>\nint main() { getchar(); }",
                )
            }
        }
        kind < 5
    }

    /// Holds that `casecheck list` has a word for every file.
    fn assert_accounted(&self, seed: u64) {
        let project = &self.tree.project;
        let listing = project.judge("list all").json();
        let items = |value: &serde_json::Value| value.as_array().cloned().unwrap_or_default();
        let mut named = [items(&listing["omissions"]), items(&listing["bystanders"])].concat();
        for problem in items(&listing["problems"]) {
            named.extend([items(&problem["solutions"]), items(&problem["cases"])].concat());
        }
        let fields = named
            .iter()
            .flat_map(|item| ["path", "name", "input", "answer"].map(|field| item[field].as_str()));
        let accounted: HashSet<_> = fields.flatten().map(|name| project.path(name)).collect();
        for entry in walkdir::WalkDir::new(project.path("all"))
            .into_iter()
            .flatten()
        {
            let is_accounted = entry.file_type().is_dir() || accounted.contains(entry.path());
            assert!(is_accounted, "seed {seed}: {entry:?} is not in {listing}");
        }
    }
}

#[test]
#[ignore = "slow, so CI runs it with --ignored"]
fn with_no_settings_every_file_is_accounted_for_and_no_planted_failure_passes() {
    require!("python3", "node", "ruby", "gcc", "g++", "tar");
    for seed in 0..40 {
        let mut repository = Repository::new(seed);
        let clean = repository.tree.project.run("--strict");
        assert_eq!(clean.code, Some(0), "seed {seed}:\n{}", clean.text());
        repository.assert_accounted(seed);

        let (source, start) = repository
            .problems
            .choose(&mut repository.tree.random)
            .unwrap()
            .clone();
        let is_case = repository.plant(&source, &start);
        repository.assert_accounted(seed);
        let project = &repository.tree.project;
        for shard in [1, 2] {
            project.run(&format!("all --shard {shard}/2 --json {shard}.json"));
        }
        let ways = [
            "",
            "all",
            &start,
            "merge 1.json 2.json",
            &source,
            &format!("{start} {source}"),
        ];
        for way in &ways[..if is_case { 6 } else { 4 }] {
            let run = project.run(way);
            assert!(
                matches!(run.code, Some(1 | 2)),
                "seed {seed}, `{way}`:\n{}",
                run.text()
            );
        }
    }
}
