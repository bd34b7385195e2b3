//! Algorithms that a sweep crosses are compared on the seeds that they share.

use itertools::Itertools;
use ringleader::{ExperimentBuilder, Lab, RunOptions, Sweep};

use crate::{Desk, Record};

const RINGS: &str = "repetitions = 50\n[sweep]\nalgorithm = ['le-lann', 'chang-roberts']\nn = [16, 1, 4]\n";
const TABLE: &str = "results/e/comparisons.csv";

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn rows_of(desk: &Desk, measure: &str) -> Vec<Record> {
    desk.table(TABLE).into_iter().filter(|row| row["measure"] == measure).collect()
}

fn fields<'r, const COUNT: usize>(row: &'r Record, columns: [&str; COUNT]) -> [&'r str; COUNT] {
    columns.map(|column| row[column].as_str())
}

#[test]
fn the_intervals_hold_the_true_figures_95_times_in_100() {
    // Le Lann sends n² election messages, and Chang–Roberts n·H(n) on average. The baseline is the random one, which is the harder case.
    let harmonic: f64 = (1..=8).map(|k| 1.0 / f64::from(k)).sum();
    let (difference, ratio) = (64.0 - 8.0 * harmonic, 8.0 / harmonic);
    let (mut differences_held, mut ratios_held) = (0, 0);
    for seed in 0..400 {
        let sweep = Sweep::new("le-lann").vary("algorithm", ["chang-roberts", "le-lann"]).n([8]);
        let experiment = ExperimentBuilder::new("e").seed(seed).sweep(sweep.repetitions(40));
        let results = Lab::new().build(experiment).unwrap().run(&RunOptions::new().threads(1)).unwrap();
        let row = results.comparisons().find(|row| row.measure() == "election_messages").unwrap();
        assert_eq!((row.baseline(), row.mean(), row.pairs()), ("chang-roberts", Some(64.0), 40));
        differences_held += u32::from(row.difference_interval().unwrap().contains(&difference));
        ratios_held += u32::from(row.ratio_interval().unwrap().contains(&ratio));
    }
    // 380 are due, with a standard deviation of 4.4.
    for held in [differences_held, ratios_held] {
        assert!((367..=393).contains(&held), "{held}");
    }
}

#[test]
fn the_figures_follow_from_the_pairs_in_which_both_elected() {
    let desk = Desk::with(
        "repetitions = 2500\n[sweep]\nalgorithm = ['chang-roberts', 'peterson', 'le-lann']\nn = [5, 8]\nloss = 0.01\nbeyond_assumptions = true",
    );
    desk.says(0, "run e.toml --no-plots", &["of 2,500 pairs, in which an election failed"]);
    let runs = desk.table("results/e/runs.csv");
    let rows = desk.table(TABLE);
    assert_eq!(rows.len(), 3 * 2 * 3);
    for row in rows.iter().filter(|row| row["measure"] != "time") {
        let trials = |side: &'static str| {
            runs.iter().filter(move |run| run["algorithm"] == row[side] && run["n"] == row["n"])
        };
        let mut differences = Vec::new();
        for (trial, baseline) in trials("algorithm").zip_eq(trials("baseline")) {
            assert_eq!(trial["seed"], baseline["seed"]);
            if trial["outcome"] == "elected" && baseline["outcome"] == "elected" {
                differences.push(number(trial, &row["measure"]) - number(baseline, &row["measure"]));
            }
        }
        let pairs = differences.len() as f64;
        let mean = differences.iter().sum::<f64>() / pairs;
        let variance = differences.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (pairs - 1.0);
        let margin = 1.96 * (variance / pairs).sqrt();
        assert!(pairs < 2500.0);
        assert_eq!((number(row, "pairs"), number(row, "pairs_left_out")), (pairs, 2500.0 - pairs));
        assert!((number(row, "difference") - mean).abs() < 1e-3, "{row:?}");
        assert!(((number(row, "difference_high") - mean) / margin - 1.0).abs() < 0.01, "{row:?}");
    }
}

#[test]
fn exact_counts_give_exact_figures_and_the_n_from_which_a_lead_is_unbroken() {
    // On these rings Peterson sends 2n·log₂ n + n election messages, and Le Lann n².
    let desk = Desk::with(
        "repetitions = 1\n[sweep]\nalgorithm = ['peterson', 'le-lann']\nn = [2, 4, 8, 16]\nuids = 'bit-reversal'",
    );
    let said = ["peterson is cheaper than le-lann from n = 8 on", "112 fewer", "le-lann is cheaper at n = 4"];
    desk.says(0, "run e.toml --no-plots", &said);
    let largest = &rows_of(&desk, "election_messages")[3];
    let columns = ["mean", "baseline_mean", "difference_low", "difference_high", "ratio_low", "exact"];
    assert_eq!(fields(largest, columns), ["256", "144", "112", "112", "1.77778", "true"]);
}

#[test]
fn the_ranking_says_what_it_counts_and_names_no_winner_of_a_tie() {
    // On descending uids Chang–Roberts sends n(n+1)/2 election messages, and n announcements.
    let desk = Desk::with(
        "repetitions = 1\n[sweep]\nalgorithm = ['chang-roberts', 'le-lann']\nn = 16\nuids = 'descending'",
    );
    desk.says(0, "run e.toml --no-plots", &["announcements too", "all messages", " 136 ", " 152 "]);
    let desk =
        Desk::with("repetitions = 2\n[sweep]\nalgorithm = ['raft', 'raft-prevote', 'raft-etcd']\nn = 1");
    desk.says(0, "run e.toml --no-plots", &["Of 3 algorithms, 3 share the lowest mean downtime"]);
}

#[test]
fn one_random_trial_has_no_interval_and_no_winner() {
    for random in ["'chang-roberts']", "'itai-rodeh(4)']\nuids = 'ascending'"] {
        let desk = Desk::with(&format!("repetitions = 1\n[sweep]\nn = 32\nalgorithm = ['le-lann', {random}"));
        desk.says(0, "run e.toml --no-plots", &["do not tell", "a single pair"]);
        for row in desk.table(TABLE) {
            let columns = ["difference_low", "difference_high", "ratio_low", "ratio_high", "exact"];
            assert_eq!(fields(&row, columns), ["", "", "", "", "false"]);
        }
    }
}

#[test]
fn rounds_are_compared_only_where_both_algorithms_have_them() {
    let desk = Desk::with("[sweep]\nalgorithm = ['floodmax', 'chang-roberts', 'floodmax-on-change']\nn = 6");
    desk.ok("run e.toml --no-plots");
    let rounds = rows_of(&desk, "rounds");
    let pairs = rounds.iter().map(|row| fields(row, ["algorithm", "baseline"])).collect_vec();
    assert_eq!(pairs, [["floodmax-on-change", "floodmax"]]);
}

#[test]
fn algorithms_that_never_elect_have_rows_without_figures() {
    let desk = Desk::with(&format!("{RINGS}event_limit = 1"));
    desk.says(1, "run e.toml --no-plots", &["never both elected"]);
    let row = &rows_of(&desk, "time")[0];
    assert_eq!(fields(row, ["pairs", "pairs_left_out", "mean", "ratio"]), ["0", "50", "", ""]);
}

#[test]
fn many_algorithms_are_compared_with_the_first_alone() {
    let algorithms = (2..102).map(|range| format!("'itai-rodeh({range})'")).join(", ");
    let desk = Desk::with(&format!("repetitions = 3\n[sweep]\nalgorithm = [{algorithms}]\nn = 4"));
    desk.says(0, "run e.toml --no-plots", &["compared only with the first, itai-rodeh(2)"]);
    let rows = rows_of(&desk, "messages");
    assert!(rows.len() == 99 && rows.iter().all(|row| row["baseline"] == "itai-rodeh(2)"));
}

#[test]
fn the_report_follows_each_rule_for_k_and_keeps_names_as_text() {
    let desk = Desk::with(&format!(
        "repetitions = 50\n[[sweep]]\nname = '<i>'\nalgorithm = ['le-lann', 'chang-roberts']\nn = [4, 8, 16]\nk = [4, 'n']\nevent_limit = '1000 * n'\n{}",
        "[[sweep]]\nalgorithm = 'le-lann'\nn = 2\n[[plot]]\nx = 'n'\ny = 'messages'"
    ));
    desk.ok("run e.toml");
    let page = desk.read("results/e/report.html");
    assert_eq!(page.matches("chang-roberts is cheaper than le-lann from n = 4 on").count(), 2, "{page}");
    assert!(page.contains("<b>&lt;i&gt;, k = n") && !page.contains("<i>"));
}

#[test]
fn the_file_goes_when_no_sampled_cells_are_left_to_compare() {
    let desk = Desk::with(RINGS);
    desk.ok("run e.toml --no-plots");
    assert!(desk.path(TABLE).exists());
    desk.write("e.toml", RINGS.replace("[16, 1, 4]", "4\nmode = ['enumerate', 'search(worst,10)']"));
    assert!(!desk.ok("run e.toml --no-plots --force").contains("comparison"));
    assert!(!desk.path(TABLE).exists());

    // The name is then the user's to take.
    desk.write(TABLE, "sweep,mine\n");
    desk.script(0, "ringleader run e.toml --no-plots; ringleader verify results");
    assert_eq!(desk.read(TABLE), "sweep,mine\n");
}

#[test]
fn shards_resuming_and_plotting_give_the_same_bytes() {
    let desk = Desk::with(&RINGS.replace("50", "20"));
    desk.ok("run e.toml --no-plots --out grown");
    desk.write("e.toml", RINGS);
    desk.script(
        0,
        "ringleader run e.toml --no-plots
        ringleader run e.toml --no-plots --out grown --resume
        for shard in 1 2 3; do ringleader run e.toml --out shards --shard $shard/3; done
        ringleader merge shards/e --no-plots
        cp -r results plotted; rm plotted/e/comparisons.csv; ringleader plot plotted
        for other in grown shards plotted; do cmp results/e/comparisons.csv $other/e/comparisons.csv; done",
    );
}

#[test]
fn verify_catches_an_edit_and_plot_spares_a_column_of_the_users() {
    let desk = Desk::with(RINGS);
    desk.script(0, "ringleader run e.toml --no-plots; ringleader verify results");
    let table = desk.read(TABLE);
    desk.write(TABLE, table.replacen(",50,0,", ",50,1,", 1));
    desk.says(1, "verify results", &["comparisons.csv:2", "pairs_left_out is `1`"]);
    desk.write(TABLE, table.replacen(",exact", ",exact,notes", 1));
    desk.says(2, "plot results", &["`notes` is yours"]);
    desk.script(0, &format!("rm {TABLE}"));
    desk.says(1, "verify results", &["comparisons.csv: the file is missing"]);
}
