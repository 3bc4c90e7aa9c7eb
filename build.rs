//! Bundles `cases/` into the binary, so that `casecheck init` needs no checkout.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=cases");
    let mut table = String::from("&[\n");
    for entry in walkdir::WalkDir::new("cases").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && !entry.is_hidden() {
            let name = entry.relative_path().to_string_lossy().replace('\\', "/");
            let content = format!(
                r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/cases/", {name:?}))"#
            );
            writeln!(
                table,
                "BundledFile {{ path: {name:?}, content: {content} }},"
            )?;
        }
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("corpus.rs"),
        table + "]",
    )?)
}
