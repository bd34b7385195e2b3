//! What release 1.0.0 left on users' disks opens, verifies, merges and resumes.

use crate::{Desk, repository};

/// With a copy of the fixtures in it.
fn desk() -> Desk {
    let (desk, fixtures) = (Desk::new(), repository("crates/experiments/tests/fixtures/version-1"));
    desk.script(0, &format!("cp -r '{}'/* .", fixtures.display()));
    desk
}

/// Asserts that `folder` has the rows that this release simulates for `study.toml`.
#[track_caller]
fn assert_has_todays_rows(desk: &Desk, folder: &str) {
    desk.ok("run study.toml --no-plots --out today");
    for table in ["runs", "failovers", "distributions"] {
        desk.script(0, &format!("cmp today/study/{table}.csv {folder}/{table}.csv"));
    }
    assert!(desk.read(&format!("{folder}/manifest.toml")).starts_with("format_version = 3"));
}

#[test]
fn a_result_verifies_plots_and_is_simulated_again_to_the_same_bytes() {
    let desk = desk();
    desk.ok("verify result");
    // One cell runs out of its `event_limit` with no assumption broken, which is a failure.
    desk.says(1, "plot result", &["1 fails", "event_limit = 50] 1 of 1 election failed"]);
    desk.says(0, "verify result", &["the summary and the checks follow"]);
    desk.script(1, "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2 ringleader run version-1.toml --no-plots");
    for table in ["runs", "failovers", "distributions"] {
        desk.script(0, &format!("cmp result/{table}.csv results/version-1/{table}.csv"));
    }
}

#[test]
fn verify_and_replay_name_a_corrected_outcome_and_still_succeed() {
    let desk = desk();
    let named = "row 29 needs a correction: its outcome is `several-leaders`, not `elected`";
    desk.says(0, "verify whole/study", &[named, "row 30 needs", "replaces the 2 rows"]);
    desk.says(0, "replay whole/study --row 29", &[named]);
    desk.says(0, "replay whole/study --row 31", &["event-limit", "pending events", "confirmed"]);
}

#[test]
fn a_wrong_outcome_in_a_new_result_is_no_correction() {
    let desk = desk();
    desk.script(0, "sed -i.old 's/^format_version = 1/format_version = 2/' whole/study/manifest.toml");
    desk.says(1, "verify whole/study", &["row 29 differs: outcome"]);
}

#[test]
fn a_folder_keeps_its_grammar() {
    let desk = desk();
    desk.script(0, "ringleader plot whole/grammar; ringleader verify whole/grammar");
    assert!(desk.read("whole/grammar/manifest.toml").starts_with("format_version = 1"));
    desk.says(2, "run grammar.toml", &["ambiguous"]);
}

#[test]
fn resuming_a_result_reuses_its_rows_and_replaces_the_wrong_ones() {
    let desk = desk();
    let said = ["Simulated 0 trials, and reused 86", "Corrected 3 rows"];
    desk.says(0, "run study.toml --out whole --resume --no-plots", &said);
    assert_has_todays_rows(&desk, "whole/study");
}

#[test]
fn an_unfinished_journal_resumes() {
    let desk = desk();
    desk.says(0, "run study.toml --out unfinished --resume --no-plots", &["reused 66", "Corrected 3 rows"]);
    assert_has_todays_rows(&desk, "unfinished/study");
}

#[test]
fn shards_merge_under_their_own_budget() {
    let desk = desk();
    desk.says(1, "merge shards/study --no-plots", &["event-limit", "`pending_limit` raises"]);
    desk.ok("verify shards/study");
    let corrected =
        desk.read("whole/study/runs.csv").replace(",elected,5,", ",,").replace(",several-leaders,5,", ",,");
    let merged = desk.read("shards/study/runs.csv");
    assert_eq!(merged.matches(",several-leaders,").count(), 2);
    assert_eq!(merged.replace(",elected,5,", ",,").replace(",several-leaders,5,", ",,"), corrected);
}

#[test]
fn an_old_shard_merges_with_a_new_one() {
    for new in [1, 2] {
        let desk = desk();
        desk.script(0, &format!("rm -r shards/study/shard-{new}-of-2"));
        desk.ok(&format!("run study.toml --out shards --shard {new}/2"));
        desk.ok("merge shards/study --no-plots");
        assert_has_todays_rows(&desk, "shards/study");
    }
}
