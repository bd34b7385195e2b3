use crate::Desk;

#[test]
fn a_bad_value_is_refused_with_its_file_line_and_cure() {
    let deep = format!("k = '{}n{}'", "(".repeat(99), ")".repeat(99));
    let cases = [
        ("n = 8", "dealy = 'constant(1)'", "did you mean `delay`?"),
        ("n = 8", "delay = 'unifrom(1,2)'", "did you mean `uniform(a,b)`?"),
        ("n = 8", "delay = 'uniform(9,1)'", "uniform(1,9)"),
        ("n = 8", "delay = 'constant(0)'", "at least 1 tick"),
        ("n = 8", "delay = 'weight'", "graph file"),
        ("k = 1", "n = 0", "at least 1 node"),
        ("k = 1", "n = -3", "whole number"),
        ("k = 1", "n = []", "empty"),
        ("k = 1", "n = { from = 9, to = 1 }", "empty"),
        ("n = 8", "k = 9", "empty"),
        ("n = 8", "k = 0", "at least 1"),
        ("n = 8", "k = 'm'", "unknown name"),
        ("n = 3", "uids = 'list(1,2,1)'", "uid 1 is repeated"),
        ("uids = 'list(1,2)'", "n = 3", "fixes another n"),
        ("n = 3", "initiators = 'nodes(3)'", "no node 3"),
        ("n = 3", "crash = 'leader(3)'", "no node would be left"),
        ("n = 3", "crash_time = 5", "means nothing without"),
        ("n = 3", "loss = 1.5", "between 0 and 1"),
        ("n = 3", "loss = 0.1", "beyond_assumptions"),
        ("topology = 'torus'", "n = 10", "9 or 16"),
        ("n = 9", "topology = 'torus'", "needs a `ring`"),
        ("n = 9", "topology = 'file(absent.gml)'", "no file matches"),
        ("n = 9", "component = 'largest'", "means nothing without a graph file"),
        ("k = 1", r#"topology = "C:\Users\me\pings.csv""#, "single quotes"),
        ("k = 1", r#"topology = "data\pings.csv""#, "single quotes"),
        ("k = 1", r#"topology = "data\net.csv""#, "single quotes"),
        ("k = 1", r"topology = 'data\net.csv'", "`/` between its folders"),
        ("n = 9", "topology = 'gnp(0.5'", "closing bracket"),
        (
            "k = 1",
            "uids = '1,1267650600228229401496703205376'",
            "too large; each is a whole number from 0 to 4294967295",
        ),
        ("k = 1", "uids = 'list(1,4294967296)'", "too large; each is a whole number from 0 to 4294967295"),
        ("k = 1", "uids = '1,-2'", "uid `-2` is not valid"),
        ("n = 9", "claims = { mesages = 'n' }", "did you mean `messages`?"),
        ("n = 9", "claims = { 'mesages / n' = 'O(1)' }", "did you mean `messages`?"),
        ("n = 9", "claims = { messages-n = 'O(n)' }", "as in `messages - n`"),
        ("n = 9", "claims = { messages = 'o(n)' }", "little-o cannot be tested"),
        ("n = 9", "claims = { messages = 'n log n' }", "write every `*`"),
        ("n = 9", "delay = uniform(1,2)", "uniform(1,2)"),
        ("topology = 'gnp(0.5)'", "n = 1000000", "the limit is"),
        ("k = 1", "n = 1000000000000", "the limit is"),
        ("k = 1", "n = { from = 1, to = 1000000000000 }", "the limit is"),
        ("n = 8", "repetitions = 1000000000000", "the limit is"),
        ("n = 8", &deep, "at most 32 deep"),
        ("mode = 'enumerate'", "n = 20", "1.22e17 cases"),
    ];
    let desk = Desk::new();
    for (good, bad, cure) in cases {
        desk.write("e.toml", format!("[[sweep]]\nalgorithm = 'chang-roberts'\n{good}\n{bad}\n"));
        desk.says(2, "run e.toml", &["e.toml:4: ", cure]);
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn a_cell_that_may_break_an_assumption_is_refused_but_sim_only_warns() {
    let cases = [
        ("chang-roberts-timed", "k", "3"),
        ("peterson", "order", "any"),
        ("floodmax", "diameter_bound", "2"),
        ("franklin", "topology", "ring"),
    ];
    for (algorithm, key, value) in cases {
        let desk = Desk::with(&format!("[sweep]\nalgorithm = '{algorithm}'\nn = 8\n{key} = '{value}'"));
        desk.says(2, "run e.toml", &["e.toml:4: ", "beyond_assumptions"]);
        let said = desk.script(0, &format!("ringleader sim {algorithm} -n 8 --{key} {value} || [ $? = 1 ]"));
        assert!(said.contains("warning") && said.contains("outcome"), "{said}");
    }
}

#[test]
fn one_bad_file_stops_all_before_any_trial() {
    let desk = Desk::with("[sweep]\nalgorithm = 'floodmax'\nn = 4");
    desk.ok("run e.toml");
    desk.write("a.toml", desk.read("e.toml"));
    for bad in [
        "",
        "n = 4",
        "[sweep]\nn = 4",
        "[sweep]\nalgorithm = 'flodmax'\nn = 4",
        "[sweep]\nalgorithm = 'floodmax'\nn = 4\n[plot]\ny = 'tim'",
    ] {
        desk.write("e.toml", bad);
        desk.says(2, "run a.toml e.toml", &["e.toml:"]);
    }
    assert!(!desk.path("results/a").exists());
    desk.ok("verify results");
}
