//! The starting point of the library.

use std::path::Path;

use ringleader_algorithms::Algorithm;
use ringleader_algorithms::internal::{Catalogue, Definition, built_in};

use super::builder::{ExperimentBuilder, Sweep};
use super::experiment::Experiment;
use super::options::RunOptions;
use super::results::Results;
use super::values::Row;
use crate::base::error::{At, Error, Result, refuse};
use crate::campaign::{self, Reanalysis};
use crate::config::{self, KeptGraphs};
use crate::plan::{Networks, Plan, Strictness};
use crate::report;
use crate::store::{Folder, Stored, plan_file};
use crate::trial::Worker;

/// The algorithms that experiments can name: the built-in ones, and any that are registered.
///
/// A lab reads experiments, simulates single trials, and opens results.
#[derive(Clone)]
#[must_use]
pub struct Lab {
    catalogue: Catalogue,
}

impl Default for Lab {
    fn default() -> Self {
        Self::new()
    }
}

impl Lab {
    /// A lab with the built-in algorithms.
    pub fn new() -> Self {
        Self { catalogue: built_in() }
    }

    /// Adds an algorithm. It takes the place of any with the same name.
    pub fn register<P: 'static>(mut self, algorithm: Algorithm<P>) -> Self {
        self.catalogue.add(algorithm.define());
        self
    }

    /// Adds an algorithm whose type is erased, unless its names cannot work.
    #[doc(hidden)]
    pub fn with_definition(mut self, definition: Definition) -> Result<Self> {
        definition.check().map_err(|invalid| Error::Refused(invalid.to_string()))?;
        self.catalogue.add(definition);
        Ok(self)
    }

    /// Whether `name` is that of an algorithm that comes with Ringleader.
    #[doc(hidden)]
    pub fn is_built_in(&self, name: &str) -> bool {
        self.catalogue
            .definitions()
            .iter()
            .any(|definition| definition.is_built_in && definition.name == name)
    }

    /// Checks an experiment that was described in code: an [`ExperimentBuilder`], or one [`Sweep`].
    ///
    /// # Errors
    /// If a value is bad, or a cell may break its algorithm's assumptions.
    pub fn build(&self, experiment: impl Into<ExperimentBuilder>) -> Result<Experiment> {
        let builder = experiment.into();
        self.parse(&builder.name.clone(), &builder.into_toml())
    }

    /// Reads and checks the text of an experiment file. Its result folder will be called `name`, and
    /// graph files are looked for from the current directory.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn parse(&self, name: &str, text: &str) -> Result<Experiment> {
        Ok(Experiment::new(self.plan_text(name, text, Strictness::Refuse)?, self))
    }

    /// Reads and checks an experiment file.
    ///
    /// # Errors
    /// As for [`build`](Self::build), and if the file cannot be read.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Experiment> {
        self.load_with_seed(path.as_ref(), None)
    }

    /// Simulates one trial of a sweep that has one cell. `seed` is the trial's own, as a row gives
    /// it. As with `sim`, the cell may break the algorithm's assumptions.
    ///
    /// ```
    /// use ringleader::{Lab, Outcome, Sweep, Uids};
    ///
    /// let worst_case = Sweep::new("chang-roberts").n([8]).uids(Uids::Descending);
    /// let row = Lab::new().simulate(worst_case, 0)?;
    /// assert_eq!((row.outcome(), row.measure("election_messages")), (Outcome::Elected, Some(36)));
    /// # Ok::<(), ringleader::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is bad, or the sweep has several cells.
    pub fn simulate(&self, sweep: Sweep, seed: u64) -> Result<Row> {
        let plan = self.plan_text("sim", &ExperimentBuilder::from(sweep).into_toml(), Strictness::Warn)?;
        let [cell] = &plan.cells[..] else {
            refuse!(
                "the sweep has {} cells; to simulate one trial, give each key one value",
                plan.cells.len()
            );
        };
        campaign::check_feasible(&plan)?;
        let row = Worker::new(cell).run(seed)?;
        Ok(Row::new(plan.into(), 0, 0, seed, row))
    }

    /// Opens a result folder of this release or an earlier one, and analyses its rows.
    ///
    /// # Errors
    /// If the folder holds no whole result. [`Error::Differs`] if its rows have been changed.
    pub fn open(&self, folder: impl AsRef<Path>) -> Result<Results> {
        let stored = self.open_stored(folder.as_ref())?;
        stored.check_is_whole()?;
        let Reanalysis { findings, flaw } = campaign::reanalyse(&stored, false)?;
        match flaw {
            Some(flaw) => Err(Error::Differs(format!("{}: {flaw}", stored.folder.path().display()))),
            None => Ok(Results::new(stored, findings)),
        }
    }

    /// Joins the shards in a result folder. Of the options, `charts`, `force` and `threads` apply.
    ///
    /// # Errors
    /// If a shard is missing, unfinished, damaged or foreign. Nothing is written then.
    pub fn merge(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<Results> {
        let folder = Folder::new(folder.as_ref());
        let (catalogue, run) = (self.catalogue()?, &options.run);
        let (stored, findings) =
            options.on_threads(|| campaign::merge(&folder, catalogue, &run.extras, run.force))?;
        report::refresh_index_above(&folder)?;
        Ok(Results::new(stored, findings))
    }

    /// The algorithms, unless one was registered with a name or a formula that cannot work.
    pub(crate) fn catalogue(&self) -> Result<&Catalogue> {
        for definition in self.catalogue.definitions() {
            definition.check().at("register")?;
        }
        Ok(&self.catalogue)
    }

    /// [`load`](Self::load), with `seed` in place of the file's if one is given.
    pub(crate) fn load_with_seed(&self, path: &Path, seed: Option<u64>) -> Result<Experiment> {
        Ok(Experiment::new(plan_file(path, seed, self.catalogue()?)?, self))
    }

    /// The one finished result or shard that `path` names.
    pub(crate) fn open_stored(&self, path: &Path) -> Result<Stored> {
        let [folder] = &Folder::finished_under(path)?[..] else {
            refuse!("{}: this holds several results; name one", path.display());
        };
        Stored::open(folder, self.catalogue()?)
    }

    fn plan_text(&self, name: &str, text: &str, strictness: Strictness) -> Result<Plan> {
        let file_name = format!("{name}.toml");
        let no_graphs = KeptGraphs::default();
        let experiment = config::Experiment::parse(
            name,
            Path::new(&file_name),
            text.to_owned(),
            &no_graphs,
            self.catalogue()?,
        )?;
        Plan::new(experiment, Networks::default(), strictness)
    }
}
