use crate::Desk;

#[test]
fn enumeration_gives_the_exact_distribution_and_fractions() {
    let desk = Desk::new();
    let found = desk.json("enumerate --algorithm chang-roberts --n 4 --k 2");
    let cases: Vec<_> = found["distribution"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["cases"].as_u64().unwrap())
        .collect();
    assert_eq!(
        (cases, &found["min"], &found["max"], &found["mean"]),
        (vec![6, 9, 14, 5, 2], &5.into(), &9.into(), &"20/3".into())
    );
    assert_eq!(
        desk.json("enumerate --algorithm hirschberg-sinclair --topology two-way-ring --n 7")["mean"],
        "1051/15"
    );
    desk.says(
        0,
        "enumerate --algorithm chang-roberts --n 9",
        &["40,320 cases", "pass variance", "exactly as in theory"],
    );
    desk.says(
        0,
        "enumerate --algorithm chang-roberts --n 5 --k 2 --initiators adjacent",
        &["120 cases", "pass mean"],
    );
    desk.says(0, "enumerate --algorithm chang-roberts --n 4 --k 2 --start 'staggered(1)'", &["72 cases"]);
    assert_eq!(
        desk.json(found["worst"]["command"].as_str().unwrap().strip_prefix("ringleader").unwrap())["election_messages"],
        9
    );
}

#[test]
fn an_enumeration_says_what_it_checked() {
    // At n = 8 one, two or three reductions leave a single uid, so there are three costs.
    let said = ["Every case had exactly the formula's value", "Each case had one schedule"];
    Desk::new().says(0, "enumerate --algorithm peterson --n 8", &said);
}

#[test]
fn enumeration_refuses_a_random_cost() {
    for flags in
        ["'itai-rodeh(2)'", "chang-roberts --delay 'uniform(1,2)'", "floodmax --topology random-tree"]
    {
        Desk::new().says(2, &format!("enumerate --n 4 --algorithm {flags}"), &["random"]);
    }
}

#[test]
fn search_finds_the_known_extremes_and_calls_them_witnesses() {
    let desk = Desk::new();
    for (flags, cost) in [
        ("chang-roberts --n 16", 136),
        ("chang-roberts --n 16 --goal best", 31),
        ("chang-roberts --n 9 --k 3", 30),
        ("franklin --topology two-way-ring --n 8", 64),
    ] {
        let found = desk.json(&format!("search --steps 20000 --algorithm {flags}"));
        assert_eq!(found["election_messages"], cost, "{flags}");
        assert_eq!(
            desk.json(found["command"].as_str().unwrap().strip_prefix("ringleader").unwrap())["election_messages"],
            cost
        );
    }
    desk.says(0, "search --algorithm peterson --n 4 --steps 9", &["witness and no proof"]);
}

#[test]
fn enumerations_and_searches_are_stored_verified_and_replayed() {
    let desk = Desk::with(
        "repetitions = 2\n[sweep]\nalgorithm = 'chang-roberts'\nn = 6\nmode = ['enumerate', 'search(worst,2000)']",
    );
    desk.script(0, "ringleader run e.toml; ringleader verify results; ringleader replay results/e --row 3");
    assert!(desk.table("results/e/runs.csv").iter().all(|row| row["election_messages"] == "21"));
    desk.write(
        "results/e/distributions.csv",
        desk.read("results/e/distributions.csv").replace(",21,1,", ",21,2,"),
    );
    desk.says(1, "verify results", &["row 1 differs", "distributions.csv"]);
}

#[test]
fn replay_confirms_a_row_and_its_trace_accounts_for_every_message() {
    let desk = Desk::with(
        "repetitions = 3\n[sweep]\nalgorithm = ['chang-roberts', 'floodmax']\nn = 8\ndelay = ['constant(1)', 'uniform(1,9)']\ncrash = ['none', 'leader(1)']",
    );
    desk.ok("run e.toml --no-plots");
    for (i, row) in desk.table("results/e/runs.csv").iter().enumerate().step_by(3) {
        desk.says(
            0,
            &format!("replay results/e --row {} --trace t.csv --events", i + 1),
            &["confirmed", &row["fingerprint"], "decides that it is the leader"],
        );
        let trace = desk.table("t.csv");
        let sent = |traffic: &str| {
            trace
                .iter()
                .filter(|step| step["event"] == "send" && step["traffic"] == traffic)
                .count()
                .to_string()
        };
        assert_eq!(
            [sent("election"), sent("control")],
            [&*row["election_messages"], &*row["control_messages"]]
        );
        assert!(i > 0 || trace.iter().filter(|step| step["event"] == "swallow").count() == 7);
    }
    desk.says(2, "replay results/e --row 25", &["1 to 24"]);
    let fingerprint = desk.table("results/e/runs.csv")[1]["fingerprint"].clone();
    desk.write("results/e/runs.csv", desk.read("results/e/runs.csv").replace(&fingerprint, "x01"));
    desk.says(1, "replay results/e --row 2", &["differs: fingerprint"]);
}

#[test]
fn a_run_too_large_to_draw_offers_a_window_that_works() {
    let desk = Desk::new();
    for n in [60, 500] {
        let sim = format!("sim --algorithm le-lann --n {n} --diagram d.svg");
        let refusal = desk.script(2, &format!("ringleader {sim}"));
        desk.ok(&format!("{sim} {}", refusal.split("such as").nth(1).unwrap().trim()));
    }
    desk.ok("sim --algorithm chang-roberts --n 8 --k 3 --start 'staggered(2)' --crash 'nodes(2)' --loss 0.02 --diagram d.svg");
    assert!(
        ["start", "swallowed", "lost", "crash", "decides"]
            .iter()
            .all(|mark| desk.read("d.svg").contains(&format!("\n{mark}\n")))
    );
}
