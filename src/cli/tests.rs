use clap::{Arg, Command};
use clap_mangen::Man;

use super::definition;

#[test]
fn the_definition_is_consistent() {
    definition().debug_assert();
}

#[test]
fn every_flag_of_a_run_has_a_heading() {
    let definition = definition();
    let run = definition.find_subcommand("run").unwrap();
    for flag in run.get_arguments() {
        let needs_none = flag.is_positional() || flag.is_hide_set();
        assert!(needs_none || flag.get_help_heading().is_some(), "{flag:?}");
    }
}

#[test]
fn the_man_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/casecheck.1");
    let page = man_page();
    if std::env::var_os("UPDATE_MAN_PAGE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == page,
        "run `UPDATE_MAN_PAGE=1 cargo test man_page`"
    );
}

fn man_page() -> Vec<u8> {
    let mut definition = definition().mut_args(|flag| flag.hide_short_help(false));
    definition.build();
    let mut page = Vec::new();
    let whole = Man::new(definition.clone());
    whole.render_title(&mut page).unwrap();
    whole.render_name_section(&mut page).unwrap();
    page.extend(
        b".SH SYNOPSIS\n\\fBcasecheck\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR] [\\fIPATH\\fR]...\n",
    );
    whole.render_options_section(&mut page).unwrap();
    for command in definition.get_subcommands() {
        if command.get_name() != "run" {
            page.extend(section(command).bytes());
        }
    }
    // The examples are lines to copy, so they must not be filled like a paragraph.
    let mut examples = Vec::new();
    whole.render_extra_section(&mut examples).unwrap();
    let examples = String::from_utf8(examples).unwrap();
    page.extend(
        examples
            .replace(".SH EXTRA\nExamples:", ".SH EXAMPLES\n.nf")
            .bytes(),
    );
    page
}

/// Describes a command with its own flags. The shared ones have been described before.
fn section(command: &Command) -> String {
    let own = |flag: Arg| {
        let is_hidden = flag.is_hide_set() || flag.get_help_heading().is_some();
        flag.hide(is_hidden)
    };
    let mut options = Vec::new();
    let manual = Man::new(command.clone().mut_args(own));
    manual.render_options_section(&mut options).unwrap();
    let heading = format!(
        ".SH \"CASECHECK {}\"\n{}.",
        command.get_name().to_uppercase(),
        command.get_about().unwrap()
    );
    String::from_utf8(options)
        .unwrap()
        .replace(".SH OPTIONS", &heading)
}
