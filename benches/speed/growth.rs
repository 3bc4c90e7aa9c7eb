//! Each dimension of a job at one and at ten times its size, which may cost twelve times as much at most.

use std::fs;

use crate::data::{workplace, write};
use crate::race::{casecheck, cost, succeed};

const MOST_GROWTH: f64 = 12.0;

/// Fills a folder for a size, and returns the words of the command, which may follow `cd FOLDER`.
type Job = fn(&str, usize) -> String;

const DIMENSIONS: [(&str, usize, Job); 19] = [
    ("cases", 500, |at, size| cases(at, size, "")),
    ("cases, validated", 500, |at, size| {
        format!("validate {} --problem none", numbers(at, size))
    }),
    ("failures, in every report", 500, |at, size| {
        failures(
            at,
            size,
            &format!("--json {at}.json --junit {at}.xml --html {at}.html"),
        )
    }),
    ("failures, with --baseline", 500, |at, size| {
        succeed(&mut command(&failures(
            at,
            size,
            &format!("--json {at}.json"),
        )));
        failures(at, size, &format!("--baseline {at}.json"))
    }),
    ("cases, with --reuse", 500, |at, size| {
        cases(at, size, "--reuse")
    }),
    ("cases, with --score", 200, |at, size| {
        let checker = write(
            "score.c",
            "#include <stdio.h>\nint main() { puts(\"Score = 1\"); }",
        );
        cases(at, size, &format!("--score max --checker {checker}"))
    }),
    ("scored cases", 500, |at, size| scored(at, 1, size, "")),
    ("scored cases, with --lazy", 500, |at, size| {
        scored(at, 1, size, "--lazy")
    }),
    ("groups", 300, |at, size| scored(at, size, 1, "")),
    ("groups, with --lazy", 300, |at, size| {
        scored(at, size, 2, "--lazy")
    }),
    ("groups of Polygon", 300, polygon),
    ("generated tests", 200, generated),
    ("problems", 200, |at, size| {
        for problem in 0..size {
            numbers(&format!("{at}/{problem}/tests"), 2);
            write(&format!("{at}/{problem}/main.c"), COPY);
        }
        at.to_owned()
    }),
    ("problems with settings", 200, |at, size| {
        for problem in 0..size {
            numbers(&format!("{at}/{problem}"), 2);
            write(&format!("{at}/{problem}/casecheck.toml"), "command = 'cat'");
        }
        at.to_owned()
    }),
    ("sources in one folder", 200, |at, size| {
        sources(at, size);
        at.to_owned()
    }),
    ("sources that are named", 200, |at, size| {
        format!("cd {at} {}", sources(at, size).join(" "))
    }),
    ("solutions", 200, |at, size| {
        for solution in 0..size {
            write(&format!("{at}/solutions/{solution}.c"), COPY);
        }
        format!("{} -s {at}/solutions", numbers(&format!("{at}/tests"), 2))
    }),
    ("shards", 20, |at, size| {
        let whole = cases(at, size * 50, "");
        let shard = |index| {
            succeed(&mut command(&format!(
                "{whole} --shard {index}/{size} --json {at}-{index}.json"
            )));
            format!(" {at}-{index}.json")
        };
        (1..=size)
            .map(shard)
            .fold("merge".to_owned(), |line, report| line + &report)
    }),
    ("mutants", 10, |at, size| {
        let steps: String = (0..size)
            .map(|step| format!("s = s + n * {};\n", step + 2))
            .collect();
        let source = format!(
            "#include <stdio.h>\nint main() {{ long n, s = 0; scanf(\"%ld\", &n);\n{steps}printf(\"%ld\\n\", s); }}"
        );
        write(&format!("{at}/1.in"), "7\n");
        write(
            &format!("{at}/1.out"),
            format!("{}\n", 7 * size * (size + 3) / 2),
        );
        let source = write(
            &format!("{at}.c"),
            format!("// input-format: n 1..99\n{source}"),
        );
        format!("strengthen {at} --reference {source}")
    }),
];

const COPY: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }";

pub fn measure() {
    println!(
        "\nten times the size, as ratios to the smaller job\n  {:<30}{:>7}{:>9}{:>7}{:>9}{:>9}",
        "", "size", "CPU", "ratio", "memory", "ratio"
    );
    for (index, (name, size, job)) in DIMENSIONS.into_iter().enumerate() {
        let [small, large] = [size, 10 * size].map(|size| {
            let at = format!("growth-{index}-{size}");
            let _ = fs::remove_dir_all(workplace(&at));
            let line = job(&at, size);
            succeed(&mut command(&line));
            // Tests that are made cost most when none is in the cache.
            let _ = fs::remove_dir_all(workplace("cache/casecheck-tests"));
            cost(&command(&line))
        });
        let (time, memory) = (
            large.seconds / small.seconds.max(0.01),
            large.mebibytes / small.mebibytes,
        );
        let remark = if time.max(memory) > MOST_GROWTH {
            "  too much"
        } else {
            ""
        };
        println!(
            "  {name:<30}{size:>7}{:>7.2} s{time:>7.1}{:>5.0} MiB{memory:>9.1}{remark}",
            large.seconds, large.mebibytes
        );
    }
}

fn command(line: &str) -> std::process::Command {
    let words: Vec<_> = line.split_whitespace().collect();
    let (folder, arguments) = match &words[..] {
        ["cd", folder, arguments @ ..] => (*folder, arguments),
        arguments => ("", arguments),
    };
    let mut command = casecheck(arguments);
    command.current_dir(workplace(folder));
    command
}

fn numbers(at: &str, count: usize) -> String {
    for (case, extension) in (0..count).flat_map(|case| [(case, "in"), (case, "out")]) {
        write(&format!("{at}/{case}.{extension}"), format!("{case}\n"));
    }
    at.to_owned()
}

fn cases(at: &str, size: usize, flags: &str) -> String {
    format!("{} {} {flags}", numbers(at, size), write("copy.c", COPY))
}

fn failures(at: &str, size: usize, flags: &str) -> String {
    write("silent/wrong_answer/a.c", "int main() {}");
    format!("{} -s silent {flags}", numbers(at, size))
}

fn scored(at: &str, groups: usize, size: usize, flags: &str) -> String {
    write(
        &format!("{at}/problem.yaml"),
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}",
    );
    write(
        &format!("{at}/data/secret/test_group.yaml"),
        "max_score: unbounded",
    );
    for group in 0..groups {
        let folder = numbers(&format!("{at}/data/secret/{group}"), size);
        let rule = if groups == 1 { "sum" } else { "pass-fail" };
        write(
            &format!("{folder}/test_group.yaml"),
            format!("max_score: 1\nscore_aggregation: {rule}"),
        );
    }
    write(
        &format!("{at}/submissions/wrong_answer/a.c"),
        "int main() {}",
    );
    format!("{at} {flags}")
}

fn polygon(at: &str, size: usize) -> String {
    let (mut tests, mut groups) = (String::new(), String::new());
    for test in 1..=size {
        write(&format!("{at}/tests/{test:02}"), "1\n");
        write(&format!("{at}/tests/{test:02}.a"), "1\n");
        tests += &format!("<test points='1' group='{test}'/>");
        groups += &format!(
            "<group name='{test}'><dependencies><dependency group='{}'/></dependencies></group>",
            test - 1
        );
    }
    let testset =
        format!("<test-count>{size}</test-count><tests>{tests}</tests><groups>{groups}</groups>");
    write(
        &format!("{at}/problem.xml"),
        format!("<problem><judging><testset>{testset}</testset></judging></problem>"),
    );
    format!("{at} {}", write("copy.c", COPY))
}

fn generated(at: &str, size: usize) -> String {
    let rules: String = (0..size)
        .map(|test| format!("      t{test}: g.c {test}\n"))
        .collect();
    write(&format!("{at}/problem.yaml"), "limits: {time_limit: 1}");
    write(
        &format!("{at}/generators/generators.yaml"),
        format!("data:\n  secret:\n    data:\n{rules}"),
    );
    write(
        &format!("{at}/generators/g.c"),
        "#include <stdio.h>\nint main(int count, char **words) { puts(words[1]); }",
    );
    write(&format!("{at}/submissions/accepted/a.c"), COPY);
    at.to_owned()
}

fn sources(at: &str, size: usize) -> Vec<String> {
    let source = |number| {
        write(&format!("{at}/task{number}x.in"), "1\n");
        write(&format!("{at}/task{number}x.out"), "1\n");
        write(&format!("{at}/task{number}x.c"), COPY)
    };
    (0..size).map(source).collect()
}
