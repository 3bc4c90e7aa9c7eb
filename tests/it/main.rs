//! Tests of the real binary, with real compilers and processes.

#[macro_use]
mod harness;

mod layers;
mod limits;
mod listen;
mod run;
mod zips;

// These give shell lines to `sh`.
#[cfg(unix)]
mod action;
#[cfg(unix)]
mod baselines_and_shards;
#[cfg(unix)]
mod bless;
#[cfg(unix)]
mod building;
#[cfg(unix)]
mod checkers;
#[cfg(target_os = "linux")]
mod cms;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(unix)]
mod defaults;
#[cfg(target_os = "linux")]
mod dependencies;
#[cfg(unix)]
mod described;
#[cfg(unix)]
mod diagnoses;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod evidence;
#[cfg(unix)]
mod expectations;
#[cfg(unix)]
mod graders;
#[cfg(unix)]
mod heuristics;
#[cfg(unix)]
mod html;
mod import;
#[cfg(unix)]
mod languages;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod list;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(unix)]
mod made_tests;
#[cfg(unix)]
mod omissions;
#[cfg(unix)]
mod ownership;
#[cfg(unix)]
mod package_parts;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod passes;
#[cfg(unix)]
mod patterns;
#[cfg(unix)]
mod planted;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod projects;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod repository;
#[cfg(target_os = "linux")]
mod reuse;
#[cfg(unix)]
mod scores;
#[cfg(unix)]
mod screen;
#[cfg(target_os = "linux")]
mod searching;
#[cfg(unix)]
mod settings;
#[cfg(target_os = "linux")]
mod snapshots;
#[cfg(unix)]
mod solve;
#[cfg(unix)]
mod strengthen;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod validate;
#[cfg(target_os = "linux")]
mod warm;
#[cfg(unix)]
mod watch;
#[cfg(windows)]
mod windows;
