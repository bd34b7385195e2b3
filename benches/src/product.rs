//! Builds `ringleader`, and times the whole `ringleader run --no-plots` command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use ringleader_algorithms::internal::{Instance, Setting};
use ringleader_sim_core::Topology;
use ringleader_sim_core::internal::Spelled;
use serde::Deserialize;
use wait4::Wait4;

use crate::workload::{Result, Timing, Workload};

#[derive(Deserialize)]
struct Row {
    seed: String,
    outcome: String,
    messages: u64,
    time: u64,
}

pub struct Product {
    binary: PathBuf,
    scratch: PathBuf,
}

impl Product {
    /// Builds the binary as a user would, unless `RINGLEADER_BINARY` names one that is already built.
    pub fn build(scratch: &Path) -> Result<Self> {
        if let Some(binary) = std::env::var_os("RINGLEADER_BINARY") {
            let binary = fs::canonicalize(&binary)
                .map_err(|error| format!("RINGLEADER_BINARY names {binary:?}: {error}"))?;
            return Ok(Self { binary, scratch: scratch.to_owned() });
        }
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        if !Command::new(env!("CARGO"))
            .args(["build", "--release", "--target-dir", "target"])
            .current_dir(&root)
            .status()?
            .success()
        {
            return Err("the build failed".into());
        }
        Ok(Self { binary: root.join("target/release/ringleader"), scratch: scratch.to_owned() })
    }

    pub fn command(&self) -> Command {
        Command::new(&self.binary)
    }

    fn rows(&self) -> Result<impl Iterator<Item = csv::Result<Row>>> {
        Ok(csv::Reader::from_path(self.scratch.join("out/workload/runs.csv"))?.into_deserialize())
    }

    /// Also returns the peak memory in bytes.
    pub fn run(&self, workload: &Workload, threads: u32) -> Result<(Timing, u64)> {
        self.run_as(self.command(), workload, threads)
    }

    /// The instructions of the whole command on one thread, as Valgrind counts them.
    pub fn instructions_per_message(&self, workload: &Workload) -> Result<f64> {
        let mut valgrind = Command::new("valgrind");
        valgrind
            .args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"])
            .arg(&self.binary);
        let (timing, _) = self.run_as(valgrind, workload, 1)?;
        let counts = fs::read_to_string(self.scratch.join("counts"))?;
        let total = counts.lines().find_map(|line| line.strip_prefix("summary:"));
        let instructions: f64 = total.ok_or("Valgrind gave no total")?.trim().parse()?;
        Ok(instructions / timing.messages as f64)
    }

    /// `command` starts the binary, and gets its arguments here.
    fn run_as(&self, mut command: Command, workload: &Workload, threads: u32) -> Result<(Timing, u64)> {
        fs::write(self.scratch.join("workload.toml"), workload.experiment())?;
        if self.scratch.join("out").exists() {
            fs::remove_dir_all(self.scratch.join("out"))?;
        }
        command.args([
            "run",
            "workload.toml",
            "--out",
            "out",
            "--no-plots",
            "--threads",
            &threads.to_string(),
        ]);
        let began = Instant::now();
        let usage = command
            .current_dir(&self.scratch)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?
            .wait4()?;
        let mut timing = Timing { seconds: began.elapsed().as_secs_f64(), ..Timing::default() };
        if !usage.status.success() {
            return Err(format!("ringleader failed on\n{}", workload.experiment()).into());
        }
        for row in self.rows()? {
            let row = row?;
            timing.messages += row.messages;
            timing.elected += u64::from(row.outcome == "elected");
            timing.ticks = timing.ticks.saturating_add(row.time);
        }
        Ok((timing, usage.rusage.maxrss))
    }

    /// The uids of every trial of the last run, one trial after another.
    pub fn uids(&self, workload: &Workload) -> Result<Vec<u32>> {
        let setting = Setting {
            uids: Spelled::parse(workload.uids)?,
            ..Setting::new(Topology::Ring, workload.n.parse()?)
        };
        let mut uids = Vec::new();
        for row in self.rows()? {
            let seed = u64::from_str_radix(&row?.seed[1..], 16)?;
            uids.extend(Instance::new(&setting, seed).uids().iter().map(|uid| uid.get()));
        }
        Ok(uids)
    }
}
