//! Each planted bug is caught and named, and the sweep goes on.

mod schedules;
mod standing;

use std::fs;
use std::process::Command;

use tempfile::{TempDir, tempdir};

/// Runs a shell command in which `faulty` is the binary. Returns its status and output.
fn shell(folder: &TempDir, command: &str) -> (i32, String) {
    let script = format!("faulty() {{ \"$0\" \"$@\"; }}; {command}");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_ringleader-faulty")])
        .current_dir(folder)
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn run(sweep: &str) -> (TempDir, i32, String) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("e.toml"), format!("repetitions = 3\n[sweep]\n{sweep}")).unwrap();
    let (status, printed) = shell(&folder, "faulty run e.toml --no-plots");
    (folder, status, printed)
}

#[test]
fn a_buggy_trial_gets_its_outcome_and_a_command_that_repeats_it() {
    let bugs = [
        ("panics", "panicked"),
        ("bad-port", "bad-port"),
        ("endless", "event-limit"),
        ("multiplies", "event-limit"),
        ("two-leaders", "several-leaders"),
        ("fickle", "changed-decision"),
        ("lost-announcement", "disagreement"),
    ];
    for (name, outcome) in bugs {
        let (folder, status, printed) =
            run(&format!("algorithm = '{name}(4)'\nn = [8, 3, 4]\ndelay = 'uniform(1,9)'"));
        let rows = fs::read_to_string(folder.path().join("results/e/runs.csv")).unwrap();
        assert_eq!(
            (status, rows.matches(&format!(",{outcome},")).count(), rows.matches(",elected,").count()),
            (1, 6, 3),
            "{name}"
        );
        assert!(
            printed.contains(&format!("smallest failing trial is row 7 ({name}(4), n = 4): {outcome}")),
            "{printed}"
        );

        let command = printed.lines().skip_while(|line| !line.contains("Repeat it")).nth(1).unwrap();
        let (status, repeated) = shell(&folder, command);
        let fingerprint =
            repeated.lines().find_map(|line| line.trim().strip_prefix("fingerprint")).unwrap().trim();
        assert!(
            status == 1 && repeated.contains(outcome) && rows.lines().nth(7).unwrap().contains(fingerprint),
            "{repeated}"
        );
        assert_eq!(shell(&folder, "faulty verify results").0, 0);
    }
}

#[test]
fn a_users_formula_catches_one_extra_message() {
    let (folder, status, printed) = run("algorithm = 'extra-message(1)'\nn = 8\nuids = 'descending'");
    assert!(status == 1 && printed.contains("row 1 has 37 against 36"), "{printed}");
    let (status, printed) = shell(&folder, "faulty enumerate --algorithm 'extra-message(1)' --n 4");
    assert!(status == 1 && printed.contains("is 28/3, against 25/3"), "{printed}");
}

#[test]
fn enumeration_and_search_report_a_failed_election() {
    for command in ["enumerate", "search"] {
        let (status, printed) =
            shell(&tempdir().unwrap(), &format!("faulty {command} --algorithm 'fickle(1)' --n 4"));
        assert!(
            status == 1 && printed.contains("changed-decision") && printed.contains("--uids 'list("),
            "{printed}"
        );
    }
}

#[test]
fn timers_make_an_enumeration_try_every_rotation() {
    let cases = |from| {
        shell(&tempdir().unwrap(), &format!("faulty enumerate --algorithm 'sets-timer({from})' --n 5")).1
    };
    assert!(cases(9).contains("24 cases") && cases(1).contains("120 cases"));
}

#[test]
fn a_users_algorithm_shadows_a_built_in_one_and_verify_names_its_revision() {
    let (folder, status, _) = run("algorithm = 'le-lann'\nn = 8\nuids = 'ascending'");
    assert!(
        status == 0
            && fs::read_to_string(folder.path().join("results/e/runs.csv"))
                .unwrap()
                .contains(",elected,8,23,15,8,")
    );
    let (status, printed) = shell(&folder, "export CORRECTED=1; faulty run e.toml --resume");
    assert!(status == 2 && printed.contains("was at revision 1, and is now at revision 2"), "{printed}");
    let change = "sed s/,23,15,/,24,16,/ results/e/runs.csv > new && mv new results/e/runs.csv";
    let (status, printed) = shell(&folder, &format!("{change}; export CORRECTED=1; faulty verify results"));
    assert!(status == 1 && printed.contains("now at revision 2"), "{printed}");
}

#[test]
fn rows_of_an_edited_algorithm_are_never_mixed_with_old_ones() {
    let sweep = "algorithm = 'le-lann'\nn = [300, 400]";
    let double = "sed 's/= 3$/= 600/' e.toml > new; mv new e.toml";
    // On one thread, the same batches reach the journal each time before the disk is full.
    let cut_short =
        "rm -r results; (trap '' XFSZ; ulimit -f 9; faulty run e.toml --no-plots --threads 1 2>/dev/null)";
    let one_old_shard =
        "rm -r results; faulty run e.toml --shard 1/2; EDITED=1 faulty run e.toml --shard 2/2";
    let cases = [
        ("true", "run e.toml --resume"),
        (cut_short, "run e.toml --resume"),
        (one_old_shard, "merge results/e"),
    ];
    for (old_work, command) in cases {
        let (folder, ..) = run(sweep);
        let (status, printed) =
            shell(&folder, &format!("{double}; {old_work}; export EDITED=1; faulty {command}"));
        assert!(status == 2 && printed.contains("`le-lann` has changed since these rows"), "{printed}");
        let afresh = "export EDITED=1; faulty run e.toml --resume --force --no-plots";
        assert!(shell(&folder, afresh).1.contains("reused 0"));
    }
}
