//! `explore` and `search --goal failure` catch planted bugs, shrink them, and repeat them.

use serde_json::Value;
use tempfile::tempdir;

use crate::{run, shell};

/// Each race, with the flags under which it can strike.
const RACES: [(&str, &str); 6] = [
    ("late-token", "--order any"),
    ("two-late-tokens", "--order any"),
    ("late-start", "--start any"),
    ("slow-link", "--topology two-way-ring"),
    ("stale-wave", "--topology torus --order any"),
    ("long-detour", "--topology complete"),
];

#[track_caller]
pub fn json(status: i32, arguments: &str) -> Value {
    let (found, printed) = shell(&tempdir().unwrap(), &format!("faulty {arguments} --json 2>/dev/null"));
    assert_eq!(found, status, "{arguments}: {printed}");
    serde_json::from_str(&printed).unwrap()
}

/// Runs the command that a failure was printed as, which must fail in the same way. Returns its n.
#[track_caller]
fn repeat(found: &Value) -> u64 {
    let (_, flags) = found["command"].as_str().unwrap().split_once(" sim ").unwrap();
    let repeated = json(1, &format!("sim {flags} --diagram d.svg"));
    assert_eq!((&repeated["outcome"], &repeated["time"]), (&found["outcome"], &Value::Null), "{found}");
    repeated["n"].as_u64().unwrap()
}

#[test]
fn every_kind_of_failure_is_found_and_shrunk_to_the_size_at_which_it_begins() {
    for (name, outcome) in [
        ("panics", "panicked"),
        ("bad-port", "bad-port"),
        ("endless", "event-limit"),
        ("multiplies", "event-limit"),
        ("two-leaders", "several-leaders"),
        ("fickle", "changed-decision"),
        ("lost-announcement", "disagreement"),
    ] {
        let found = json(1, &format!("explore --algorithm '{name}(3)' --n 5 --event-limit 5000"));
        assert_eq!((&found["failed"], &found["complete"]), (&true.into(), &false.into()), "{name}");
        assert_eq!((found["outcome"].as_str(), repeat(&found)), (Some(outcome), 3), "{name}");
    }
    assert_eq!(repeat(&json(1, "search --goal failure --algorithm 'two-leaders(37)' --n 64")), 37);
}

#[test]
fn an_algorithm_that_cannot_be_compared_is_explored_all_the_same() {
    let found = json(0, "explore --algorithm 'sets-timer(1)' --n 4 --order any");
    assert_eq!((&found["complete"], &found["min"], &found["max"]), (&true.into(), &7.into(), &10.into()));
}

#[test]
fn a_panic_counts_and_shows_only_if_some_schedule_reaches_it() {
    let explore = "explore --algorithm strict --topology two-way-ring --n 5";
    let (status, printed) = shell(&tempdir().unwrap(), &format!("faulty {explore} 2>&1"));
    assert!(
        status == 0 && printed.contains("every schedule elects") && !printed.contains("panic"),
        "{printed}"
    );
    assert_eq!(json(1, &format!("{explore} --order any"))["outcome"], "panicked");
}

#[test]
fn a_formula_that_some_schedule_misses_fails() {
    let (status, printed) =
        shell(&tempdir().unwrap(), "faulty explore --algorithm 'extra-message(1)' --n 4 --uids descending");
    assert!(status == 1 && printed.contains("exactly 10, but uids list(4,3,2,1) can give 11"), "{printed}");
}

#[test]
fn a_clock_is_refused_and_a_coin_of_many_sides_proves_nothing() {
    for command in ["explore", "search --goal failure", "sim --schedule 'steps()'"] {
        let (status, printed) =
            shell(&tempdir().unwrap(), &format!("faulty {command} --algorithm 'reads-clock(1)' --n 3"));
        assert!(status == 2 && printed.contains("reads the clock"), "{printed}");
    }
    let found = json(0, "explore --algorithm 'rolls-dice(1)' --n 3");
    assert_eq!((&found["complete"], &found["verdict"]), (&false.into(), &"inconclusive".into()));
}

#[test]
fn sampling_misses_each_race_and_a_search_finds_it() {
    for (name, flags) in RACES {
        let keys = flags.split("--").skip(1).map(|flag| flag.trim().replacen(' ', " = '", 1) + "'\n");
        let keys = keys.collect::<String>().replace("start = 'any'", "start = 'uniform(0,100)'");
        let sweep =
            format!("algorithm = '{name}'\nn = 16\ndelay = 'uniform(1,100)'\nrepetitions = 10000\n{keys}");
        let (_, status, printed) = run(&sweep);
        assert_eq!(status, 0, "{printed}");

        let found = json(1, &format!("search --goal failure --algorithm {name} --n 16 {flags}"));
        assert!(repeat(&found) < 16, "{found}");
    }
}

#[test]
fn a_shrunk_race_has_no_more_overtaking_than_it_needs() {
    let found = json(1, "explore --algorithm late-token --n 5 --order any");
    assert_eq!(repeat(&found), 2);
    // The winner's token and then the announcement must both overtake the loser's token.
    assert_eq!(found["schedule"].as_str().unwrap().matches('#').count(), 2, "{found}");
}
