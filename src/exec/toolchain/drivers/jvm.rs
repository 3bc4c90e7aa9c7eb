//! What Java and Kotlin share. A JVM cannot fork, so its warm start is an archive of common classes,
//! and a search may keep one JVM for many runs.

use std::ffi::OsString;
use std::fs;

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use tracing::debug;

use crate::exec::cache::{Cache, Key};
use crate::exec::process::{self, Serving};
use crate::exec::toolchain::background::BackgroundTask;
use crate::exec::toolchain::builder::{self, Builder, CompileError};
use crate::exec::toolchain::driver::Compilation;
use crate::exec::toolchain::program::{Program, WarmStart};
use crate::exec::toolchain::request::{BuildRequest, Tool};
use crate::exec::toolchain::slot::BuildSlot;
use crate::exec::toolchain::template::Template;

const TRAINING: &str = include_str!("assets/Training.java");
const KEPT: &str = include_str!("assets/CasecheckKept.java");
const KEPT_CLASS: &str = "CasecheckKept";

const QUICK_JAVAC: &str = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1";
const LIST_CLASSES: &str = "-XX:DumpLoadedClassList=classes.txt -cp . Training";
const ARCHIVE_CLASSES: &str = "-Xshare:dump -Xlog:disable -XX:+UseSerialGC -Xmx128m \
    -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa";

/// Asks the JVM whether it finds a `main`. `target` is what the run command ends with.
pub fn refusal(
    builder: &mut Builder,
    done: &Compilation,
    target: Vec<OsString>,
) -> Result<Option<CompileError>> {
    let Some(java) = usual_java(done.request) else {
        return Ok(None);
    };
    let mut command = builder::command(
        &java.path,
        "--dry-run -XX:+UseSerialGC -XX:-UsePerfData -Xmx64m",
    );
    command.extend(target);
    let error = builder.run(command, done.folder)?.err();
    // Any other failure, such as that of a JVM without this flag, says nothing of the program.
    let lacks_main = |error: &CompileError| {
        let complaints = ["Main method", "main class", "no main manifest"];
        complaints.iter().any(|words| error.output.contains(words))
    };
    Ok(error.filter(lacks_main).map(|error| CompileError {
        output: format!("error: there is no main method to run\n{}", error.output),
        ..error
    }))
}

/// Returns the JVM, unless the settings have replaced the command that starts it.
fn usual_java<'a>(request: &'a BuildRequest) -> Option<&'a Tool> {
    let is_usual = !request.recipe.has_own_run;
    request.interpreter.as_ref().filter(|_| is_usual)
}

pub fn finish(cache: &Cache, request: &BuildRequest, program: &mut Program) {
    if let Some(java) = usual_java(request) {
        program.warm = warm_start(cache, java, &program.run);
        // A hook would run only when the kept JVM ends.
        let has_hook = request.source.text.contains_str("addShutdownHook");
        program.jvm = (process::CAN_FORK && !has_hook).then(|| java.clone());
    }
}

/// Returns `None` if the program is not for a JVM, or if the class that keeps one cannot be built.
pub fn kept_start(builder: &mut Builder, program: &Program) -> Result<Option<WarmStart>> {
    let mut run = program.run.clone();
    let names_classes = |word: &String| word == "-cp" || word == "-jar";
    let Some((java, place)) = program
        .jvm
        .as_ref()
        .zip(run.arguments.iter().position(names_classes))
    else {
        return Ok(None);
    };
    let key = Key::new(KEPT_CLASS).with(&java.version).with(KEPT).finish();
    let source = format!("{KEPT_CLASS}.java");
    let built = Cache::open()?.find_or_fill(&key, |folder| {
        fs::write(folder.join(&source), KEPT)?;
        let javac = builder::command(
            &java.path.with_file_name("javac"),
            &format!("{QUICK_JAVAC} {source}"),
        );
        builder
            .run(javac, folder)?
            .map(drop)
            .map_err(|error| anyhow!(error.output))
    });
    let Ok(folder) = built.inspect_err(|error| debug!("no JVM is kept: {error:#}")) else {
        return Ok(None);
    };
    run.arguments.splice(
        place..=place,
        ["-cp", "{kept}", KEPT_CLASS].map(String::from),
    );
    Ok(Some(WarmStart {
        run: run.with("kept", &folder),
        aid: Some(folder),
        serving: Some(Serving::Within),
    }))
}

/// Returns nothing until the background task that makes the archive is done.
fn warm_start(cache: &Cache, java: &Tool, run: &Template) -> Option<WarmStart> {
    let task = archiving(java);
    task.start(cache);
    let folder = task.slot.find(cache)?.folder;
    let mut run = run.clone().with("archive", folder.join("classes.jsa"));
    let sharing = ["-XX:SharedArchiveFile={archive}", "-Xlog:disable"];
    run.arguments.splice(1..1, sharing.map(String::from));
    Some(WarmStart {
        run,
        serving: None,
        aid: Some(folder),
    })
}

fn archiving(java: &Tool) -> BackgroundTask {
    let commands = vec![
        builder::command(&java.path.with_file_name("javac"), "Training.java"),
        builder::command(&java.path, LIST_CLASSES),
        builder::command(&java.path, ARCHIVE_CLASSES),
    ];
    let key = Key::new("classes")
        .with(&java.version)
        .with(TRAINING)
        .with(ARCHIVE_CLASSES);
    let slot = BuildSlot {
        key: key.finish(),
        searched: Vec::new(),
    };
    BackgroundTask::new(slot, &[("Training.java", TRAINING)], commands)
}
