//! `slurm`: a job array of shards, and a merge that waits for it.

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use itertools::Itertools;

use super::console::{Session, Status, say};
use super::run::Destination;
use crate::base::error::{At, Result, refuse};
use crate::base::limits;
use crate::base::text::{file_word, shell_word};

/// Ends a script within the one that `--print` shows.
const END: &str = "END_OF_RINGLEADER_JOB";

#[derive(Args)]
pub struct Slurm {
    /// The experiment file
    file: PathBuf,
    /// The number of tasks in the array
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SHARDS)))]
    shards: u32,
    #[command(flatten)]
    destination: Destination,
    /// Print a shell script that holds both jobs, and submit nothing
    #[arg(long, alias = "dry-run")]
    print: bool,
    /// Options for sbatch, after `--`; both jobs get them, except --array
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    options: Vec<String>,
}

fn absolute(path: &Path) -> Result<String> {
    match path::absolute(path).at_path(path)?.to_str() {
        Some(text) if !text.contains(['\n', '\r']) => Ok(shell_word(text)),
        _ => refuse!("{}: a job script cannot name this path", path.display()),
    }
}

impl Slurm {
    pub fn execute(&self, session: &Session, threads: Option<u32>) -> Result<Status> {
        let to = &self.destination;
        let name = to.plan(&self.file, session)?.experiment.name;
        let (program, folder) =
            (absolute(&std::env::current_exe().at("this program")?)?, absolute(&to.out.join(&name))?);
        let switches: String = [(to.no_plots, " --no-plots"), (to.force, " --force")]
            .iter()
            .filter(|switch| switch.0)
            .map(|switch| switch.1)
            .collect();
        let threads = threads.map_or("\"${SLURM_CPUS_ON_NODE:-1}\"".into(), |threads| threads.to_string());
        let (job, count, seed) = (
            file_word(&name),
            self.shards,
            to.seed.map(|seed| format!(" --seed {seed}")).unwrap_or_default(),
        );

        // With --resume, a task that is queued again goes on from where it was killed.
        let run = format!(
            "run {} --out {} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --resume{seed}",
            absolute(&self.file)?,
            absolute(&to.out)?
        );
        let script = |settings: String, command: String| {
            format!(
                "#!/bin/sh\n#SBATCH --ntasks=1 {settings}\nexec {program} {command} --threads {threads}{switches}\n"
            )
        };
        let (array, merge) = (
            script(format!("--job-name={job} --array=1-{count}"), run),
            script(format!("--job-name={job}-merge"), format!("merge {folder}")),
        );
        let merge_options = self.merge_options();

        // After any ending, so that the merge names a missing shard and does not wait for ever.
        if self.print {
            let words =
                |options: &[String]| options.iter().map(|option| format!(" {}", shell_word(option))).join("");
            say(format_args!(
                "#!/bin/sh\nset -e\n\nsubmit_array() {{\nsbatch --parsable{} <<'{END}'\n{array}{END}\n}}\narray=$(submit_array)\n\n\
                 sbatch --parsable{} --dependency=\"afterany:${{array%%;*}}\" <<'{END}'\n{merge}{END}",
                words(&self.options),
                words(&merge_options),
            ))?;
            return Ok(Status::Holds);
        }
        let array = submit(&array, &self.options)?;
        let merge = submit(&merge, &[merge_options, vec![format!("--dependency=afterany:{array}")]].concat());
        let merge = merge.at(format!("job {array} was submitted, but its merge was not"))?;
        say(format_args!("Submitted job {array}, an array of {count} shards, and job {merge}, which merges them into {folder}")).map(|()| Status::Holds)
    }

    fn merge_options(&self) -> Vec<String> {
        let mut is_value = false;
        let keep = |option: &&String| {
            let was_value = std::mem::replace(&mut is_value, *option == "-a" || *option == "--array");
            !(was_value || option.starts_with("-a") || option.starts_with("--array"))
        };
        self.options.iter().filter(keep).cloned().collect()
    }
}

/// Returns the job's id.
fn submit(script: &str, options: &[String]) -> Result<String> {
    let spawned = Command::new("sbatch")
        .arg("--parsable")
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let mut sbatch = spawned.at("sbatch cannot be run (--print shows the jobs without it)")?;
    let sent = sbatch.stdin.take().map_or(Ok(()), |mut input| input.write_all(script.as_bytes()));
    let output = sbatch.wait_with_output().at("sbatch")?;
    let id = String::from_utf8_lossy(&output.stdout).trim().split(';').next().unwrap_or_default().to_owned();
    if !output.status.success() || id.parse::<u64>().is_err() {
        refuse!("sbatch did not take the job ({})", output.status);
    }
    sent.at("sbatch").map(|()| id)
}
