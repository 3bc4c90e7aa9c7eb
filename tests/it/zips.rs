//! A zip as a PATH.

use bstr::ByteSlice;

use crate::harness::{Project, zip};

fn with_one_case(answer: &str) -> Vec<u8> {
    zip(&[("1.in", "print 1\n"), ("1.out", answer)])
}

#[test]
fn a_zip_is_judged_like_a_folder_and_nothing_is_written_beside_it() {
    let project = Project::new();
    let entries = [
        ("1.in", "print 1\r\n"),
        ("1.out", "1\r\n"),
        ("t/t.in.2a", "print 2\n"),
        ("t/t.out.2a", "3\n"),
        ("3.in", "->4.in"),
        ("3.out", "->1.out"),
        ("4.in", "->t/../1.in"),
        ("4.out", "1\n"),
        ("__MACOSX/._1.in", "x"),
    ];
    project
        .file("tests.zip", zip(&entries))
        .file("casecheck.toml", "time-limit = 3");
    let run = project
        .judge("tests.zip -s FIXTURE")
        .exits(1)
        .verdicts("AC AC AC WA")
        .never_shows("cache");
    assert_eq!(
        run.column("results", "case"),
        "tests.zip/1 tests.zip/3 tests.zip/4 tests.zip/t/t.in.2a"
    );
    assert_eq!(run.column("solutions", "time_limit_ms"), "3000.0");
    project.judge("tests.zip/1.in -s FIXTURE").verdicts("AC");
    assert_eq!(project.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn each_zip_keeps_its_name_and_a_changed_one_is_read_again() {
    let project = Project::new();
    project
        .file("a.zip", with_one_case("1"))
        .file("b.zip", with_one_case("1"));
    let run = project.judge("a.zip b.zip -s FIXTURE").verdicts("AC AC");
    assert_eq!(run.column("results", "case"), "a.zip/1 b.zip/1");
    project.file("a.zip", with_one_case("2"));
    project.judge("a.zip b.zip -s FIXTURE").verdicts("WA AC");
}

#[cfg(unix)]
#[test]
fn a_zipped_package_is_a_package() {
    let entries = [
        ("p/problem.yaml", "limits: {time_limit: 2}"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "1\n"),
        ("p/submissions/accepted/echo", "#!/bin/sh\ncat\n"),
    ];
    let run = Project::new().file("p.zip", zip(&entries)).judge("p.zip");
    assert_eq!(
        run.exits(0).verdicts("AC").column("results", "solution"),
        "p.zip/p/submissions/accepted/echo"
    );
}

#[test]
fn an_answer_is_never_written_into_a_zip() {
    let project = Project::new();
    project.file("t.zip", zip(&[("1.in", "print 1\n")]));
    for _ in 0..2 {
        project
            .run("t.zip -s FIXTURE --bless")
            .exits(2)
            .says("cannot write t.zip/1.out")
            .says("unpack");
    }
}

#[test]
fn a_zip_that_is_unsafe_or_damaged_is_refused() {
    let whole = with_one_case("1");
    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02");
    let changed = |offset: usize, bytes: &[u8]| {
        let mut changed = whole.clone();
        changed[directory.unwrap() + offset..][..bytes.len()].copy_from_slice(bytes);
        changed
    };
    for (bytes, complaint) in [
        (zip(&[("../../../../1.in", "")]), "outside the zip"),
        (zip(&[("1.in", "->../../../../work/kept")]), "no file in"),
        (zip(&[("a", "->b"), ("b", "->a")]), "no file in"),
        (whole[..whole.len() - 30].to_vec(), "incomplete or damaged"),
        (changed(24, &[0, 0, 0, 0xf0]), "over 2 GiB"),
        (changed(16, &[0; 4]), "at its entry 1.in"),
        (changed(8, &[1]), "password"),
    ] {
        let project = Project::new();
        project.file("t.zip", bytes).file("kept", "print 1\n");
        project
            .run("t.zip -s FIXTURE")
            .exits(2)
            .says("cannot unpack t.zip")
            .says(complaint);
        assert!(!project.outside("1.in").exists());
    }
}

#[test]
fn a_zip_among_cases_is_named() {
    Project::new()
        .file("t.zip", with_one_case("1"))
        .run("-s FIXTURE")
        .exits(2)
        .says("t.zip is an archive");
    Project::new()
        .case("tests/1", "print 1\n", "1\n")
        .file("tests/more.zip", with_one_case("2"))
        .file("tests/statement.zip", zip(&[("a.pdf", "")]))
        .file("tests/unpacked.zip", with_one_case("1\n"))
        .judge("-s FIXTURE")
        .exits(2)
        .omits("archive:tests/more.zip");
}

#[test]
fn a_cut_zip_is_not_read_as_the_one_inside_it() {
    let inner = with_one_case("1\n");
    let outer = zip(&[("samples.zip", "")]);
    Project::new()
        .file(
            "cut.zip",
            [&outer[..41], &inner, b"the next entry"].concat(),
        )
        .run("cut.zip -c cat")
        .exits(2)
        .says("incomplete or damaged");
}

#[test]
fn names_in_a_legacy_code_page_are_decoded_and_a_kpp_is_a_zip() {
    let packed = zip(&[("ZZZZZZ1.in", "print 1\n"), ("ZZZZZZ1.out", "1\n")]);
    let korean = packed.replace("ZZZZZZ", encoding_rs::EUC_KR.encode("테스트").0);
    let run = Project::new()
        .file("a.kpp", korean)
        .judge("a.kpp -s FIXTURE")
        .exits(0);
    assert_eq!(run.column("results", "case"), "a.kpp/테스트1");
}

#[test]
fn files_of_one_name_in_input_and_output_are_a_case() {
    Project::new()
        .file(
            "t.zip",
            zip(&[
                ("input/H_1", "print 1\n"),
                ("output/H_1", "2\n"),
                ("input/input2", "print 2\n"),
                ("output/output2", "2\n"),
            ]),
        )
        .judge("t.zip -s FIXTURE")
        .verdicts("WA AC");
}

#[test]
fn an_archive_is_searched_as_a_folder_is() {
    let project = Project::new();
    let backup = zip(&[("main.cpp", ""), ("main", ""), ("docs/a.txt", "")]);
    project
        .case("tests/1", "print 1\n", "1\n")
        .file("backup.zip", backup);
    let packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    let mut tar = tar::Builder::new(packer);
    tar.append_dir_all("tests", project.path("tests")).unwrap();
    project.file("tests.tar.gz", tar.into_inner().unwrap().finish().unwrap());
    project.run("-s FIXTURE").exits(0);
    project
        .file(
            "made.zip",
            zip(&[("problem.yaml", ""), ("generators/generators.yaml", "")]),
        )
        .case("tests/1", "print 2\n", "2\n")
        .file("more.zip", zip(&[("frage", ""), ("antwort", "")]))
        .judge("-s FIXTURE")
        .exits(2)
        .omits("archive:made.zip archive:more.zip archive:tests.tar.gz");
}
