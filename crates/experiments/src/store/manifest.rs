//! `manifest.toml`, which says what a result folder holds and how it was made.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::base::error::{At, Result, refuse};
use crate::base::format::Format;
use crate::base::{limits, text};
use crate::plan::Plan;

/// The name of the manifest's file.
pub const MANIFEST: &str = "manifest.toml";
/// The copy of the experiment file, for people to read. The manifest is what commands go by.
pub const SOURCE: &str = "experiment.toml";

/// The contents of `manifest.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub tool_version: String,
    pub name: String,
    pub rows: u64,
    /// A hash of the rows' values, whatever their layout as text.
    pub digest: String,
    /// The files that the tool wrote. It never touches any other.
    pub files: Vec<String>,
    /// The revision of each algorithm when the rows were simulated.
    pub revisions: BTreeMap<String, u32>,
    /// A hash of the code that each of the user's algorithms had then, if that is known.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    pub analysis: Option<Verdicts>,
    pub shard: Option<ShardRecord>,
    /// The experiment, with every default written out.
    pub experiment: toml::Table,
}

/// What the analysis found, for the index of a folder of results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdicts {
    pub version: u32,
    pub verdict: String,
    pub tally: String,
}

/// Which shard a folder holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardRecord {
    pub index: u32,
    pub count: u32,
    /// For each cell: the first repetition, and the one after the last.
    pub repetitions: Vec<[u64; 2]>,
}

/// The one field that the manifests of all formats have.
#[derive(Deserialize)]
struct Version {
    format_version: u64,
}

/// The present revision of each of the plan's algorithms.
pub(super) fn revisions(plan: &Plan) -> BTreeMap<String, u32> {
    plan.cells
        .iter()
        .map(|cell| (cell.variant.definition.name.clone(), cell.variant.definition.revision))
        .collect()
}

impl Manifest {
    /// The manifest of a plan's rows. It lists no files yet.
    pub fn new(plan: &Plan, rows: u64, digest: String) -> Self {
        Self {
            format_version: plan.experiment.format.number(),
            tool_version: env!("CARGO_PKG_VERSION").into(),
            name: plan.experiment.name.clone(),
            rows,
            digest,
            files: Vec::new(),
            revisions: revisions(plan),
            code: BTreeMap::new(),
            analysis: None,
            shard: None,
            experiment: plan.experiment.resolved(),
        }
    }

    /// Reads the manifest at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &text::read(path, limits::MANIFEST_BYTES)?)
    }

    /// Refuses a manifest of a later format than this release knows. It does not report other flaws.
    pub fn check_version(path: &Path, text: &str) -> Result<()> {
        match toml::from_str(text) {
            Ok(Version { format_version }) if format_version > Format::CURRENT.number().into() => refuse!(
                "{}: this result has format version {format_version}, but Ringleader {} reads up to version {}; use a newer release",
                path.display(),
                env!("CARGO_PKG_VERSION"),
                Format::CURRENT.number(),
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Self> {
        Self::check_version(path, text)?;
        let manifest: Self = toml::from_str(text).at_path(path)?;
        // A later run deletes these files, so none may lie outside the folder.
        for file in &manifest.files {
            let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
            if !is_inside {
                refuse!("{}: `{file}` lies outside the result folder", path.display());
            }
        }
        Ok(manifest)
    }

    /// The text of one of the experiment's top-level keys, or else the empty string.
    pub fn text_of(&self, key: &str) -> &str {
        self.experiment.get(key).and_then(toml::Value::as_str).unwrap_or_default()
    }
}
