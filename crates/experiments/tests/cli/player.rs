//! What the player's page holds. `.ci/player` drives it in a browser.

use serde_json::Value;

use crate::Desk;

fn recording(desk: &Desk, file: &str) -> Value {
    let page = desk.read(file);
    let (_, rest) = page.split_once(r#"type="application/json""#).unwrap();
    let (json, _) = rest.split_once('>').unwrap().1.split_once("</script>").unwrap();
    serde_json::from_str(json).unwrap()
}

#[test]
fn the_player_holds_every_message_of_the_trial() {
    let desk = Desk::new();
    for flags in [
        "--algorithm chang-roberts --n 8 --uids descending",
        "--algorithm floodmax --topology grid --n 9",
        "--algorithm echo-extinction --topology complete --n 4 --delay 'uniform(1,9)'",
    ] {
        let row = desk.json(&format!("sim {flags} --diagram slides/a.html"));
        let recording = recording(&desk, "slides/a.html");
        assert_eq!(recording["messages"].as_array().unwrap().len(), row["messages"], "{flags}");
        assert_eq!(recording["nodes"].as_array().unwrap().len(), row["n"], "{flags}");
    }
}

#[test]
fn a_run_that_is_too_large_is_refused_with_a_window_that_works() {
    let desk = Desk::new();
    for flags in [
        "--algorithm chang-roberts --n 65",
        "--algorithm floodmax --topology complete --n 64 --diameter-bound n-1",
    ] {
        let refusal = desk.script(2, &format!("ringleader sim {flags} --diagram a.html"));
        let window = refusal.trim().split_once("such as ").unwrap().1;
        desk.ok(&format!("sim {flags} --diagram a.html {window}"));
    }
}

#[test]
fn a_study_links_its_showpiece_and_its_smallest_failure() {
    let desk = Desk::with(
        "[[sweep]]\nname = 'On show'\nalgorithm = 'chang-roberts'\nn = [5, 9]\nplayer = true\n\
         [[sweep]]\nalgorithm = 'chang-roberts'\nn = [7, 3]\nloss = 1\nbeyond_assumptions = true",
    );
    desk.ok("run e.toml");
    desk.ok("plot results/e");
    for (file, nodes) in [("player-on-show.html", 5), ("player.html", 3)] {
        assert_eq!(recording(&desk, &format!("results/e/{file}"))["nodes"].as_array().unwrap().len(), nodes);
        assert!(desk.read("results/e/report.html").contains(&format!("href=\"{file}\"")));
        assert!(desk.read("results/README.md").contains(&format!("(e/{file})")));
    }
}
