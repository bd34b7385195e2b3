use crate::Desk;

const GRID: &str = "seed = 7\nrepetitions = 40\n[sweep]\nalgorithm = ['chang-roberts', 'chang-roberts-relay']\nn = [1, 2, 16, 300]\nk = [1, 4, 'n']\ndelay = 'uniform(1,100)'\n";

#[test]
fn results_are_the_same_bytes_at_any_thread_count() {
    let desk = Desk::with(GRID);
    desk.script(0, "ringleader run e.toml --threads 1 --out one; ringleader run e.toml --threads 5 --out five; diff -r one five");
    assert_eq!(desk.table("one/e/runs.csv").len(), 2 * 9 * 40);
    assert_eq!(
        desk.script(0, "ringleader run e.toml --no-plots 2>&1 >/dev/null"),
        "",
        "a pipe gets no progress bar"
    );
}

#[test]
fn a_larger_grid_keeps_every_row() {
    let desk = Desk::with(GRID);
    desk.ok("run e.toml --no-plots");
    let before = desk.read("results/e/runs.csv");
    desk.write(
        "e.toml",
        GRID.replace("= 40", "= 45")
            .replace("[1, 2,", "[9, 1, 2,")
            .replace("'uniform(1,100)'", "['constant(1)', 'uniform(1,100)']"),
    );
    desk.ok("run e.toml --no-plots");
    let after = desk.read("results/e/runs.csv");
    assert!(before.lines().all(|row| after.contains(row)));
}

#[test]
fn sim_repeats_a_row_from_its_seed_with_the_same_columns() {
    let desk = Desk::with(GRID);
    desk.ok("run e.toml --no-plots");
    let row = desk.table("results/e/runs.csv").swap_remove(300);
    let json = desk.json(&format!(
        "sim --algorithm {} --n {} --k {} --delay 'Uniform(1, 100)' --seed {}",
        row["algorithm"], row["n"], row["k"], row["seed"]
    ));
    assert_eq!(
        json.as_object().unwrap().keys().filter(|key| *key != "uids_by_node" && *key != "verdict").count(),
        row.len()
    );
    for (name, value) in row.iter().filter(|(name, _)| !["sweep", "repetition"].contains(&name.as_str())) {
        assert_eq!(json[name].to_string().trim_matches('"').replace("null", ""), *value, "{name}");
    }
}

#[test]
fn ranges_expand_equal_cells_merge_and_large_k_is_skipped() {
    let desk = Desk::with(
        "repetitions = 2\n[sweep]\nalgorithm = 'chang-roberts'\nn = [10, 10, 1000]\nk = [{ from = 1, to = 'n', times = 10 }, 'n^(1/3)', 100]",
    );
    desk.says(0, "run e.toml --dry-run", &["7 cells, 14 trials, 1 skipped", "memory", "disk"]);
    assert!(!desk.path("results").exists());
    desk.ok("run e.toml --no-plots");
    let ks: Vec<_> =
        desk.table("results/e/runs.csv").into_iter().step_by(2).map(|row| row["k"].clone()).collect();
    assert_eq!(ks, ["1", "10", "2", "1", "10", "100", "1000"]);
}

#[test]
fn a_file_as_people_type_it_gives_the_same_rows() {
    let desk = Desk::with(GRID);
    let typed = GRID
        .replace("[sweep]", "\n[[Sweep]]")
        .replace("'chang-roberts',", "'Chang Roberts',")
        .replace("delay = 'uniform(1,", "Delay = ' UNIFORM( 1, ")
        .replace('\n', "\r\n");
    desk.write("typed.toml", format!("\u{feff}{typed}"));
    desk.write(
        "wide.toml",
        Vec::from_iter(format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    desk.script(0, "ringleader run . --no-plots; cmp results/e/runs.csv results/typed/runs.csv; cmp results/e/runs.csv results/wide/runs.csv");
}

#[test]
fn beyond_the_assumptions_the_share_of_failures_is_a_result() {
    // Only 2 of a path's 4 places are within two hops of both ends.
    let desk = Desk::with(
        "repetitions = 400\n[sweep]\nalgorithm = 'floodmax'\ntopology = 'path'\nn = 4\ndiameter_bound = 2\nbeyond_assumptions = true",
    );
    desk.says(0, "run e.toml --no-plots", &["95% interval", "smallest failing trial"]);
    let printed = desk.ok("run e.toml --no-plots");
    assert!(printed.lines().next().unwrap().contains("inconclusive (nothing was checked; 1 finding"));
    let summary = desk.table("results/e/summary.csv");
    let value = |measure: &str, column: &str| {
        summary.iter().find(|row| row["measure"] == measure).unwrap()[column].parse::<f64>().unwrap()
    };
    assert!(value("failed", "ci_low") < 0.5 && 0.5 < value("failed", "ci_high"));
    assert_eq!(value("messages", "count") + value("messages", "failures"), 400.0);
}

#[test]
fn failures_are_excused_only_where_an_assumption_is_broken() {
    let keys = "algorithm = 'chang-roberts'\nn = 100\nevent_limit = 50\nbeyond_assumptions = true";
    let desk = Desk::with(&format!("repetitions = 1\n[sweep]\n{keys}"));
    desk.says(1, "run e.toml --no-plots", &["e: fail", "no assumption is broken"]);
}

#[test]
fn each_crash_gets_a_row() {
    let desk = Desk::with(
        "repetitions = 2\n[sweep]\nalgorithm = ['chang-roberts', 'floodmax']\nn = 16\ncrash = ['none', 'leader(2)']",
    );
    desk.script(0, "ringleader run e.toml; ringleader verify results");
    let leaders: Vec<_> =
        desk.table("results/e/failovers.csv").into_iter().map(|row| row["new_leader"].clone()).collect();
    assert_eq!(leaders, ["15", "14"].repeat(4));
    desk.write(
        "results/e/failovers.csv",
        desk.read("results/e/failovers.csv").replacen(",15,0\n", ",13,0\n", 1),
    );
    desk.says(1, "verify results", &["row 3 differs", "failovers.csv"]);
}

#[test]
fn the_default_budget_allows_for_a_late_crash_and_frequent_heartbeats() {
    for flags in [
        "--crash 'nodes(1)' --crash-time 10000000",
        "--crash 'leader(1)' --heartbeat-period 1 --delay 'constant(200000)'",
    ] {
        assert_eq!(
            Desk::new().json(&format!("sim --algorithm chang-roberts --n 2 {flags}"))["outcome"],
            "elected"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let desk = Desk::with(GRID);
    for arguments in
        ["list", "schema", "sim --algorithm le-lann --n 99 --events", "run e.toml --no-plots", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.shell(&format!("ringleader {arguments}")).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}
