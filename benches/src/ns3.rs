//! Builds and times the ns-3 model in `peers/ns3.cc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::workload::{Result, Timing, Workload};

/// ns-3's two fastest. Each workload is credited with the better.
const SCHEDULERS: [&str; 2] = ["PriorityQueue", "Calendar"];

pub struct Ns3(PathBuf);

impl Ns3 {
    /// `None` if the compiler or ns-3 is missing.
    pub fn build(scratch: &Path) -> Option<Self> {
        let (source, binary) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("peers/ns3.cc"), scratch.join("ns3"));
        let built = Command::new("g++")
            .args(["-std=c++17", "-O3", "-DNDEBUG", "-o"])
            .args([&binary, &source])
            .arg("-lns3-core")
            .output();
        built.ok()?.status.success().then_some(Self(binary))
    }

    pub fn run(&self, workload: &Workload, uids: &[u32], ours: &Timing) -> Result<Timing> {
        let file = self.0.with_extension("uids");
        fs::write(&file, Vec::from_iter(uids.iter().flat_map(|uid| uid.to_le_bytes())))?;
        let with = |scheduler: &str| -> Result<Timing> {
            let arguments =
                [workload.algorithm, workload.n, &workload.longest_delay().to_string(), scheduler];
            let output =
                String::from_utf8(Command::new(&self.0).args(arguments).arg(&file).output()?.stdout)?;
            let [seconds, messages, elected, ticks] = output.split_whitespace().collect::<Vec<_>>()[..]
            else {
                return Err("ns-3 failed".into());
            };
            Timing {
                seconds: seconds.parse()?,
                messages: messages.parse()?,
                elected: elected.parse()?,
                ticks: ticks.parse()?,
            }
            .check_against(ours, "ns-3")
        };
        Ok(with(SCHEDULERS[0])?.faster(with(SCHEDULERS[1])?))
    }
}
