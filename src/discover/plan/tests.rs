use std::time::Duration;

use anyhow::Result;

use super::Plan;
use super::request::Request;
use crate::base::files::atomic;
use crate::base::limits::MIB;
use crate::exec::toolchain::Profile;
use crate::model::compare::Mode;
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::problem::{Problem, Provider, Solver};

/// Resolves a problem of one Snake game. The flags are written as settings, with `;` between keys.
/// With a `manifest`, it is a Kattis package with one accepted submission.
fn resolve(flags: &str, file: &str, manifest: Option<&str>) -> Result<Problem> {
    let root = tempfile::tempdir()?;
    let write = |name: &str, text: &str| {
        atomic::create(&root.path().join(name), |file| {
            file.write_all(text.as_bytes())
        })
    };
    write("casecheck.toml", &file.replace(';', "\n"))?;
    write("data/secret/1.in", "2\n0\n1\n1 D\n")?;
    if let Some(manifest) = manifest {
        write("problem.yaml", manifest)?;
        write("submissions/accepted/ok.rs", "")?;
    }
    let request = Request {
        paths: vec![root.path().to_owned()],
        flags: toml::from_str(&flags.replace(';', "\n"))?,
        filter: Filter::default(),
        profile: Profile::Judge,
        is_cold: false,
    };
    let mut plan = Plan::make(&request, &Notes::unshown())?;
    plan.problems
        .pop()
        .ok_or_else(|| anyhow::anyhow!(plan.errors.concat()))
}

#[test]
fn each_limit_comes_from_the_first_layer_that_has_it() {
    let stated = Some("limits: {time_limit: 3, memory: 300}");
    for (flags, file, manifest, seconds, mebibytes, is_derived) in [
        ("", "", None, 5, 1024, false),
        ("", "", stated, 3, 300, false),
        ("", "time-limit = 2", stated, 2, 300, false),
        (
            "time-limit = 1",
            "time-limit = 2; memory-limit = 200",
            stated,
            1,
            200,
            false,
        ),
        ("", "", Some(""), 5, 2048, true),
        ("", "time-limit = 2", Some("# nothing"), 2, 2048, false),
    ] {
        let problem = resolve(flags, file, manifest).unwrap();
        let found = (
            problem.limits.time,
            problem.limits.memory,
            problem.derivation.is_some(),
        );
        assert_eq!(
            found,
            (Duration::from_secs(seconds), mebibytes * MIB, is_derived),
            "{flags} over {file} over {manifest:?}"
        );
    }
}

#[test]
fn the_users_way_of_comparing_outranks_the_packages() {
    let lenient = Some("validator_flags: float_tolerance 0.1");
    for (flags, file, mode, ignores_case, absolute) in [
        ("", "", Mode::Tokens, true, Some(0.1)),
        ("", "tolerance = 0.01", Mode::Tokens, true, Some(0.01)),
        (
            "tolerance = 0.5",
            "abs-tolerance = 0.01",
            Mode::Tokens,
            true,
            Some(0.5),
        ),
        (
            "compare = 'lines'",
            "ignore-case = false",
            Mode::Lines,
            false,
            Some(0.1),
        ),
        ("compare = 'exact'", "", Mode::Exact, false, None),
    ] {
        let problem = resolve(flags, file, lenient).unwrap();
        for rules in [problem.rules.of(&problem.cases[0]), &problem.rules.general] {
            let found = rules.comparison;
            assert_eq!(
                (found.mode, found.ignore_case, found.tolerance.absolute),
                (mode, ignores_case, absolute),
                "{flags} over {file}"
            );
        }
    }
}

#[test]
fn keys_that_conflict_are_refused_whichever_layers_they_come_from() {
    for (flags, file, manifest, complaint) in [
        ("compare = 'exact'", "tolerance = 0.1", None, "no tolerance"),
        (
            "input-file = 'a'",
            "output-file = 'a'",
            None,
            "are the same",
        ),
        (
            "input-file = 'a'",
            "interactor = 'i'",
            None,
            "standard input",
        ),
        ("protocol = 'cms'", "interactor = 'i'", None, "CMS"),
        (
            "checker = 'c'",
            "interactor = 'i'",
            Some(""),
            "drop the checker",
        ),
        ("", "", Some("validation: custom"), "needs its checker"),
    ] {
        let error = resolve(flags, file, manifest).err().unwrap();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

fn solver_name(solver: &Solver) -> &str {
    match solver {
        Solver::Builtin(_) => "snake",
        Solver::File(path) => path.file_stem().unwrap().to_str().unwrap(),
        Solver::Command { line, .. } => line,
    }
}

fn provider_name<Role: ?Sized>(provider: &Provider<Role>) -> &str {
    match provider {
        Provider::Builtin(_) => "snake",
        Provider::Program(path) => path.file_stem().unwrap().to_str().unwrap(),
    }
}

#[test]
fn snake_fills_only_the_roles_that_are_left_to_it() {
    // The cast is the solutions, the reference, the validators and the generator.
    for (file, manifest, cast) in [
        ("", None, "snake/snake/snake/snake"),
        ("command = 'mine'", None, "mine/snake/snake/snake"),
        ("reference = 'r'", None, "r/r//"),
        (
            "reference = 'r'; problem = 'snake'",
            None,
            "snake/r/snake/snake",
        ),
        ("", Some(""), "ok///"),
        ("command = 'mine'; problem = 'none'", None, "mine///"),
        ("command = 'mine'; validator = 'v'", Some(""), "ok mine//v/"),
        ("command = 'mine'; generator = 'g'", None, "mine///g"),
    ] {
        let Problem {
            solutions, roles, ..
        } = resolve("", file, manifest).unwrap();
        let found: [Vec<_>; 4] = [
            solutions
                .iter()
                .map(|solution| solver_name(&solution.solver))
                .collect(),
            roles.reference.iter().map(solver_name).collect(),
            roles.validators.iter().map(provider_name).collect(),
            roles.generator.iter().map(provider_name).collect(),
        ];
        assert_eq!(found.map(|names| names.join(" ")).join("/"), cast, "{file}");
    }
}
