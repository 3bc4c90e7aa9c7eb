//! Cases that are reached through a link keep the settings of their target.

use crate::harness::Project;

fn link(project: &Project, name: &str, target: &str) {
    std::fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, project.path(name)).unwrap();
}

#[test]
fn the_settings_of_the_target_apply_however_the_cases_are_named() {
    require!("python3");
    for (file, settings) in [
        ("archive/B/casecheck.toml", "compare = 'exact'"),
        ("archive/casecheck.toml", "[defaults]\ncompare = 'exact'"),
    ] {
        let project = Project::new();
        project
            .tree("archive/B/main.py round/B/main.py")
            .case("archive/B/tests/1", "1 \n", "1\n")
            .file(file, settings);
        link(&project, "round/B/tests", "../../archive/B/tests");
        for paths in [
            "round",
            "round/B",
            "round/B/tests",
            "round/B/main.py",
            "round/B/tests/1.in round/B/main.py",
        ] {
            let run = project.judge(paths).exits(1).verdicts("WA");
            assert_eq!(run.column("results", "solution"), "round/B/main.py");
        }
    }
}

#[test]
fn settings_on_the_way_to_the_link_come_first_and_hide_no_checker() {
    let project = Project::new();
    project
        .case("a/tests/1", "1.01\n", "1\n")
        .file("a/casecheck.toml", "tolerance = 0.001")
        .file("b/casecheck.toml", "tolerance = 0.1");
    link(&project, "b/tests", "../a/tests");
    project.judge("b -c cat").exits(0);
    project
        .script("a/check", "exit 1")
        .file("a/casecheck.toml", "checker = 'check'")
        .judge("b -c cat")
        .exits(2)
        .omits("unused-settings:a/casecheck.toml");
}

#[test]
fn a_link_into_a_package_does_not_put_its_submissions_in_place_of_the_source() {
    require!("python3");
    let project = Project::new();
    project
        .file("jury/problem.yaml", "name: x")
        .tree("jury/submissions/accepted/a.py")
        .file("jury/data/secret/1.in", "x\n")
        .file("jury/data/secret/1.ans", "x\n")
        .file("main.py", "print('X')");
    link(&project, "data", "jury/data");
    project.judge("main.py").exits(0).verdicts("AC");
    project
        .judge("--skip 'jury/data/*'")
        .exits(2)
        .verdicts("WA")
        .omits("unused-settings:jury/problem.yaml");
}

#[test]
fn a_source_that_is_a_link_to_nothing_is_called_that() {
    let project = Project::new();
    project.tree("t/1 s/a.py");
    link(&project, "s/b.py", "gone.py");
    for line in ["t -s s", "t -s s/b.py", "list t -s s/b.py"] {
        project
            .run(line)
            .exits(2)
            .says("s/b.py is a link to nothing");
    }
}

#[test]
fn a_link_into_or_out_of_the_default_folder_gives_each_source_its_cases() {
    require!("python3");
    for (real, name, target) in [
        ("tests", "v2/tests", "../tests"),
        ("v2/tests", "tests", "v2/tests"),
    ] {
        let project = Project::new();
        project
            .tree(&format!("main.py {real}/1"))
            .file("v2/main.py", "print(0)");
        link(&project, name, target);
        link(&project, "latest", real);
        project.judge("").exits(1).verdicts("AC WA");
        project.judge("-c cat").exits(0).verdicts("AC");
    }
}

#[test]
fn settings_beside_the_target_of_a_linked_file_are_named() {
    require!("python3");
    for (kept, linked) in [
        ("A/main.py B/1", "1.in 1.out"),
        ("A/1 B/main.py", "main.py"),
    ] {
        let project = Project::new();
        project
            .tree(kept)
            .file("B/casecheck.toml", "time-limit = 9");
        for name in linked.split(' ') {
            link(&project, &format!("A/{name}"), &format!("../B/{name}"));
        }
        let run = project.judge("A").exits(2);
        run.omits("unused-settings:B/casecheck.toml");
    }
}
