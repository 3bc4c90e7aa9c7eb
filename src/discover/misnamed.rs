//! Knows the names that editors, browsers and slips of the hand give to the files that describe a problem,
//! and to the folders of verdicts.

use std::ffi::OsStr;
use std::path::Path;

use regex::regex;

use crate::base::files::{paths, read};
use crate::base::text::decode;
use crate::model::expectation::Expectation;
use crate::model::omission::{Omission, Reason};

/// The files that are read, each with how many letters of its stem may be wrong.
const RIGHT_NAMES: [(&str, usize); 5] = [
    ("casecheck.toml", 1),
    ("problem.yaml", 0),
    ("problem.xml", 0),
    ("testdata.yaml", 0),
    ("test_group.yaml", 1),
];

/// Returns the name that a file was probably meant to have, if it has another.
pub fn right_name(name: &OsStr) -> Option<&'static str> {
    let name = name.to_str()?;
    if regex!(r"(?i)^\.?casecheckrc$|^\.?casecheck\.(?:ini|cfg|conf|json)$|.[-_.]casecheck\.toml$")
        .is_match(name)
    {
        return Some(RIGHT_NAMES[0].0);
    }
    let pattern = regex!(
        r"(?i)^\.?([\w-]+?)(?: \(\d+\)| - copy| copy|\.local)?\.(to?ml|ya?ml|xml)(?:\.txt|\.toml|\.polygon)?$"
    );
    let (_, [stem, extension]) = pattern.captures(name)?.extract();
    let is_xml = extension.eq_ignore_ascii_case("xml");
    let is_toml = extension.starts_with(['t', 'T']);
    let is_meant = |(right, slips): &&(&str, usize)| {
        let (right_stem, right_extension) = right.split_once('.').unwrap_or_default();
        (right_extension == "xml") == is_xml
            && (right_extension == "toml" || !is_toml)
            && strsim::osa_distance(&stem.to_lowercase(), right_stem) <= *slips
    };
    RIGHT_NAMES
        .iter()
        .find(is_meant)
        .map(|(right, _)| *right)
        .filter(|right| *right != name)
}

/// Says what to do about a misnamed file. An exact copy of the right one needs nothing.
pub fn remedy(file: &Path) -> Option<String> {
    let right = right_name(file.file_name()?).filter(|_| !file.is_dir())?;
    // The shell leaves an empty file for a report that is still to be written.
    let is_report = |text: String| text.trim().is_empty() || text.contains("\"schema\"");
    if paths::extension(file) == "json" && is_report(decode::text(&read::head(file, 4096))) {
        return None;
    }
    match read::document(&file.with_file_name(right)) {
        Ok(used) if read::document(file).is_ok_and(|own| own == used) => None,
        Ok(_) => Some(format!("move its keys into {right} and remove it")),
        Err(_) => Some(format!("name it {right}")),
    }
}

/// Names the folder of a solution, if that is called almost like a verdict's and so demands no failure.
pub fn verdict_folder(folder: &Path) -> Option<Omission> {
    let name = folder.file_name()?.to_str()?;
    let plain = name.to_lowercase().replace(['-', ' '], "_");
    let right = match &*plain {
        "wa" => "wrong_answer",
        "tle" => "time_limit_exceeded",
        "rte" | "mle" | "runtime_error" => "run_time_error",
        // This may be a topic.
        "brute_force" => return None,
        other => other,
    };
    let expectation = Expectation::of_folder(right).filter(|_| right != name)?;
    let fault = "is not the folder of a verdict, so its solutions need not be caught";
    let remedy = format!("name it {right}");
    (!expectation.must_pass()).then(|| Omission::new(Reason::NoExpectation, folder, fault, &remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_files() {
        let slips = "casecheck (1).toml|casecheck.tml|casechek.toml|.casecheck.toml|Casecheck.toml|case-check.toml|casecheck.yml|casecheck.toml.txt|A.casecheck.toml|.casecheckrc|casecheck.ini";
        for name in slips.split('|') {
            assert_eq!(right_name(name.as_ref()), Some("casecheck.toml"), "{name}");
        }
        assert_eq!(right_name("Problem.yml".as_ref()), Some("problem.yaml"));
        assert_eq!(
            right_name("testgroup.yaml".as_ref()),
            Some("test_group.yaml")
        );
        assert_eq!(right_name("problem.xml.txt".as_ref()), Some("problem.xml"));
        for name in [
            "casecheck.toml",
            "casecheck.xml",
            "problem.toml",
            "problems.yaml",
            "Cargo.toml",
        ] {
            assert_eq!(right_name(name.as_ref()), None, "{name}");
        }
    }
}
