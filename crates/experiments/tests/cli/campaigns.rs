use std::fs::File;
use std::process::Stdio;
use std::time::Duration;

use crate::Desk;

pub const STUDY: &str = "repetitions = 150\n[[sweep]]\nalgorithm = 'chang-roberts'\nn = [8, 700, 64]\ndelay = 'uniform(1,99)'\n\
                     [[sweep]]\nalgorithm = 'floodmax'\nn = [5, 20]\ncrash = 'leader(1)'\nrepetitions = 7\n";

/// With the study's result, from an undisturbed run, in `whole/e`.
pub fn desk() -> Desk {
    let desk = Desk::with(STUDY);
    desk.ok("run e.toml --no-plots --out whole");
    desk
}

#[test]
fn after_a_kill_at_any_moment_resuming_gives_the_same_bytes() {
    let desk = desk();
    for round in 0..6 {
        // The result before has fewer rows, and must stand until the new one does.
        desk.write("old/e.toml", STUDY.replace("= 150", "= 10"));
        desk.script(0, "rm -rf results; ringleader run old/e.toml --no-plots");
        for kill in 0..5 {
            let mut child = desk
                .shell("exec ringleader run e.toml --no-plots --resume")
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(Duration::from_millis(2 + 3 * round + 9 * kill));
            child.kill().unwrap();
            child.wait().unwrap();
            desk.ok("verify results --sample 3");
        }
        desk.script(0, "ringleader run e.toml --no-plots --resume; diff -r whole results");
    }
}

#[test]
fn after_a_full_disk_the_work_so_far_is_kept_and_not_taken_for_finished() {
    let desk = desk();
    for blocks in [1, 8, 20, 70] {
        let printed = desk.script(
            2,
            &format!("rm -rf results; trap '' XFSZ; ulimit -f {blocks}; ringleader run e.toml --no-plots"),
        );
        assert!(printed.contains("results/e/"), "{printed}");
        desk.says(2, "verify results", &["unfinished"]);
        desk.says(2, "plot results/e", &["unfinished"]);
        if blocks == 70 {
            desk.says(2, "run e.toml --no-plots", &["--resume", "--force"]);
            desk.says(2, "run e.toml --resume --seed 5", &["would not produce"]);
        }
        let printed = desk.script(0, "ringleader run e.toml --no-plots --resume; diff -r whole results");
        assert!(blocks < 70 || !printed.contains("reused 0"), "{printed}");
    }
}

#[test]
fn a_replacement_that_was_cut_short_is_finished_by_the_next_command() {
    let desk = desk();
    desk.script(0, "ringleader run e.toml --seed 9; cp -r whole/e results/e/.commit; rm results/e/.commit/.lock; mv results/e/.commit/runs.csv results/e");
    desk.script(0, "ringleader verify results; diff -r whole/e results/e");
}

#[test]
fn the_draft_of_an_index_that_a_killed_run_left_is_removed() {
    let desk = desk();
    desk.script(0, "cp -r whole results; touch results/.ringleader-draft-7pkmLq");
    desk.script(0, "ringleader run e.toml --no-plots --resume; diff -r whole results");
}

#[test]
fn growth_simulates_only_the_new_trials_and_keeps_the_users_files() {
    let desk = desk();
    desk.write("e.toml", STUDY.replace("= 150", "= 100").replace("[8, 700,", "[8,"));
    desk.script(0, "ringleader run e.toml --no-plots; echo mine | tee results/e/notes.txt results/e/photo.png results/README.md");
    desk.write("e.toml", STUDY);
    desk.says(0, "run e.toml --resume --no-plots", &["Simulated 250 trials, and reused 214"]);
    desk.script(0, "cmp whole/e/runs.csv results/e/runs.csv; cmp whole/e/summary.csv results/e/summary.csv");

    desk.write("e.toml", STUDY.replace("= 150", "= 149"));
    desk.says(2, "run e.toml", &["3 rows", "--force"]);
    desk.says(2, "run e.toml --resume", &["3 rows", "--force"]);
    desk.ok("run e.toml --force --no-plots");
    assert_eq!(desk.script(0, "cd results; cat e/notes.txt e/photo.png README.md"), "mine\n".repeat(3));
    desk.write("results/e/report.html", "mine");
    desk.says(2, "run e.toml", &["report.html is in the way"]);
}

#[test]
fn changed_rows_are_never_reused() {
    let desk = desk();
    desk.write("whole/e/runs.csv", desk.read("whole/e/runs.csv").replacen(",elected,8,", ",elected,7,", 1));
    desk.says(2, "run e.toml --resume --out whole", &["cannot be reused"]);
}

#[test]
fn a_second_run_into_a_folder_is_refused_unless_it_is_another_shard() {
    let desk = desk();
    let lock = File::open(desk.path("whole/e/.lock")).unwrap();
    lock.lock().unwrap();
    desk.says(2, "run e.toml --out whole", &["another run"]);
    desk.says(2, "run e.toml --out whole --shard 1/2", &["another run"]);
    lock.lock_shared().unwrap();
    desk.says(2, "run e.toml --out whole", &["another run"]);
    desk.ok("run e.toml --out whole --shard 1/2");
}

#[test]
fn shards_share_the_work_evenly_and_merge_to_the_same_bytes() {
    let desk = desk();
    desk.script(0, "for i in 1 2 3 4 5 6 7 8; do ringleader run e.toml --shard $i/8 & done; wait");
    let cost = |shard| {
        desk.table(&format!("results/e/shard-{shard}-of-8/runs.csv"))
            .iter()
            .map(|row| row["messages"].parse::<u64>().unwrap())
            .sum()
    };
    let costs: Vec<u64> = (1..=8).map(cost).collect();
    assert!(*costs.iter().max().unwrap() < costs.iter().min().unwrap() * 5 / 4, "{costs:?}");
    desk.says(2, "verify results", &["merge"]);
    desk.script(0, "ringleader merge results/e --no-plots; diff -r -x 'shard-*' whole results");
}

#[test]
fn merge_names_a_bad_shard_and_writes_nothing() {
    let desk = desk();
    let refused = |part: &str| {
        desk.says(2, "merge results/e", &[part]);
        assert_eq!(desk.script(0, "ls -A results/e | grep -v ^shard-"), ".lock\n");
    };
    desk.script(0, "ringleader run e.toml --shard 1/3; ringleader run e.toml --shard 3/3");
    refused("shard 2/3 is missing");
    desk.script(2, "trap '' XFSZ; ulimit -f 9; ringleader run e.toml --shard 2/3");
    refused("shard 2/3 is unfinished");
    desk.ok("run e.toml --shard 2/3 --seed 5 --force");
    refused("shard 2/3 is foreign");
    desk.script(0, "ringleader run e.toml --shard 2/3 --force; ringleader run e.toml --shard 1/2");
    refused("shard 1/2 is foreign");
    desk.script(0, "rm -r results/e/shard-1-of-2; sed 3d results/e/shard-3-of-3/runs.csv > cut; mv cut results/e/shard-3-of-3/runs.csv");
    refused("shard 3/3 is damaged");
}

#[test]
fn init_on_a_full_disk_leaves_nothing() {
    let desk = Desk::new();
    desk.script(2, "trap '' XFSZ; ulimit -f 0; ringleader init");
    assert_eq!(desk.script(0, "ls -A"), "");
    desk.ok("init");
}
