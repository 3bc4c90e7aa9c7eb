//! What Java and Kotlin share. A JVM cannot fork, so its warm start is an archive of common classes.

use std::ffi::OsString;

use anyhow::Result;

use crate::toolchain::background::BackgroundTask;
use crate::toolchain::builder::{self, Builder, CompileError};
use crate::toolchain::cache::{Cache, Key};
use crate::toolchain::driver::Compilation;
use crate::toolchain::order::{Order, Tool};
use crate::toolchain::program::WarmStart;
use crate::toolchain::slot::Slot;
use crate::toolchain::template::Template;

const TRAINING: &str = include_str!("assets/Training.java");

const LIST_CLASSES: &str = "-XX:DumpLoadedClassList=classes.txt -cp . Training";
const ARCHIVE_CLASSES: &str = "-Xshare:dump -Xlog:disable -XX:+UseSerialGC -Xmx128m \
    -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa";

/// Asks the JVM whether it finds a `main`. `target` is what the run command ends with.
pub fn refusal(
    builder: &mut Builder,
    done: &Compilation,
    target: Vec<OsString>,
) -> Result<Option<CompileError>> {
    let order = done.order;
    let Some(java) = order
        .interpreter
        .as_ref()
        .filter(|_| !order.recipe.has_own_run)
    else {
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

/// Gives nothing until the background task that makes the archive is done.
pub fn warm_start(cache: &Cache, order: &Order, run: &Template) -> Option<WarmStart> {
    let java = order
        .interpreter
        .as_ref()
        .filter(|_| !order.recipe.has_own_run)?;
    let task = archiving(java);
    task.start(cache);
    let archive = task.slot.find(cache)?.folder.join("classes.jsa");
    let mut run = run.clone().with("archive", archive);
    let sharing = ["-XX:SharedArchiveFile={archive}", "-Xlog:disable"];
    run.arguments.splice(1..1, sharing.map(String::from));
    Some(WarmStart { run, forks: false })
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
    let slot = Slot {
        key: key.finish(),
        searched: Vec::new(),
    };
    BackgroundTask::new(slot, &[("Training.java", TRAINING)], commands)
}
