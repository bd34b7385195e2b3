//! A figure says no more than its trials show: bounds, shares, and trials that agree by luck.

use ringleader::{
    Algorithm, CheckKind, Combine, Context, Decision, ExperimentBuilder, Formula, Grant, Lab, Measure,
    Parameter, Port, Process, Results, RunOptions, Sweep, Uid, Uids, Verdict,
};

use crate::{Desk, Record};

/// The leader crashes 200 ticks before the end. After a timeout of 2,000, no trial recovers by then.
const CUT_SHORT: &str = "repetitions = 40\n[sweep]\nalgorithm = ['raft', 'raft-prevote']\nn = 5\n\
    delay = 'uniform(1,10)'\nelection_timeout = 2000\nfaults = '4500: crash(leader)'\nduration = 4700\n";

fn rows_of(desk: &Desk, table: &str, measure: &str) -> Vec<Record> {
    let mut rows = desk.table(&format!("results/e/{table}.csv"));
    rows.retain(|row| row["measure"] == measure);
    rows
}

fn fields<'r, const COUNT: usize>(row: &'r Record, columns: [&str; COUNT]) -> [&'r str; COUNT] {
    columns.map(|column| row[column].as_str())
}

#[test]
fn downtime_that_was_cut_short_is_a_lower_bound_wherever_it_is_shown() {
    let plots = "[[plot]]\nname = 'line'\ny = 'downtime'\n\
        [[plot]]\nname = 'uptime'\ny = '1 - downtime / duration'\n\
        [[plot]]\nname = 'cdf'\nkind = 'cdf'\nx = 'downtime'\n\
        [[plot]]\nname = 'map'\nkind = 'heatmap'\nx = 'algorithm'\ny = 'n'\nz = 'median(downtime)'\n\
        [[plot]]\nname = 'whole'\ny = ['time_to_leader', 'downtime > 100']";
    let desk = Desk::with(&format!("{CUT_SHORT}{plots}"));
    desk.says(0, "run e.toml", &["≥200", "≥ marks a lower bound", "cannot be ranked", "at least 200"]);
    desk.script(0, "ringleader plot results --table latex --table markdown; ringleader verify results");

    for row in rows_of(&desk, "summary", "downtime") {
        assert_eq!(fields(&row, ["mean", "deviation", "ci_high", "cut_short"]), ["200", "", "", "40"]);
    }
    assert_eq!(rows_of(&desk, "summary", "elections")[0]["cut_short"], "40");
    assert_eq!(rows_of(&desk, "summary", "time_to_leader")[0]["cut_short"], "0");
    let compared = &rows_of(&desk, "comparisons", "downtime")[0];
    assert_eq!(
        fields(compared, ["difference", "ratio", "cut_short", "baseline_cut_short"]),
        ["", "", "40", "40"]
    );

    let shown = [
        ("summary.md", "| ≥200 |"),
        ("summary.tex", r"& $\geq$200 &"),
        ("report.html", "≥200"),
        ("report.html", "≤0.957447"),
        ("line.svg", "marks a lower bound"),
        ("uptime.svg", "marks an upper bound"),
        ("cdf.svg", "shows a lower bound"),
        ("map.svg", "≥200"),
    ];
    for (file, words) in shown {
        assert!(desk.read(&format!("results/e/{file}")).contains(words), "{file} lacks {words}");
    }
    assert!(!desk.read("results/e/whole.svg").contains(" bound"));
}

#[test]
fn the_same_outages_are_no_bounds_once_they_have_time_to_end() {
    let desk = Desk::with(&CUT_SHORT.replace("duration = 4700", "duration = 30000"));
    let printed = desk.ok("run e.toml --no-plots");
    assert!(!printed.contains('≥') && !printed.contains("cannot be ranked"), "{printed}");
    for row in rows_of(&desk, "summary", "downtime") {
        assert!(row["cut_short"] == "0" && row["ci_high"].parse::<f64>().unwrap() > 2000.0, "{row:?}");
    }
}

#[test]
fn a_lower_bound_can_only_lose_a_ranking() {
    // Without CheckQuorum, a leader that cannot hear is never replaced.
    let desk = Desk::with(
        "repetitions = 40\n[sweep]\nalgorithm = ['raft', 'raft-prevote', 'raft-checkquorum']\nn = 5\n\
         faults = '1000: block(all,leader)'\nduration = 5000",
    );
    desk.says(
        0,
        "run e.toml",
        &["raft-checkquorum is down less than raft", "at least 4000 (40 trials cut short)"],
    );
    let page = desk.read("results/e/report.html");
    assert!(page.contains("Not ranked at n = 5") && page.contains("raft (≥4000), raft-prevote (≥4000)"));
    let row = &rows_of(&desk, "comparisons", "downtime")[1];
    assert!(row["difference_low"].is_empty() && row["difference_high"].starts_with('-'), "{row:?}");
}

#[test]
fn a_claim_is_not_judged_on_lower_bounds() {
    let sweep = CUT_SHORT.replace("n = 5", "n = [4, 8, 16, 32]").replace("= 40", "= 10");
    let desk = Desk::with(&format!(
        "{sweep}claims = {{ downtime = ['O(1)', 'Omega(n)'], 'downtime / n' = 'O(1)' }}"
    ));
    desk.says(0, "run e.toml --no-plots", &["6 are inconclusive", "cut downtime short"]);
}

#[test]
fn a_first_election_that_outlasts_some_trials_leaves_its_mean_a_lower_bound() {
    // The first of three timers from 150 to 299 fires after tick 187 in 42% of the trials.
    let desk = Desk::with("[sweep]\nalgorithm = 'raft'\nn = 3\nduration = 190");
    desk.says(1, "run e.toml --no-plots", &["≥1"]);
    let row = &rows_of(&desk, "summary", "time_to_leader")[0];
    assert_eq!(fields(row, ["cut_short", "ci_high"]), [&row["failures"], ""]);
}

#[test]
fn tables_show_a_split_and_whether_it_had_ended() {
    let split_time = |faults: &str| {
        let desk = Desk::with(&format!(
            "repetitions = 20\n[sweep]\nalgorithm = 'raft'\nn = 5\nfaults = '{faults}'\nduration = 6000"
        ));
        let printed = desk.ok("run e.toml --no-plots");
        desk.ok("plot results --table markdown");
        let tables = [printed, desk.read("results/e/summary.md"), desk.read("results/e/report.html")];
        let cut_short = rows_of(&desk, "summary", "split_time")[0]["cut_short"].parse().unwrap();
        (tables.map(|table| table.contains("split time")), cut_short)
    };
    assert_eq!(split_time("1000: crash(leader)"), ([false; 3], 0));
    assert_eq!(split_time("1000: partition(leader); 3000: heal"), ([true; 3], 0));
    assert_eq!(split_time("1000: partition(leader)"), ([true; 3], 20));
}

#[test]
fn a_measure_that_is_0_or_1_gets_the_binomial_interval() {
    // With these timeouts a vote splits about once in a million trials.
    let desk = Desk::with(
        "[sweep]\nalgorithm = 'raft'\nn = 3\nelection_timeout = 100000\nheartbeat_period = 30000\n\
         [[plot]]\nname = 'share'\ny = 'split_vote'\n[[plot]]\nname = 'percent'\ny = '100 * split_vote'",
    );
    desk.ok("run e.toml");
    // 1 − 0.025^(1/100) = 0.0362167
    let row = &rows_of(&desk, "summary", "split_vote")[0];
    assert_eq!(fields(row, ["mean", "ci_low", "ci_high"]), ["0", "0", "0.0362167"]);
    assert!(desk.read("results/e/report.html").contains("0 to 0.0362"));
    for chart in ["share", "percent"] {
        assert!(desk.read(&format!("results/e/{chart}.svg")).contains("95% interval"), "{chart}");
    }
    // Every trial won in term 1, which does not make 1 the greatest term.
    assert_eq!(fields(&rows_of(&desk, "summary", "first_term")[0], ["mean", "ci_high"]), ["1", ""]);
}

/// Elects the largest uid without a message. That node is charged the `price`.
struct Charged {
    uid: Uid,
    n: u32,
    price: Price,
    cost: u64,
}

/// It takes n, and a source of random numbers below n.
type Price = fn(u64, &mut dyn FnMut() -> u64) -> u64;

/// n, but n³ with chance 1/n: the mean is about n².
const RARE: Price = |n, draw| if draw() == 0 { n.pow(3) } else { n };
const PARITY: Price = |n, _| if n % 2 == 1 { n * n } else { n };

impl Process for Charged {
    type Message = ();
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        let (n, leader) = (u64::from(self.n), Uid::new(self.n));
        if self.uid == leader {
            self.cost = (self.price)(n, &mut || ctx.random_below(n));
        }
        ctx.decide(Decision::new(leader, self.uid));
    }

    fn receive(&mut self, _: Port, (): (), _: &mut impl Context<Self>) {}
}

fn charged(price: Price) -> Algorithm<Charged> {
    let make = move |node: &ringleader::Node<'_>, _: &_| Charged {
        uid: node.uid(),
        n: node.network_size(),
        price,
        cost: 0,
    };
    Algorithm::new("charged", make)
        .granted(Grant::NetworkSize)
        .measure("cost", Combine::Sum, |node| node.cost)
}

fn run(price: Price, sweep: Sweep, seed: u64) -> Results {
    let experiment = ExperimentBuilder::new("e").seed(seed).sweep(sweep);
    Lab::new().register(charged(price)).build(experiment).unwrap().run(&RunOptions::new().threads(1)).unwrap()
}

/// The verdicts of some claims about the cost.
fn verdicts(price: Price, sweep: Sweep, seed: u64, claims: &[&str]) -> Vec<Verdict> {
    let results = run(price, claims.iter().fold(sweep, |sweep, claim| sweep.claim("x_cost", claim)), seed);
    results.checks().filter(|check| check.kind() == CheckKind::Claim).map(|check| check.verdict()).collect()
}

fn sweep(sizes: &[u32], repetitions: u64) -> Sweep {
    Sweep::new("charged").n(sizes.iter().copied()).repetitions(repetitions)
}

#[test]
fn a_rare_cost_neither_passes_a_false_claim_nor_fails_a_true_one() {
    let doubling = [32, 64, 128, 256, 512, 1024];
    let designs: [(&[u32], u64, u64); 5] = [
        (&doubling, 100, 25),
        (&doubling, 10, 25),
        (&doubling, 2, 25),
        (&doubling, 1, 25),
        (&[4, 8, 2048], 200, 3),
    ];
    for (sizes, repetitions, seeds) in designs {
        for seed in 0..seeds {
            let found =
                verdicts(RARE, sweep(sizes, repetitions), seed, &["O(n)", "O(n^1.5)", "n^2", "Omega(n^2)"]);
            let is_right = !found[..2].contains(&Verdict::Pass) && !found[2..].contains(&Verdict::Fail);
            assert!(is_right, "{repetitions} repetitions, seed {seed}: {found:?}");
        }
    }
}

#[test]
fn trials_that_missed_a_rare_cost_neither_pass_a_false_mean_nor_fail_the_true_one() {
    let verdict = |price: Price, n, mean: fn(u64) -> u64| {
        let formula = Formula::mean(Measure::Own("cost"), "f", move |case| Some(mean(case.n())));
        let lab = Lab::new().register(charged(price).formula(formula));
        let results = lab.build(sweep(&[n], 100)).unwrap().run(&RunOptions::new()).unwrap();
        assert_eq!(results.summary().next().unwrap().deviation("x_cost"), Some(0.0));
        results.verdict()
    };
    assert_eq!(verdict(RARE, 4096, |n| n), Verdict::Inconclusive);
    assert_eq!(verdict(RARE, 4096, |n| n * n + n - 1), Verdict::Inconclusive);
    // On 8 nodes, 100 trials would have met it.
    assert_eq!(verdict(|n, draw| n + draw() / n, 8, |n| n * n + n - 1), Verdict::Fail);
}

#[test]
fn enough_trials_decide_a_rare_cost() {
    let found = verdicts(RARE, sweep(&[4, 8, 16, 32, 64], 20_000), 1, &["O(n)", "O(n^3)"]);
    assert_eq!(found, [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn trials_that_agree_are_believed_once_they_are_enough_for_what_is_random() {
    let linear: Price = |n, _| n;
    let after_a_coin: Price = |n, draw| n + draw() / n;
    let verdict = |price, sweep| verdicts(price, sweep, 0, &["n"])[0];
    let sizes = [8, 32, 128, 512];
    assert_eq!(verdict(linear, sweep(&sizes, 1).uids(Uids::Ascending)), Verdict::Pass);
    assert_eq!(
        [2, 8].map(|count| verdict(linear, sweep(&sizes, count))),
        [Verdict::Inconclusive, Verdict::Pass]
    );
    let with_coins = [8, 100].map(|count| verdict(after_a_coin, sweep(&sizes, count).uids(Uids::Ascending)));
    assert_eq!(with_coins, [Verdict::Inconclusive, Verdict::Pass]);
}

#[test]
fn a_mean_is_its_own_interval_only_if_nothing_is_random() {
    let interval = |price, uids| {
        let results = run(price, sweep(&[4, 64], 10).uids(uids), 0);
        results.summary().last().unwrap().interval("x_cost")
    };
    assert_eq!(interval(|n, _| n, Uids::Ascending), Some(64.0..=64.0));
    assert_eq!(interval(|n, _| n, Uids::Random), None);
    assert_eq!(interval(|n, draw| if n > 8 { n + draw() / n } else { n }, Uids::Ascending), None);
}

#[test]
fn a_cost_that_depends_on_parity_fails_only_a_bound_that_it_breaks() {
    let sizes = [8, 9, 16, 17, 32, 33, 64, 65, 128, 129];
    for repetitions in [2, 100] {
        let found = verdicts(PARITY, sweep(&sizes, repetitions), 0, &["O(n^2)", "Omega(n)"]);
        assert!(!found.contains(&Verdict::Fail), "{found:?}");
    }
    assert_eq!(verdicts(PARITY, sweep(&sizes, 100), 0, &["O(sqrt(n))"]), [Verdict::Fail]);
    assert_eq!(verdicts(PARITY, sweep(&[9, 17, 33, 65, 129], 100), 0, &["O(n^2)"]), [Verdict::Pass]);
}

#[test]
fn the_name_of_an_algorithms_parameter_is_not_read_as_another_name() {
    let uses = [
        "K = 2",
        "event_limit = '100000 * K'",
        "claims = { messages = ['O(n^2)', 'O(K * log(K))'] }",
        "claims = { 'messages / K' = 'n' }",
        "[[plot]]\nx = 'K'",
        "[[plot]]\ny = ['time', 'median(time/K)']",
        "[[plot]]\ntheory = { mine = 'n*K' }",
        "[[plot]]\nseries = ['K']",
        "[[plot]]\nwhere = { K = 4 }",
        "k = [1, 2]\n[[plot]]\nkind = 'heatmap'\nx = 'n'\ny = 'K'",
    ];
    for text in uses {
        let experiment =
            |algorithm| format!("repetitions = 1\n[sweep]\nalgorithm = '{algorithm}'\nn = [4, 5]\n{text}");
        let refusal = ["e.toml:", "`K` is the parameter of `itai-rodeh(K)`"];
        Desk::with(&experiment("itai-rodeh(2)")).says(2, "run e.toml --dry-run", &refusal);
        Desk::with(&experiment("chang-roberts")).ok("run e.toml --dry-run");
    }
    let desk = Desk::with("[sweep]\nalgorithm = 'itai-rodeh(2)'\nN = 4\n[[plot]]\nx = 'k'\ntitle = 'K'");
    desk.ok("run e.toml --dry-run");
    desk.says(2, "sim 'itai-rodeh(2)' -n 4 --event-limit '1000*K'", &["`K` is the parameter"]);

    let lab = Lab::new().register(charged(PARITY).parameter(Parameter::integer("N", 1..=9)));
    let refusal = lab.build(Sweep::new("charged(2)").n([4]).claim("x_cost", "N^2")).unwrap_err();
    assert!(refusal.to_string().contains("`N` is the parameter of `charged(N)`"), "{refusal}");
}

#[test]
fn tables_for_a_paper_mark_a_theory_that_follows_the_trial() {
    let desk = Desk::with("repetitions = 20\n[sweep]\nalgorithm = ['peterson', 'le-lann']\nn = 16");
    desk.script(
        0,
        "ringleader run e.toml --no-plots; ringleader plot results --table latex --table markdown",
    );
    for (file, sign) in [("summary.md", "†"), ("summary.tex", r"$^\dagger$")] {
        let table = desk.read(&format!("results/e/{file}"));
        let marked = Vec::from_iter(table.lines().filter(|line| line.contains(sign)));
        assert!(
            marked.len() == 2 && marked[0].contains("peterson") && marked[1].contains("no prediction"),
            "{table}"
        );
    }
}
