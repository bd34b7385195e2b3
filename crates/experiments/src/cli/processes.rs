//! Spreads a run over processes, for algorithms whose language uses only one core in each.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use super::console::{Session, warn};
use super::host::{Event, Host};
use super::run::Destination;
use crate::base::error::{At, Error, Result};
use crate::campaign;
use crate::library::{Results, RunOptions};
use crate::plan::{Plan, Shard};
use crate::store::Folder;

/// This file says that a folder's shards are ours to remove.
const MARK: &str = ".spread";

/// A run that its host does in shards.
pub struct Spread {
    host: Host,
    folder: Folder,
    shards: Vec<Shard>,
    resume: bool,
}

impl Spread {
    /// How to spread the run of `plan`, unless it is better done here.
    pub fn of(plan: &Plan, to: &Destination, resume: bool) -> Option<Self> {
        let is_hosted = plan.cells.iter().any(|cell| cell.variant.definition.is_interpreted());
        let host = Host::current().filter(|_| is_hosted)?;
        if !host.can_fork {
            warn("note: this process cannot fork, so algorithms in Python use one core");
            return None;
        }
        let folder = Folder::new(to.out.join(&plan.experiment.name));
        let held: Vec<Shard> = folder.shards().unwrap_or_default().iter().map(|(shard, _)| *shard).collect();
        let cores = plan.trials().min(rayon::current_num_threads() as u64) as u32;
        // Our own interrupted shards go on as they were cut. The user's are left alone, and any other
        // work that is kept can only be taken over here.
        let count = held.first().map_or(cores, |shard| shard.count);
        let has_other_work = folder.journal().exists() || (resume && folder.is_finished());
        let is_spread =
            if held.is_empty() { count > 1 && !has_other_work } else { folder.file(MARK).exists() };
        let shards = (1..=count).map(|index| Shard { index, count }).collect();
        is_spread.then_some(Self { host, folder, shards, resume })
    }

    /// Has the shards of the experiment in `file` run, merges them, and removes them.
    pub fn run(
        &self,
        file: &Path,
        plan: &Plan,
        to: &Destination,
        session: &Session,
        options: &RunOptions,
    ) -> Result<Results> {
        campaign::check_replaceable(&self.folder, plan, session.lab.catalogue()?, to.force)?;
        let mark = self.folder.file(MARK);
        fs::create_dir_all(self.folder.path()).and_then(|()| fs::write(&mark, "")).at_path(&mark)?;
        let commands = self.shards.iter().map(|&shard| self.command(file, to, shard)).collect();
        let (done, outcome) = mpsc::channel();
        self.host.tell(Event::Commands { commands, done });
        let error = outcome.recv().map_err(|_| Error::Cancelled)?;
        if session.stop.is_raised() {
            return Err(Error::Cancelled);
        }
        if let Some(error) = error {
            return Err(Error::Refused(error));
        }
        let results = session.lab.merge(self.folder.path(), options)?;
        for shard in &self.shards {
            let merged = self.folder.file(&shard.folder_name());
            fs::remove_dir_all(&merged).at_path(&merged)?;
        }
        fs::remove_file(&mark).at_path(&mark)?;
        Ok(results)
    }

    fn command(&self, file: &Path, to: &Destination, shard: Shard) -> Vec<String> {
        let mut words = vec!["run".to_owned(), "--threads=1".to_owned()];
        words.push(format!("--shard={}/{}", shard.index, shard.count));
        words.push(format!("--out={}", to.out.display()));
        words.extend(to.seed.map(|seed| format!("--seed={seed}")));
        words.extend(to.memory.map(|size| format!("--memory={}", size.as_u64() / u64::from(shard.count))));
        words.extend(to.force.then(|| "--force".to_owned()));
        words.extend(self.resume.then(|| "--resume".to_owned()));
        words.extend(["--".to_owned(), file.display().to_string()]);
        words
    }
}
