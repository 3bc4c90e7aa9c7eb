//! A JVM cannot fork, so its warm start is an archive of common classes.

use crate::toolchain::background::BackgroundTask;
use crate::toolchain::builder;
use crate::toolchain::cache::{Cache, Key};
use crate::toolchain::order::{Order, Tool};
use crate::toolchain::program::WarmStart;
use crate::toolchain::template::Template;

const TRAINING: &str = include_str!("assets/Training.java");

const LIST_CLASSES: &str = "-XX:DumpLoadedClassList=classes.txt -cp . Training";
const ARCHIVE_CLASSES: &str = "-Xshare:dump -Xlog:disable -XX:+UseSerialGC -Xmx128m \
    -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa";

/// Gives nothing until the background task that makes the archive is done.
pub fn warm_start(cache: &Cache, order: &Order, run: &Template) -> Option<WarmStart> {
    let java = order
        .interpreter
        .as_ref()
        .filter(|_| !order.recipe.has_own_run)?;
    let task = archiving(java);
    task.start(cache);
    let archive = cache.find(&task.key)?.join("classes.jsa");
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
    BackgroundTask::new(key, &[("Training.java", TRAINING)], commands)
}
