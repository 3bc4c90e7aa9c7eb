//! `problem.xml`, as far as casecheck reads it.

use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Manifest {
    pub judging: Judging,
    #[serde(default)]
    pub assets: Assets,
}

#[derive(Deserialize)]
pub struct Judging {
    #[serde(rename = "@run-count")]
    pub run_count: Option<String>,
    #[serde(rename = "@input-file", default)]
    pub input_file: String,
    #[serde(rename = "@output-file", default)]
    pub output_file: String,
    #[serde(rename = "testset", default)]
    pub testsets: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: Option<String>,
    /// This is in milliseconds.
    pub time_limit: String,
    /// This is in bytes.
    pub memory_limit: String,
    pub test_count: String,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    pub tests: TestList,
}

#[derive(Default, Deserialize)]
pub struct TestList {
    #[serde(rename = "test", default)]
    pub all: Vec<Test>,
}

#[derive(Deserialize)]
pub struct Test {
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub checker: Option<Asset>,
    pub interactor: Option<Asset>,
    /// An older package has its one validator here.
    pub validator: Option<Asset>,
    pub validators: AssetList,
    pub solutions: AssetList,
}

#[derive(Default, Deserialize)]
pub struct AssetList {
    #[serde(rename = "validator", alias = "solution", default)]
    pub all: Vec<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: Option<Location>,
    pub copy: Option<Location>,
}

#[derive(Deserialize)]
pub struct Location {
    #[serde(rename = "@path")]
    pub path: PathBuf,
}
