//! What a newcomer types before reading the manual.

use crate::Desk;

#[test]
fn a_guess_gives_the_same_trial_as_the_full_spelling() {
    let desk = Desk::new();
    desk.write("net.csv", "source,target\na,b\nb,c\n");
    desk.write("net (1).csv", "source,target\na,b\n");
    for (guess, full) in [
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
    desk.says(2, "list buly", &["bully"]);
    desk.says(0, "sim echo-extinction --topology net.csv", &["weight(latency_ms)"]);
    assert!(!desk.ok("sim echo-extinction --topology net.csv --delay 'weight(latency_ms)'").contains("note"));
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
