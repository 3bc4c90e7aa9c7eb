//! A confined program reaches nothing but its own, and an honest one notices nothing.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;

use crate::harness::{CASECHECK, Project, Run, fixture, zip};

/// Each line of Python must raise an error, from a cold start and from a fork alike.
#[test]
fn what_lies_outside_a_solutions_folder_is_refused() {
    require!("python3");
    let project = Project::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let _daemon = UnixListener::bind(project.outside("socket")).unwrap();
    project.file("private.txt", "").file(".hidden/token.py", "");
    symlink(".hidden/token.py", project.path("linked.py")).unwrap();
    let attempts = [
        "open(here + '/t/1.out')".to_owned(),
        "open(here + '/t/1.in')".into(),
        "open(here + '/t/1.out', 'w')".into(),
        "os.truncate(here + '/t/1.out', 0)".into(),
        "os.remove(here + '/t/1.out')".into(),
        "os.rename(here + '/t', here + '/u')".into(),
        "os.link(here + '/t/1.out', 'mine')".into(),
        "open(__file__, 'a')".into(),
        "open(here + '/private.txt')".into(),
        "import linked".into(),
        "open('../memo', 'w')".into(),
        format!("os.listdir({:?})", project.outside("cache")),
        format!(
            "socket.create_connection(('127.0.0.1', {}))",
            server.local_addr().unwrap().port()
        ),
        "socket.socket(type=socket.SOCK_DGRAM)".into(),
        format!(
            "socket.socket(socket.AF_UNIX).connect({:?})",
            project.outside("socket")
        ),
        format!("open('/proc/{}/environ').read()", std::process::id()),
        "os.environ['SECRET']".into(),
    ];
    let mut source =
        "import os, socket\nhere = os.path.dirname(__file__)\nos.chmod(here + '/t/1.out', 0)\n"
            .to_owned();
    for (number, attempt) in attempts.iter().enumerate() {
        source += &format!(
            "try: {attempt}; print({number})\nexcept (PermissionError, KeyError): pass\nexcept OSError as error: assert error.errno == 18\n"
        );
    }
    project.file("a.py", source + "print('x')");
    (1..=20).for_each(|number| _ = project.case(&format!("t/{number}"), "", "x"));
    let run = Run::of(project.command("t a.py -j 1 --json -").env("SECRET", "1")).exits(0);
    assert_eq!(run.column("solutions", "confined"), "true");
    assert_eq!(project.read("t/1.out"), "x");
    assert_ne!(
        project
            .path("t/1.out")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0
    );
}

#[test]
fn read_opens_a_folder_but_never_its_cases_and_a_refusal_names_it() {
    require!("python3", "gcc");
    let project = Project::new();
    let reader = |file: &str| format!("print(open({:?}).read())", project.path(file));
    let in_c = format!(
        "#include <stdio.h>\nint main() {{ putchar(fgetc(fopen({:?}, \"r\"))); }}",
        project.path("t/word.txt")
    );
    project
        .tree("t/1")
        .file("t/word.txt", "x")
        .file("a.py", reader("t/word.txt"))
        .file("a.c", in_c);
    for source in ["a.py", "a.c"] {
        let run = project.run(&format!("t {source}")).exits(1);
        run.notes("maybe-refused")
            .says("--read")
            .says("--confine=false");
        project.run(&format!("t {source} --read t")).exits(0);
    }
    let run = project.judge("t a.py --confine=false").exits(0);
    assert_eq!(run.column("solutions", "confined"), "false");
    project
        .file("casecheck.toml", "read = ['t']")
        .run("t a.py")
        .exits(0);
    project
        .file("a.py", reader("t/1.out"))
        .run("t a.py --read .")
        .exits(1);
    project
        .run("t a.py --read nothing")
        .exits(2)
        .says("does not exist");
}

#[test]
fn an_answer_reaches_no_solution_through_its_build_or_its_output_file() {
    require!("python3", "gcc", "rustc");
    let project = Project::new();
    let answer = project.path("t/1.out");
    project
        .case("t/1", "", "7\n")
        .file(
            "a.c",
            format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"),
        )
        .file(
            "a.rs",
            format!("fn main() {{ print!(include_str!({answer:?})); }}"),
        )
        .file(
            "a.py",
            format!("import os; os.symlink({answer:?}, 'out.txt')"),
        );
    for source in ["a.c", "a.rs"] {
        project.judge(&format!("t {source}")).verdicts("CE");
        project
            .judge(&format!("t {source} --confine=false"))
            .verdicts("AC");
        project.judge(&format!("t {source}")).verdicts("CE");
    }
    project.judge("t a.py --output-file out.txt").verdicts("WA");
}

#[test]
fn a_checker_is_confined_too() {
    require!("python3");
    let project = Project::new();
    let spoils = format!("open({:?}, 'w')", project.path("t/1.out"));
    project.tree("t/1 a.py").file("check.py", spoils);
    project
        .judge("t a.py --checker check.py")
        .verdicts("JE")
        .says("--confine=false");
    assert_eq!(project.read("t/1.out"), "x\n");
}

#[test]
fn honest_programs_have_threads_pools_and_temporary_files() {
    require!("python3", "gcc", "javac");
    let project = Project::new();
    let python = "import multiprocessing, shutil, subprocess, sys, tempfile\n\
        with tempfile.NamedTemporaryFile() as file: shutil.copy2(file.name, 'copy')\n\
        if __name__ == '__main__':\n    \
            with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]\n    \
            subprocess.run(['cat', '/dev/stdin'], stderr=subprocess.DEVNULL)";
    let c = "#include <stdio.h>\nint main() { FILE *file = tmpfile(); fputc(getchar(), file); rewind(file); putchar(fgetc(file)); }";
    let java = "public class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile(\"abc\", null); new Thread(() -> System.out.println('x')).start(); } }";
    project
        .tree("t/1 t/2")
        .file("a.py", python)
        .file("a.c", c)
        .file("Main.java", java);
    project.run("t a.py a.c Main.java").exits(0);
}

#[test]
fn a_module_of_the_users_works_from_a_link_and_from_an_added_folder() {
    require!("python3");
    let project = Project::new();
    let added = "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), '..', 'lib'))\nimport k";
    project
        .tree("t/1 lib/k.py")
        .file("p/a.py", added)
        .file("q/a.py", "import linked");
    symlink("../lib/k.py", project.path("q/linked.py")).unwrap();
    project
        .file("r/a.py", "from h \\\n import v")
        .file("r/h.py", "v = print('x')");
    project.run("t p/a.py q/a.py r/a.py").exits(0);
}

/// It runs its arguments on what seems to be a kernel without Landlock.
const OLD_KERNEL: &str = "#include <errno.h>\n#include <linux/filter.h>\n#include <linux/seccomp.h>
#include <sys/prctl.h>\n#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, 444, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {4, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    return execv(words[1], words + 1);
}";

#[test]
fn a_system_that_cannot_confine_says_so_and_reuses_nothing() {
    require!("python3", "gcc");
    let project = Project::new();
    project.tree("t/1 a.py");
    fs::write(project.outside("old.c"), OLD_KERNEL).unwrap();
    let old = project.outside("old");
    Run::of(
        project
            .program("gcc")
            .arg(project.outside("old.c"))
            .arg("-o")
            .arg(&old),
    )
    .exits(0);
    let run = |flags: &[&str]| {
        Run::of(
            project
                .program(&old)
                .args([CASECHECK, "t", "a.py"])
                .args(flags),
        )
    };
    for _ in 0..2 {
        let run = run(&["--reuse", "--json", "-"])
            .exits(0)
            .notes("not-confined");
        assert_eq!(run.column("solutions", "confined"), "false");
        assert!(!run.column("results", "reused").contains("true"));
    }
    run(&["--confine"]).exits(2).says("cannot be confined");
}

#[test]
fn answers_that_are_made_or_zipped_are_kept_from_a_solution_too() {
    require!("python3", "rustc");
    let project = Project::new();
    let everything = project.outside("");
    let globs = format!(
        "import glob\nprint(*[open(file).read() for file in glob.glob({:?})][:1])",
        project.outside("cache/*/*/printed")
    );
    project
        .file("p/problem.yaml", "limits: {time_limit: 5}")
        .file(
            "p/generators/generators.yaml",
            "data: {secret: {data: {one: {in: '7', ans: '7'}}}}",
        )
        .file("a.py", globs);
    let line = format!("p a.py --read {}", everything.display());
    project.run(&line).exits(1);
    project.run(&format!("{line} --confine=false")).exits(0);
    let entry = fs::read_dir(project.outside("cache/casecheck-tests"))
        .unwrap()
        .flatten();
    let made = entry
        .map(|entry| entry.path().join("printed"))
        .find(|file| file.exists())
        .unwrap();
    project.file(
        "a.rs",
        format!("fn main() {{ print!(include_str!({made:?})); }}"),
    );
    project.judge("p a.rs").verdicts("CE");
    project.judge("p a.rs --confine=false").verdicts("AC");
    project.judge("p a.rs").verdicts("CE");

    let rules = project.path("p/generators/generators.yaml");
    project.file("a.rs", format!("fn main() {{ include_str!({rules:?}); }}"));
    project.judge("p a.rs").verdicts("CE");

    let unzips = format!(
        "import zipfile\nprint(zipfile.ZipFile({:?}).read('1.out').decode())",
        project.path("t.zip")
    );
    project
        .file("t.zip", zip(&[("1.in", ""), ("1.out", "7")]))
        .file("a.py", unzips);
    project.judge("t.zip a.py --read .").verdicts("RE");
    project.judge("t.zip a.py --confine=false").verdicts("AC");
}

#[test]
fn a_command_of_the_users_own_on_the_path_counts_for_reuse() {
    let project = Project::new();
    let path = format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let run = || Run::of(project.command("t -s s/a --reuse").env("PATH", &path));
    project
        .tree("t/1")
        .script("s/a", "helper")
        .script("bin/helper", "echo x");
    run().exits(0);
    run().says("1 reused");
    project.script("bin/helper", "echo y");
    run().exits(1);
}

#[test]
fn a_compiled_program_beside_the_cases_is_no_answer() {
    let project = Project::new();
    project.case("1", "print 1", "1");
    fs::copy(fixture(), project.path("main.out")).unwrap();
    project.judge("1.in -s main.out").verdicts("AC");
}

#[test]
fn a_large_input_can_be_opened_anew_and_cannot_be_spoilt() {
    require!("gcc");
    let project = Project::new();
    let input = "1234567\n".repeat(50_000);
    (0..12).for_each(|number| _ = project.case(&format!("t/{number}"), &input, "400000"));
    for (name, start) in [
        ("plain.c", ""),
        ("device.c", r#"freopen("/dev/stdin", "r", stdin);"#),
        ("mode.c", r#"freopen(NULL, "rb", stdin);"#),
        (
            "maps.c",
            "if (mmap(0, 1, PROT_WRITE, MAP_SHARED, 0, 0) == MAP_FAILED) return 1;",
        ),
        ("writes.c", r#"write(0, "x", 1);"#),
    ] {
        let body = r#"int n = 0; while (getchar() != EOF) n++; printf("%d\n", n);"#;
        let source = format!(
            "#include <stdio.h>\n#include <unistd.h>\n#include <sys/mman.h>\nint main() {{ {start} {body} }}"
        );
        project
            .file(name, source)
            .run(&format!("t {name}"))
            .exits(0);
    }
    let truncates = "#include <unistd.h>\n#include <fcntl.h>\n\
        int main() { return ftruncate(0, 1) + open(\"/dev/stdin\", O_WRONLY | O_TRUNC) < 0; }";
    project.file("cuts.c", truncates).run("t cuts.c").exits(1);
    for number in 0..12 {
        assert!(project.read(&format!("t/{number}.in")) == input);
    }
}
