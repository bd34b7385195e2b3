//! `slurm`, against stand-ins for `sbatch`.

use crate::Desk;
use crate::campaigns::{STUDY, desk};

#[test]
fn the_printed_slurm_jobs_do_the_run_whatever_the_paths_hold() {
    let desk = desk();
    desk.write("it's \"$x\" here/e.toml", STUDY);
    let sbatch = "#!/bin/sh\necho \"$@\" >> options; cat > job\nif grep -q array job; then for i in 1 2; do SLURM_ARRAY_TASK_ID=$i sh job; done; else sh job; fi >&2\necho '41;cluster'\n";
    desk.write("sbatch.sh", sbatch);
    desk.script(0, "mkdir bin; cp sbatch.sh bin/sbatch; chmod +x bin/sbatch");
    let submit = "ringleader slurm it*/e.toml --shards 2 --out \"o 'u' t\" --no-plots";
    for command in [
        format!("{submit} -- --time=5 --array=1-2%1"),
        format!("{submit} --print -- --time=5 --array=1-2%1 | sh"),
    ] {
        desk.script(
            0,
            &format!("PATH=$PWD/bin:$PATH; rm -rf o*; {command}; cmp whole/e/runs.csv o\\ */e/runs.csv"),
        );
        assert_eq!(
            desk.read("options"),
            "--parsable --time=5 --array=1-2%1\n--parsable --time=5 --dependency=afterany:41\n"
        );
    }
}

/// A desk whose `sbatch` logs its array variable, options and script, and then runs `answer`.
fn desk_with_sbatch(answer: &str) -> Desk {
    let desk = Desk::with(STUDY);
    let log = "echo \"[$SBATCH_ARRAY_INX] $*\" >> options; cat >> scripts";
    desk.write("sbatch.sh", format!("#!/bin/sh\n{log}\n{answer}\n"));
    desk.script(0, "mkdir bin; cp sbatch.sh bin/sbatch; chmod +x bin/sbatch; export PATH=$PWD/bin:$PATH");
    desk
}

const SLURM: &str = "export PATH=$PWD/bin:$PATH; ringleader slurm e.toml";

#[test]
fn one_merge_follows_the_array_however_the_options_are_spelt() {
    let cases = [
        ("--quiet --arr=2-3", "--arr=2-3"),
        ("--ar 2 --qui", "--ar 2"),
        ("-Qa 2", "-a 2"),
        ("-a2-3 -Q", "-a2-3"),
    ];
    for (typed, for_the_array) in cases {
        for ending in [format!("-- {typed} --account=x"), format!("--print -- {typed} --account=x | sh")] {
            let desk = desk_with_sbatch("echo 'Welcome to the cluster; 3 nodes are down'; echo 41; echo Bye");
            desk.script(0, &format!("export SBATCH_ARRAY_INX=1-3; {SLURM} --shards 3 {ending}"));
            let array = format!("[1-3] --parsable {for_the_array} --account=x");
            assert_eq!(
                desk.read("options"),
                format!("{array}\n[] --parsable --account=x --dependency=afterany:41\n")
            );
        }
    }
}

#[test]
fn a_job_without_an_id_is_not_called_refused() {
    let printed = desk_with_sbatch("true").script(2, &format!("{SLURM} --shards 2"));
    assert!(printed.contains("printed no job id, so no merge was submitted"), "{printed}");
}

#[test]
fn more_shards_than_slurm_allows_by_default_name_its_setting() {
    let printed = desk_with_sbatch("exit 1").script(2, &format!("{SLURM} --shards 1001"));
    assert!(printed.contains("MaxArraySize") && printed.contains("did not take"), "{printed}");
}

#[test]
fn the_shards_get_the_budget_of_memory() {
    let desk = desk_with_sbatch("echo 41");
    desk.script(0, &format!("{SLURM} --shards 2 --memory 4GB"));
    assert_eq!(desk.read("scripts").matches("--memory 4000000000").count(), 1);
}

#[test]
fn a_merge_that_is_waited_for_gives_its_own_status() {
    for (status, said) in [(0, "no check failed"), (1, "ended with status 1"), (2, "ended with status 2")] {
        let answer = format!("case \"$*\" in *dependency*) echo 42; exit {status};; *) echo 41;; esac");
        for (setting, option) in [("", "--wait"), ("", "-W"), ("export SBATCH_WAIT=1;", "")] {
            let desk = desk_with_sbatch(&answer);
            let printed = desk.script(status, &format!("{setting} {SLURM} --shards 2 -- {option}"));
            assert!(printed.contains("Submitted job 41") && printed.contains(said), "{printed}");
            assert!(desk.read("options").starts_with("[] --parsable\n"));
        }
    }
}

#[test]
fn a_test_checks_both_jobs_and_submits_nothing() {
    for ending in ["-- --test-only", "--print -- --test-only | sh"] {
        let desk = desk_with_sbatch("echo 'sbatch: Job 41 to start at noon' >&2");
        let printed = desk.script(0, &format!("{SLURM} --shards 2 {ending}"));
        assert_eq!(printed.contains("Nothing was submitted"), !ending.contains("--print"), "{printed}");
        assert_eq!(desk.read("options"), "[] --parsable --test-only\n".repeat(2));
    }
}
