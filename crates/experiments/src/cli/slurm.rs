//! `slurm`: a job array of shards, and a merge that waits for it.

use std::path::{self, Path, PathBuf};

use clap::Args;

use super::console::{Session, Status, say, warn};
use super::host::Host;
use super::run::Destination;
use super::sbatch::{self, ARRAY_VARIABLE, Job, WAIT_VARIABLE};
use crate::base::error::{At, Result, refuse};
use crate::base::limits;
use crate::base::text::{file_word, shell_word};

/// Ends a script within the one that `--print` shows.
const END: &str = "END_OF_RINGLEADER_JOB";
/// The largest index of an array task, unless the cluster has raised its `MaxArraySize`.
const USUAL_LARGEST_INDEX: u32 = 1000;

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
    /// Options for sbatch, after `--`; both jobs get them, except --array and --wait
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
        let name = self.destination.load(&self.file, session)?.name().to_owned();
        let folder = absolute(&self.destination.out.join(&name))?;
        let (array, merge) = self.jobs(&file_word(&name), &folder, threads)?;
        let shards = self.shards;
        if shards > USUAL_LARGEST_INDEX {
            warn(format_args!(
                "note: {shards} shards need a MaxArraySize above {shards}, and Slurm's default allows {USUAL_LARGEST_INDEX}; `scontrol show config` gives your cluster's"
            ));
        }
        if self.print {
            say(as_shell_script(&array, &merge))?;
            return Ok(Status::Holds);
        }
        if array.is_only_tested() { test(&array, &merge) } else { submit(&array, merge, shards, &folder) }
    }

    /// The array of shards, and the merge into `folder`.
    fn jobs(&self, job_name: &str, folder: &str, threads: Option<u32>) -> Result<(Job, Job)> {
        let (to, shards) = (&self.destination, self.shards);
        let program = match Host::current() {
            Some(host) => host.launcher,
            None => absolute(&std::env::current_exe().at("this program")?)?,
        };
        let mut common_flags = match threads {
            Some(threads) => format!("--threads {threads}"),
            None => "--threads \"${SLURM_CPUS_ON_NODE:-1}\"".to_owned(),
        };
        if to.no_plots {
            common_flags += " --no-plots";
        }
        if to.force {
            common_flags += " --force";
        }
        let script = |settings: &str, command: &str| {
            format!("#!/bin/sh\n#SBATCH --ntasks=1 {settings}\nexec {program} {command} {common_flags}\n")
        };

        // With --resume, a task that is queued again goes on from where it was killed.
        let (file, out) = (absolute(&self.file)?, absolute(&to.out)?);
        let mut run = format!("run {file} --out {out} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" --resume");
        if let Some(seed) = to.seed {
            run += &format!(" --seed {seed}");
        }
        if let Some(memory) = to.memory {
            run += &format!(" --memory {}", memory.as_u64());
        }
        let options = sbatch::without_quiet(&self.options);
        let merge = Job {
            script: script(&format!("--job-name={job_name}-merge"), &format!("merge {folder}")),
            options: sbatch::without_array(&options),
            is_array: false,
        };
        // Only the merge is waited for, so that it is in the queue even if the wait is cut short.
        let options = sbatch::without_wait(&options);
        let array_settings = format!("--job-name={job_name} --array=1-{shards}");
        Ok((Job { script: script(&array_settings, &run), options, is_array: true }, merge))
    }
}

/// Has sbatch check both jobs, as `--test-only` asks.
fn test(array: &Job, merge: &Job) -> Result<Status> {
    sbatch::submit(array).at("the test of the shards failed")?;
    sbatch::submit(merge).at("the test of the merge failed")?;
    say("sbatch would take the shards and their merge. Nothing was submitted, because of --test-only")?;
    Ok(Status::Holds)
}

/// Submits both jobs. If sbatch waits for the merge, the status is the merge's.
fn submit(array: &Job, mut merge: Job, shards: u32, folder: &str) -> Result<Status> {
    let Some(array_id) = sbatch::submit(array)?.id else {
        refuse!(
            "sbatch ended well but printed no job id, so no merge was submitted; if `squeue` shows the shards, use `merge {folder}` once they have run"
        );
    };
    // After any ending, so that the merge names a missing shard and does not wait for ever.
    merge.options.push(format!("--dependency=afterany:{array_id}"));
    let merge = sbatch::submit(&merge).at(format!("job {array_id} was submitted, but its merge was not"))?;
    let merge_job = merge.id.map_or("a job".to_owned(), |id| format!("job {id}"));
    say(format_args!(
        "Submitted job {array_id}, an array of {shards} shards, and {merge_job}, which merges them into {folder}"
    ))?;
    let Some(ending) = merge.ending else { return Ok(Status::Holds) };
    match ending.code() {
        Some(0) => {
            say(format_args!("The merge, {merge_job}, has ended, and no check failed"))?;
            Ok(Status::Holds)
        }
        // sbatch exits with 1 for a job that a signal ended, too.
        Some(1) => {
            say(format_args!(
                "The merge, {merge_job}, ended with status 1: a check failed, rows differ, or the job was killed. Its log says which"
            ))?;
            Ok(Status::Fails)
        }
        Some(code) => refuse!("the merge, {merge_job}, ended with status {code}; its log has the cause"),
        None => {
            refuse!("sbatch was stopped ({ending}) while it waited; the merge, {merge_job}, may still run")
        }
    }
}

/// A script that submits both jobs as [`Slurm::execute`] would.
fn as_shell_script(array: &Job, merge: &Job) -> String {
    let words =
        |job: &Job| -> String { job.options.iter().map(|word| format!(" {}", shell_word(word))).collect() };
    // A test gives no job id, so there is nothing for the merge to wait for.
    let (submit_array, dependency) = if array.is_only_tested() {
        ("submit_array", "")
    } else {
        (
            "printed=$(submit_array)
array=$(printf '%s\\n' \"$printed\" | grep -E '^[0-9]+(;|$)' | tail -n 1)
: \"${array:?sbatch printed no job id, so no merge was submitted}\"",
            " --dependency=\"afterany:${array%%;*}\"",
        )
    };
    format!(
        "#!/bin/sh
set -e

submit_array() (
unset {WAIT_VARIABLE}
sbatch --parsable{array_options} <<'{END}'
{array_script}{END}
)
{submit_array}

unset {ARRAY_VARIABLE}
sbatch --parsable{merge_options}{dependency} <<'{END}'
{merge_script}{END}",
        array_options = words(array),
        array_script = array.script,
        merge_options = words(merge),
        merge_script = merge.script,
    )
}
