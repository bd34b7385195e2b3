//! What a newcomer types before reading the manual.

use crate::Desk;

#[test]
fn a_guess_gives_the_same_trial_as_the_full_spelling() {
    let desk = Desk::new();
    desk.write("net.csv", "source,target\na,b\nb,c\n");
    desk.write("net (1).csv", "source,target\na,b\n");
    desk.write("copy (2)/net.csv", "source,target\na,b\n");
    desk.write("file (1).csv", "source,target\na,b\n");
    for (guess, full) in [
        ("floodmax --topology 'copy (2)/net.csv'", "floodmax --topology 'file(copy (2)/net.csv)'"),
        ("floodmax --topology 'file (1).csv'", "floodmax --topology 'file(file (1).csv)'"),
        ("floodmax --topology 'net (1).csv'", "--algorithm floodmax --topology 'file(net (1).csv)'"),
        ("chang-roberts -n 5 -k 2", "--algorithm chang-roberts --n 5 --k 2"),
        ("--meters lcr -n 5", "--algorithm chang-roberts --n 5 --meters true"),
        ("LCR --n 5", "--algorithm chang-roberts --n 5"),
        ("hs --n 5", "--algorithm hirschberg-sinclair --n 5 --topology two-way-ring"),
        ("bully --n 5", "--algorithm bully --n 5 --topology complete"),
        ("lcr --uids 3,1,4", "--algorithm chang-roberts --uids 'list(3,1,4)'"),
        ("lcr --n 4 --initiators '[0, 2]'", "--algorithm chang-roberts --n 4 --initiators 'nodes(0,2)'"),
        ("floodmax --topology net.csv", "--algorithm floodmax --topology 'file(net.csv)'"),
        ("bully --n 4 --crash leader", "--algorithm bully --n 4 --crash 'leader(1)'"),
    ] {
        assert_eq!(desk.json(&format!("sim {guess}")), desk.json(&format!("sim {full}")), "{guess}");
    }
}

#[test]
fn a_wrong_guess_is_told_what_would_be_right() {
    let desk = Desk::new();
    desk.write("net.csv", "source,target,latency_ms\na,b,5\nb,c,7\n");
    desk.says(2, "sim bully --nodes 5", &["--n 5"]);
    desk.says(2, "sim raft --n 3 --heartbeat-period 100ms", &["tick", "unit"]);
    desk.says(2, "sim lcr -n 4 --initiators 2", &["set k", "nodes(2)"]);
    desk.says(2, "sim -n 4", &["`algorithm` is required"]);
    assert!(desk.ok("sim raft --topology net.csv").contains("4 of the 6 one-way links"));
    desk.says(2, "sim floodmax --topology 'grid(3,4)'", &["square"]);
    let plot = |line: &str| Desk::with(&format!("[sweep]\nalgorithm = 'lcr'\nn = 4\n[plot]\n{line}"));
    plot("xlim = [1, 2]").says(2, "run e.toml", &["`x_range`"]);
    plot("legend = { a = 'b' }").says(2, "run e.toml", &["`labels`"]);
    desk.says(2, "list buly", &["bully"]);
    desk.says(2, "sim etcd -n 3", &["did you mean `raft-etcd`"]);
    desk.says(2, "sim lcr -n 3 --delay 3", &["constant(3)"]);
    desk.says(2, "sim raft -n 3 --loss 2%", &["0.02"]);
    desk.says(2, "sim raft -n 3 --election-timeout 150-300", &["uniform(150,300)"]);
    desk.says(2, "sim raft -n 4 --faults '9: partition(0,1 | 2,3)'", &["one side only"]);
    desk.says(0, "sim franklin -n 4 --beyond-assumptions", &["franklin, two-way-ring"]);
    desk.says(0, "sim echo-extinction --topology net.csv", &["weight(latency_ms)"]);
    assert!(!desk.ok("sim echo-extinction --topology net.csv --delay 'weight(latency_ms)'").contains("note"));
}

#[test]
fn a_table_of_pings_is_explained_or_refused() {
    let desk = Desk::new();
    let sim = "sim raft --topology pings.csv --delay 'weight(rtt)'";
    desk.write("pings.csv", ",a,b,c\na,0,9,4\nb,9,0,5\nc,4,5,0\n");
    assert!(!desk.ok(sim).contains("note"));
    desk.says(0, &format!("{sim} --uids descending"), &["a (uid 3), b (uid 2), c (uid 1)"]);
    desk.says(0, "graph pings.csv", &["from index 0: a, b, c"]);
    desk.says(0, "sim raft --topology pings.csv", &["each link takes one tick"]);
    desk.write("pings.csv", ",a,b,c\na,0,.009,.004\nb,.009,0,.005\nc,.004,.005,0\n");
    desk.says(2, sim, &["every delay would round up to one tick", "weight(rtt,1000)"]);
    desk.write("pings.csv", ",1,2,3\n1,0,9,4\n2,9,0,5\n3,4,5,0\n");
    desk.says(0, &format!("{sim} --faults '900: crash(1)'"), &["1 is the node that the file calls `2`"]);
}

#[test]
fn an_experiment_that_cannot_answer_its_question_is_told_so_before_it_runs() {
    let plot = |y: &str| format!("[sweep]\nalgorithm = 'raft'\nn = 3\n[[plot]]\nx = 'n'\ny = '{y}'");
    Desk::with(&plot("p99.9(downtime)")).says(2, "run e.toml", &["q99, q999"]);
    Desk::with(&plot("q999(downtime)")).says(0, "run e.toml --dry-run", &["needs 3,688 repetitions"]);
    let desk = Desk::with(
        "[sweep]\nalgorithm = 'floodmax'\ntopology = ['a.csv', 'b.csv']\nclaims = { messages = 'n^2' }",
    );
    desk.script(0, "printf 'from,to\\na,b\\n' | tee a.csv >b.csv; echo b,c >>b.csv");
    desk.says(0, "run e.toml --dry-run", &["each graph file by itself"]);
}

#[test]
fn sim_shows_the_uids_that_it_drew() {
    let desk = Desk::new();
    let drawn = desk.json("sim lcr --n 6 --seed 3");
    let uids = drawn["uids_by_node"].to_string();
    assert_eq!(desk.json(&format!("sim lcr --uids '{uids}' --seed 3"))["fingerprint"], drawn["fingerprint"]);
    desk.says(0, "sim lcr --n 6 --seed 3", &[&uids.trim_matches(['[', ']']).replace(',', ", ")]);
}

#[test]
fn every_algorithm_has_a_story_and_a_command_that_elects() {
    let desk = Desk::new();
    let listing = desk.ok("list");
    let of_algorithms = listing.lines().skip(1).take_while(|line| line.is_empty() || line.starts_with(' '));
    let names: Vec<_> = of_algorithms.filter(|line| !line.is_empty() && !line.starts_with("    ")).collect();
    assert!(names.len() > 20);
    for name in names {
        let story = desk.ok(&format!("list '{}'", name.trim()));
        assert!(story.contains("How it works") && story.contains("Source"), "{story}");
        let command = story.lines().last().unwrap();
        assert!(desk.script(0, command).contains(" elected"), "{command}");
    }
}

#[test]
fn the_starters_for_a_lecture_and_a_paper_pass() {
    for (starter, file) in [("lecturer", "player-raft.html"), ("researcher", "messages.pdf")] {
        let desk = Desk::new();
        desk.ok(&format!("init --starter {starter}"));
        desk.says(0, "run experiment.toml", &["experiment: pass"]);
        assert!(desk.path(&format!("results/experiment/{file}")).exists());
    }
}
