//! Builds and times SPIN's verifier for the Promela models in `peers/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cases::{Case, Order, Topology};
use super::timed::{self, Search};
use crate::workload::Result;

/// The two models of the network.
#[derive(Clone, Copy)]
pub enum Network {
    /// `peers/channels.pml`, with partial-order reduction.
    Channels,
    /// `peers/bag.pml`, without it, for links that keep no order.
    Bag,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub network: Network,
    /// The messages that a channel, or the bag, can hold. The least that suffices is the fastest.
    pub capacity: usize,
    /// The hash table has 2 to this power slots.
    pub table_bits: u32,
    /// A bound on the steps of a schedule.
    pub depth: u32,
}

pub fn is_installed() -> bool {
    let runs = |program, flag| Command::new(program).arg(flag).output().is_ok();
    runs("spin", "-V") && runs("gcc", "--version")
}

/// The program that SPIN writes for one case.
pub struct Verifier {
    binary: PathBuf,
    settings: Settings,
}

impl Verifier {
    pub fn build(case: &Case, scratch: &Path) -> Result<Self> {
        fs::write(scratch.join("model.pml"), model(case))?;
        succeed(Command::new("spin").args(["-a", "model.pml"]).current_dir(scratch))?;
        let reduction = match case.spin.network {
            Network::Channels => "-DXUSAFE",
            Network::Bag => "-DNOREDUCE",
        };
        succeed(
            Command::new("gcc")
                .args(["-O2", "-DSAFETY", "-DNOFAIR", "-DNOBOUNDCHECK", "-DVECTORSZ=4096"])
                // Hash compaction is faster than storing states, though it may miss a few.
                .args(["-DHC4", reduction])
                .args(["-o", "pan", "pan.c"])
                .current_dir(scratch),
        )?;
        Ok(Self { binary: scratch.join("pan"), settings: case.spin })
    }

    pub fn run(&self) -> Result<Option<Search>> {
        let Settings { table_bits, depth, .. } = self.settings;
        let mut command = Command::new(&self.binary);
        // `-b` makes the bound on depth an error, and a failure's trail goes beside the binary.
        command.args(["-n", "-b", &format!("-w{table_bits}"), &format!("-m{depth}")]);
        timed::search(command.current_dir(self.binary.with_file_name("")), states)
    }
}

fn model(case: &Case) -> String {
    let network = match case.spin.network {
        Network::Channels => "channels",
        Network::Bag => "bag",
    };
    let deliveries: String = (0..case.spin.capacity).map(|slot| format!(":: deliver({slot}) ")).collect();
    let definitions = [
        format!("ALGORITHM \"{}.pml\"", case.algorithm),
        format!("N {}", case.n),
        format!("DEGREE {}", case.degree()),
        format!("COMPLETE {}", u8::from(case.topology == Topology::Complete)),
        format!("FIFO {}", u8::from(case.order == Order::Fifo)),
        format!("CAPACITY {}", case.spin.capacity),
        format!("DELIVERIES {deliveries}"),
    ];
    let definitions = definitions.map(|definition| format!("#define {definition}\n")).concat();
    format!("{definitions}#include \"{}/peers/{network}.pml\"\n", env!("CARGO_MANIFEST_DIR"))
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    let said = [output.stdout, output.stderr].concat();
    Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&said)).into())
}

fn states(report: &str) -> Option<u64> {
    if !report.contains("errors: 0") || report.contains("Search not completed") {
        return None;
    }
    report.lines().find_map(|line| line.strip_suffix("states, stored"))?.trim().parse().ok()
}
