use std::path::{Path, PathBuf};

use super::name::Name;
use super::ownership::Ownership;
use super::sources::{SourceRole, Sources};

const READS: &str = "int main() { cin >> n; }";

fn paths(names: &str) -> Vec<PathBuf> {
    names
        .split(' ')
        .map(|name| Path::new("/p").join(name))
        .collect()
}

#[test]
fn a_case_is_named_after_a_source_by_whole_words_and_numbers() {
    for (source, case, is_named_after) in [
        ("A.cpp", "A1.in", true),
        ("A.cpp", "a.in2", true),
        ("two_sum.py", "Two-Sum.1.in", true),
        ("1000.py", "1000-1.in", true),
        ("뱀.py", "뱀1.in", true),
        ("A.cpp", "AB1.in", false),
        ("A1.cpp", "A10.in", false),
        ("1000.py", "10001.in", false),
        ("2.cpp", "2.in", false),
        ("_.cpp", "1.in", false),
    ] {
        let found = Name::of_source(Path::new(source)).is_start_of(&Name::of(case));
        assert_eq!(found, is_named_after, "{source} and {case}");
    }
}

#[test]
fn a_name_settles_a_role_only_if_it_is_all_a_helpers() {
    use SourceRole::{Doubtful, Helper, Solution};
    for (name, text, role) in [
        ("gen2.cpp", READS, Helper),
        ("input_validator.cpp", READS, Helper),
        ("gen_tree.py", "print(1)", Helper),
        ("big.py", "import random", Helper),
        ("dice.py", "import os, random; os.read(0, 9)", Solution),
        ("treap.cpp", "int main() { ifstream f; rand(); }", Solution),
        (
            "treap.cpp",
            "#include \"t.h\"\nmain() { rand(); }",
            Solution,
        ),
        (
            "big.cpp",
            "#include \"testlib.h\"\nmain() { rand(); }",
            Helper,
        ),
        ("dp.cpp", "#define START main\nint START() {}", Solution),
        ("run.sh", "", Helper),
        ("BruteForce.cpp", READS, Doubtful),
        ("A_slow.cpp", READS, Doubtful),
        ("ATest.java", READS, Doubtful),
        ("tree.cpp", "int depth();", Doubtful),
        ("update_readme.py", "print(1)", Doubtful),
        ("dp.cpp", "int main /* x */ () {}", Solution),
        ("check_permutation.cpp", READS, Solution),
        ("slow_leak.cpp", READS, Solution),
        ("B_slow.cpp", READS, Solution),
        ("B.cpp", "", Solution),
        ("main.py", "import random", Solution),
        ("main.sh", "", Solution),
    ] {
        let read = |file: &Path| if file.ends_with(name) { text } else { READS }.to_owned();
        let sources =
            Sources::default().in_folder(Path::new("/p"), paths(&format!("{name} A.cpp")), read);
        assert_eq!(sources[0].role, role, "{name}");
    }
}

#[test]
fn the_owner_of_a_case_follows_from_the_sources_alone() {
    // An owner that starts with `?` is not settled.
    for (sources, case, owner) in [
        ("main.rb main.hs", "1.in", "main.rb main.hs"),
        (
            "main.py p.py sol2.py sol.py",
            "tests/1.in",
            "main.py p.py sol2.py sol.py",
        ),
        ("main.py sol2.py", "1.in", "main.py sol2.py"),
        ("sol1.py sol2.py", "1.in", "?sol1.py sol2.py"),
        ("sum.py sum_v2.py", "1.in", "sum.py sum_v2.py"),
        ("a.py b.py", "1.in", "?a.py b.py"),
        ("A.py A_dp.py B.py", "A1.in", "A.py A_dp.py"),
        ("A_title.py B.py", "A/1.in", "A_title.py"),
        ("A.py", "B/1.in", ""),
        ("two.py two_sum.py", "two_sum1.in", "two_sum.py"),
        ("main.py tree.py", "tree1.in", "?main.py tree.py"),
        ("main.py A.py B.py", "tests/B/1.in", "B.py"),
        ("main.py", "001/input.txt", "main.py"),
        ("tool.py", "sum/tests/1.in", ""),
    ] {
        let mut ownership = Ownership::default();
        let folder = Path::new("/p");
        let read = Sources::default().in_folder(folder, paths(sources), |_| READS.to_owned());
        ownership.add_sources(folder, &read);
        let found = ownership.owner(&folder.join(case)).map(|owner| {
            let names = owner
                .candidates
                .iter()
                .map(|path| path.file_name().unwrap().to_str().unwrap());
            format!(
                "{}{}",
                if owner.is_settled { "" } else { "?" },
                Vec::from_iter(names).join(" ")
            )
        });
        assert_eq!(found.unwrap_or_default(), owner, "{case} among {sources}");
    }
}
