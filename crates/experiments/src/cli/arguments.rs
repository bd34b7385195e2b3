//! The commands, and the example in each one's help.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{enumerate, explore, graph, results, run, search, setup, sim, slurm};
use crate::base::limits;

/// Study leader election by discrete-event simulation
#[derive(Parser)]
#[command(name = "ringleader", version, max_term_width = 100)]
#[command(after_help = "Example:\n  ringleader init && ringleader run experiment.toml\n\n\
    Exit status: 0 all holds; 1 a check failed or rows differ; 2 bad input or an I/O error.")]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900, value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::THREADS)))]
    pub threads: Option<u32>,
    /// Register the algorithms of a Python file; needs the Python package
    #[arg(long, value_name = "FILE")]
    pub load: Vec<PathBuf>,
}

impl CommandLine {
    pub fn pool(&self) -> rayon::ThreadPoolBuilder {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize)
    }
}

macro_rules! example {
    ($command:literal) => {
        concat!("Example:\n  ringleader ", $command)
    };
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented starter experiment
    #[command(after_help = example!("init first.toml"))]
    Init(setup::Init),
    /// Run experiment files: simulate, judge and draw
    #[command(after_help = example!("run first.toml --out results"))]
    Run(run::Run),
    /// Redo the analysis and the charts from stored rows
    #[command(after_help = example!("plot results/first --table latex"))]
    Plot(results::Plot),
    /// Simulate stored rows again, and compare them
    #[command(after_help = example!("verify results --sample 100"))]
    Verify(results::Verify),
    /// Run one trial
    #[command(after_help = example!("sim chang-roberts -n 8 --uids descending --diagram worst.png"))]
    Sim(sim::Sim),
    /// Run one stored row again, and confirm its fingerprint
    #[command(after_help = example!("replay results/first --row 1 --events"))]
    Replay(sim::Replay),
    /// Simulate every arrangement of uids and initiators
    #[command(after_help = example!("enumerate --algorithm chang-roberts --n 7 --k 3"))]
    Enumerate(enumerate::Enumerate),
    /// Prove an election right on every schedule, or show how it goes wrong
    #[command(after_help = example!("explore --algorithm echo-extinction --topology complete --n 3 --order any"))]
    Explore(explore::Explore),
    /// Look for the costliest or the cheapest case, or for one that fails
    #[command(after_help = example!("search franklin -n 8 --steps 10000"))]
    Search(search::Search),
    /// Describe a graph file
    #[command(after_help = example!("graph network.gml --json"))]
    Graph(graph::Describe),
    /// List the algorithms and the values of each key, or tell one algorithm's story
    #[command(after_help = example!("list bully"))]
    List {
        /// An algorithm, or a key such as `delay`
        name: Option<String>,
    },
    /// Submit an experiment to Slurm, as a job array and a merge
    #[command(after_help = example!("slurm first.toml --shards 16 --print -- --time=2:00:00"))]
    Slurm(slurm::Slurm),
    /// Join the shards of a result, then analyse and draw it
    #[command(after_help = example!("merge results/first"))]
    Merge(results::Merge),
    /// Print the JSON Schema of experiment files
    #[command(after_help = example!("schema > experiment.schema.json"))]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = example!("completions bash > ringleader.bash"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}
