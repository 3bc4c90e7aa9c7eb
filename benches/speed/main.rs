//! `cargo bench`: each figure is a ratio of medians within one interleaved run, with results
//! checked. `cargo bench -- NAME` runs only the parts whose name holds NAME. It needs Linux and GNU
//! time.

mod bare;
mod data;
mod growth;
mod large;
mod peers;
mod race;
mod rerun;
mod search;

use std::fs;
use std::process::Command;
use std::time::Duration;

use data::{EXAMPLES, PYTHON, games, workplace};
use race::{Contender, casecheck, compile, peak_mebibytes, race, succeed};

fn main() {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let parts: [(&str, fn()); 15] = [
        ("large", large::measure),
        ("builtin", builtin),
        ("cpp", cpp),
        ("python", python),
        ("java", java),
        ("edit", edit),
        ("stress", stress),
        ("helpers", search::with_python_helpers),
        ("bounds", search::under_wide_bounds),
        ("jvm", search::in_a_kept_jvm),
        ("reuse", rerun::measure),
        ("describe", describe),
        ("compare", compare),
        ("merge", merge),
        ("growth", growth::measure),
    ];
    for (_, part) in parts
        .iter()
        .filter(|(name, _)| arguments.first().is_none_or(|wanted| name.contains(wanted)))
    {
        part();
    }
}

fn builtin() {
    let per_case = [20_000, 200_000].map(|count| {
        let folder = games(count);
        let mut contenders = vec![
            bare::reading(&folder),
            Contender::new("casecheck", casecheck(&[&folder])),
        ];
        contenders.extend(
            (count == 20_000)
                .then(|| Contender::new("casecheck validate", casecheck(&["validate", &folder]))),
        );
        let median = race(
            &format!("built-in solver, {count} games"),
            if count == 20_000 { 21 } else { 5 },
            contenders,
        )[1];
        println!(
            "  peak memory {} MiB",
            peak_mebibytes(&casecheck(&[&folder]))
        );
        median.as_secs_f64() / count as f64
    });
    println!(
        "  time per case at 200000 is {:.2} of that at 20000",
        per_case[1] / per_case[0]
    );
}

fn warm_and_cold(folder: &str, source: &str) -> [Contender; 2] {
    [
        Contender::new("casecheck", casecheck(&[folder, source])),
        Contender::new("casecheck --cold", casecheck(&[folder, source, "--cold"])),
    ]
}

fn cpp() {
    let (folder, source) = (games(1000), format!("{EXAMPLES}/list.cpp"));
    let (plain, fixed) = (
        compile(&source, &[], "plain"),
        compile(&source, &["-static"], "static"),
    );
    let mut contenders = vec![
        bare::starting("least-work loop", &folder, &[&plain]),
        bare::starting("least-work loop, static", &folder, &[&fixed]),
    ];
    contenders.extend(warm_and_cold(&folder, &source));
    contenders.push(Contender::new(
        "casecheck --confine=false",
        casecheck(&[&folder, &source, "--confine=false"]),
    ));
    contenders.push(Contender::new(
        "casecheck, given the plain binary",
        casecheck(&[&folder, &plain]),
    ));
    contenders.extend(peers::both(&folder, &fixed));
    race("C++, 1000 cases", 7, contenders);
}

/// Peers take a program without arguments, so they get a compiled stub that starts this one.
fn stub(name: &str, command: &[&str]) -> String {
    let words: Vec<_> = command.iter().map(|word| format!("{word:?}, ")).collect();
    let source = workplace(&format!("{name}.cpp"));
    let call = format!("execl({:?}, {}nullptr)", command[0], words.concat());
    fs::write(
        &source,
        format!("#include <unistd.h>\nint main() {{ return {call}; }}\n"),
    )
    .unwrap();
    compile(&source.to_string_lossy(), &["-static"], name)
}

fn python() {
    for case in 1..=200 {
        for extension in ["in", "out"] {
            data::write(&format!("numbers/{case}.{extension}"), format!("{case}\n"));
        }
    }
    let copy = data::write("copy_line.py", "print(input())\n");
    let snake = format!("{EXAMPLES}/snake.py");
    for (title, folder, source) in [
        ("Python, 200 cases of one number", "numbers", &copy),
        ("Python, 200 games", &games(200), &snake),
    ] {
        let command = [PYTHON, source];
        let mut contenders = vec![bare::starting("least-work loop", folder, &command)];
        contenders.extend(warm_and_cold(folder, source));
        contenders.extend(peers::both(folder, &stub("python", &command)));
        race(title, 5, contenders);
    }
}

fn java() {
    let (folder, source, classes) = (
        games(50),
        format!("{EXAMPLES}/Snake.java"),
        workplace("classes"),
    );
    succeed(Command::new("javac").arg("-d").arg(&classes).arg(&source));
    let java = which::which("java").unwrap();
    let command = [
        java.to_str().unwrap(),
        "-cp",
        classes.to_str().unwrap(),
        "Snake",
    ];
    let mut contenders = vec![bare::starting("least-work loop", &folder, &command)];
    contenders.extend(warm_and_cold(&folder, &source));
    contenders.extend(peers::both(&folder, &stub("java", &command)));
    let_background_tasks_end(&mut casecheck(&[&folder, &source]));
    race("Java, 50 cases", 5, contenders);
}

/// The first build starts work in the background that later ones gain from.
fn let_background_tasks_end(first_run: &mut Command) {
    succeed(first_run);
    std::thread::sleep(Duration::from_secs(15));
}

fn edit() {
    let source = workplace("edited.cpp");
    let path = source.to_string_lossy().into_owned();
    let edit = move || {
        let solution = fs::read_to_string(format!("{EXAMPLES}/list.cpp")).unwrap();
        fs::write(
            &source,
            format!(
                "#include <bits/stdc++.h>\n{solution}// {:?}\n",
                std::time::SystemTime::now()
            ),
        )
        .unwrap();
    };
    let judge = || casecheck(&[concat!(env!("CARGO_MANIFEST_DIR"), "/cases"), &path]);
    let mut compile = Command::new("g++");
    compile.args(["-O2", &path, "-o", "edited"]);
    edit();
    let_background_tasks_end(&mut judge());
    race(
        "edit to verdict, with bits/stdc++.h",
        7,
        vec![
            Contender::new("g++ -O2", compile),
            Contender::new("casecheck", judge()).after(edit),
        ],
    );
}

fn stress() {
    let (folder, source) = (games(20_000), format!("{EXAMPLES}/list.cpp"));
    let search = casecheck(&["stress", &source, "--runs", "20000", "--seed", "1"]);
    race(
        "C++, 20000 games",
        3,
        vec![
            Contender::new("casecheck", casecheck(&[&folder, &source])),
            Contender::new("casecheck stress", search),
        ],
    );
}

fn describe() {
    const COUNT: u64 = 3_000_000;
    // The factor has no divisor in common with the count, so this is a permutation.
    fn scattered(number: u64) -> u64 {
        number * 1_000_003 % COUNT + 1
    }
    type Line = fn(u64) -> String;
    let shapes: [(&str, &str, Line); 4] = [
        ("list", "a[n] 1..1e9", |number| {
            format!("{} ", scattered(number) * 300)
        }),
        ("permutation", "a[n] 1..n distinct", |number| {
            format!("{} ", scattered(number))
        }),
        ("tree", "n lines: u v 0..n tree", |number| {
            format!("{} {number}\n", scattered(number) % number)
        }),
        (
            "queries",
            "n lines: t 0, x 0..1e9; or t 1, l 0..n, r l+1..1e9",
            |number| match number % 2 {
                0 => format!("0 {}\n", scattered(number)),
                _ => format!("1 {number} {}\n", number + scattered(number)),
            },
        ),
    ];
    for (name, lines, line) in shapes {
        let folder = workplace(name);
        let input = format!("{COUNT}\n{}", (1..=COUNT).map(line).collect::<String>());
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("1.in"), input.trim_end().to_owned() + "\n").unwrap();
        fs::write(folder.join("1.out"), "0\n").unwrap();
        let mut count_words = Command::new("wc");
        count_words
            .arg("-w")
            .arg(folder.join("1.in"))
            .env("LC_ALL", "C");
        let format = format!("n 1..1e7; {lines}");
        let validate = casecheck(&["validate", name, "--input-format", &format]);
        let contenders = vec![
            Contender::new("wc -w", count_words),
            Contender::new("casecheck validate", validate),
        ];
        let median = race(&format!("validating a large {name}"), 5, contenders)[1];
        println!(
            "  {:.0} MB a second",
            input.len() as f64 / 1e6 / median.as_secs_f64()
        );
    }
}

fn compare() {
    let contenders = [5, 50].map(|megabytes| {
        let folder = workplace(&format!("numbers-{megabytes}"));
        let numbers = |digit| {
            (0..megabytes * 62_500)
                .map(|number| format!("{:.7}{digit}\n", 100_000.0 + f64::from(number % 1000) / 7.0))
                .collect::<String>()
        };
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("1.in"), numbers(1)).unwrap();
        fs::write(folder.join("1.out"), numbers(2)).unwrap();
        let command = casecheck(&[&folder.to_string_lossy(), "-c", "cat", "-e", "1e-6"]);
        Contender::new(
            &format!("{megabytes} MB, in {} MiB", peak_mebibytes(&command)),
            command,
        )
    });
    race(
        "comparing numbers that all need the tolerance",
        3,
        contenders.into(),
    );
}

fn merge() {
    let mut arguments = vec![
        "merge".to_owned(),
        "--json".into(),
        "merged.json".into(),
        "--junit".into(),
        "merged.xml".into(),
    ];
    let folder = games(1000);
    let solutions = workplace("solutions/rejected");
    fs::create_dir_all(&solutions).unwrap();
    // They fail every case, which makes the largest reports.
    (0..200).for_each(|number| {
        fs::write(
            solutions.join(format!("{number}.c")),
            "int main(void) { return 0; }",
        )
        .unwrap()
    });
    for shard in 1..=4 {
        arguments.push(format!("shard-{shard}.json"));
        succeed(&mut casecheck(&[
            &folder,
            "-s",
            "solutions",
            "--shard",
            &format!("{shard}/4"),
            "--json",
            &format!("shard-{shard}.json"),
        ]));
    }
    let command = casecheck(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    println!(
        "\nmerging 200 solutions by 1000 cases, all failing\n  peak memory {} MiB",
        peak_mebibytes(&command)
    );
}
