//! What one worker needs to run programs, kept from case to case.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::RwLock;

use super::execution::Execution;
use super::executor::Executor;
use super::scratch::{self, Scratch};
use super::spec::RunSpec;
use super::system;
use crate::base::cancel::Cancel;

/// The machine that the workers share.
pub struct Machine {
    /// Every run holds this for reading, so that holding it for writing means running alone.
    gate: RwLock<()>,
    workers: usize,
    /// The number of workers for each core.
    crowding: u32,
}

impl Machine {
    pub fn new(workers: usize) -> Arc<Self> {
        scratch::remove_abandoned();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Self {
            gate: RwLock::new(()),
            workers,
            crowding: workers.div_ceil(cores) as u32,
        })
    }
}

/// A worker has two lanes, so that a solution and its interactor can run at once.
#[derive(Clone, Copy)]
pub enum Lane {
    Solution,
    /// Compilers, checkers, interactors, validators and generators run here.
    Helper,
}

pub struct Worker {
    /// Each lane has an executor and a folder of its own.
    executors: [Executor; 2],
    folders: [Scratch; 2],
    /// The last input's file is written over, since a new one would need fresh pages of memory.
    input: Option<File>,
    pub cancel: Cancel,
    machine: Arc<Machine>,
    is_alone: bool,
}

/// A worker's executors, lent out while no other worker is running alone.
pub struct Turn<'a> {
    pub solution: &'a mut Executor,
    pub helper: &'a mut Executor,
    pub cancel: &'a Cancel,
    /// The other workers may make a program this many times slower.
    pub crowding: u32,
}

impl Worker {
    pub fn new(machine: Arc<Machine>) -> Self {
        Self {
            executors: Default::default(),
            folders: Default::default(),
            input: None,
            cancel: Cancel::default(),
            machine,
            is_alone: false,
        }
    }

    /// Empties the lane's folder for the next run.
    pub fn clean_folder(&mut self, lane: Lane) -> Result<PathBuf> {
        Ok(self.folders[lane as usize].clean()?)
    }

    /// Does as [`input_file`](super::input_file) does, in the room that the last solution's input took.
    pub fn solutions_input(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<File> {
        let mut file = match self.input.take().filter(system::is_as_new) {
            Some(file) => file,
            None => system::nameless_file()?,
        };
        file.rewind()?;
        write(&mut file)?;
        let length = file.stream_position()?;
        file.set_len(length)?;
        file.rewind()?;
        self.input.insert(file).try_clone()
    }

    /// Ends the lane's servers, so that its next run has new ones.
    pub fn restart(&mut self, lane: Lane) {
        self.executors[lane as usize] = Executor::default();
    }

    pub fn run(&mut self, lane: Lane, mut spec: RunSpec) -> Result<Execution> {
        self.take_turn(|turn| {
            spec.wall_limit *= turn.crowding;
            match lane {
                Lane::Solution => turn.solution.run(spec, turn.cancel),
                Lane::Helper => turn.helper.run(spec, turn.cancel),
            }
        })
    }

    /// Does `work` as soon as no other worker is running alone.
    pub fn take_turn<T>(&mut self, work: impl FnOnce(Turn) -> T) -> T {
        let _shared = (!self.is_alone).then(|| self.machine.gate.read());
        let crowding = if self.is_alone {
            1
        } else {
            self.machine.crowding
        };
        let [solution, helper] = &mut self.executors;
        work(Turn {
            solution,
            helper,
            cancel: &self.cancel,
            crowding,
        })
    }

    pub fn has_neighbours(&self) -> bool {
        self.machine.workers > 1
    }

    /// Does `work` once the other workers' programs have ended, and holds them back meanwhile.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let machine = self.machine.clone();
        let _exclusive = machine.gate.write();
        self.is_alone = true;
        let result = work(self);
        self.is_alone = false;
        result
    }
}
