//! What release 1.1.0 left on users' disks opens, verifies, merges and resumes.

use crate::{Desk, repository};

/// Runs `command` in a copy of the fixtures, and expects the stored rows in `folder`.
#[track_caller]
fn assert_gives_the_stored_rows(command: &str, said: &str, folder: &str) {
    let (desk, fixtures) = (Desk::new(), repository("crates/experiments/tests/fixtures/version-2"));
    desk.script(0, &format!("cp -r '{}'/* .", fixtures.display()));
    desk.says(0, command, &[said]);
    for table in ["runs", "failovers", "outages"] {
        desk.script(0, &format!("cmp '{}/whole/study/{table}.csv' {folder}/{table}.csv", fixtures.display()));
    }
}

#[test]
fn a_result_verifies_plots_and_is_simulated_again_to_the_same_bytes() {
    assert_gives_the_stored_rows("verify whole/study", "verified", "whole/study");
    assert_gives_the_stored_rows("plot whole/study", "study: ", "whole/study");
    assert_gives_the_stored_rows("run study.toml --no-plots", "study: ", "results/study");
}

#[test]
fn shards_merge_and_runs_resume() {
    assert_gives_the_stored_rows("merge shards/study --no-plots", "study: ", "shards/study");
    assert_gives_the_stored_rows(
        "run study.toml --out whole --resume --no-plots",
        "Simulated 0",
        "whole/study",
    );
    assert_gives_the_stored_rows(
        "run study.toml --out unfinished --resume --no-plots",
        "reused",
        "unfinished/study",
    );
}
