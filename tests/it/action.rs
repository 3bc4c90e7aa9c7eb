//! The GitHub action's script.

use serde_json::Value;

use crate::harness::{Project, ROOT, Run};

#[test]
fn splits_its_arguments_as_a_shell_does_and_expands_nothing() {
    require!("bash");
    let text = std::fs::read_to_string(format!("{ROOT}/action.yml")).unwrap();
    let action: Value = serde_saphyr::from_str(&text).unwrap();
    let steps = action["runs"]["steps"].as_array().unwrap();
    let judging = steps.iter().find(|step| step["id"] == "judge").unwrap();
    let project = Project::new();
    project.script(
        "casecheck/bin/casecheck",
        r#"for word; do printf '<%s>' "$word"; done"#,
    );
    let run = |arguments: &str| {
        let mut bash = project.program("bash");
        bash.args(["-eo", "pipefail", "-c", judging["run"].as_str().unwrap()]);
        Run::of(
            bash.env("ARGUMENTS", arguments)
                .env("RUNNER_TEMP", project.path("")),
        )
    };
    for arguments in [
        "",
        "cases \\\n  -s a\\ b.c\n--json r.json\n",
        r#"-c "echo \"a b\" \x \\" '' 'it'\''s' "'" ,"#,
        "-c 'one\ntwo \\\n' * $(exit) `exit` ~",
    ] {
        let words = shell_words::split(arguments).unwrap();
        let expected: String = words.iter().map(|word| format!("<{word}>")).collect();
        assert_eq!(run(arguments).exits(0).stdout, expected);
    }
    run("-c 'open").exits(2).says("never closed");
}
