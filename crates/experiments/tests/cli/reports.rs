//! What `report.html` and the terminal tell a reader, above all one whose study failed.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Desk;

/// Le Lann sends n² election messages, and n more to announce the leader.
const LE_LANN: &str = "repetitions = 1\n[sweep]\nalgorithm = 'le-lann'\nuids = 'ascending'\n";

/// Runs an experiment that must end with `status`, and returns its page.
fn page_of(status: i32, experiment: &str) -> String {
    let desk = Desk::with(experiment);
    desk.script(status, "ringleader run e.toml");
    desk.read("results/e/report.html")
}

/// The fields of each row, of each table in `html`.
fn rows(html: &str) -> Vec<Vec<String>> {
    let fields = |line: &str| {
        let cells = line
            .split("<t")
            .filter(|tag| tag.starts_with('d') || tag.starts_with("h>") || tag.starts_with("h "));
        cells.map(|cell| cell.split(['>', '<']).nth(1).unwrap().replace('\u{a0}', " ")).collect()
    };
    html.lines().filter(|line| line.contains("<tr>")).map(fields).collect()
}

fn summary_rows(page: &str) -> Vec<Vec<String>> {
    rows(page.split_once("Summary</h2>").unwrap().1)
}

#[test]
fn like_failures_are_counted_as_one_and_hide_no_claim() {
    // From n = 11 on, the n² + n messages pass the budget.
    let page = page_of(
        1,
        &format!(
            "{LE_LANN}n = {{ from = 2, to = 108 }}\nevent_limit = 125\nclaims = {{ messages = 'n^2', time = 'n' }}\n[plot]"
        ),
    );
    assert!(page.contains("98 election checks of le-lann fail alike, with event-limit."), "{page}");
    assert!(page.contains("98 failed (see above) and 9 passed"));
    assert!(page.contains("Claimed of messages: n^2") && page.contains("Claimed of time: n"));
    assert!(page.contains("Expected: one leader, known to all") && !page.contains("failed:"));
}

#[test]
fn a_failed_claim_shows_its_measure_against_the_law_and_the_rival() {
    let page = page_of(1, &format!("{LE_LANN}n = [4, 8, 16, 32, 64]\nclaims = {{ messages = 'n' }}"));
    let table = rows(&page);
    assert_eq!(table[0], ["n", "mean messages", "÷ n", "÷ n^2"]);
    assert_eq!(table[1], ["4", "20", "5", "1.25"]);
    for part in
        ["The means against the laws", "What to do:", "try n^2 in its place", "misfit is", "-messages.pdf"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(summary_rows(&page)[0][..2], ["cell", "messages"]);
}

#[test]
fn the_summary_begins_with_what_is_claimed_and_plotted() {
    let page = page_of(
        0,
        "[sweep]\nalgorithm = 'chang-roberts'\nn = [4, 5]\nmode = 'enumerate'\nrepetitions = 1\n\
         claims = { 'election_messages / n' = 'log(n)' }\n[plot]\ny = 'max(election_messages)'",
    );
    assert!(page.contains("The table has 2 rows"));
    let table = summary_rows(&page);
    assert_eq!(table[0][1..3], ["election messages / n", "maximum of election messages"]);
    // The mean is n·H(n), and the greatest is n(n + 1)/2.
    assert_eq!(table[1][..3], ["n = 4", "2.08333", "10"]);
}

#[test]
fn the_page_holds_its_charts_and_links_every_table() {
    let desk = Desk::with("[sweep]\nalgorithm = ['le-lann', 'peterson']\nn = 4\ncrash = 'leader(1)'\n[plot]");
    desk.ok("run e.toml");
    let page = desk.read("results/e/report.html");
    let files = desk.script(0, "ls results/e | grep -E '[.]csv$'");
    assert!(files.contains("failovers.csv") && files.contains("comparisons.csv"));
    for file in files.lines() {
        assert!(page.contains(&format!("<a href=\"{file}\">{file}</a>")), "{file}");
    }
    let pdf =
        BASE64_STANDARD.encode(std::fs::read(desk.path("results/e/election-messages-by-n.pdf")).unwrap());
    assert!(page.contains(&format!("href=\"data:application/pdf;base64,{pdf}\"")));
    assert!(!page.contains(".svg\"") && !page.contains(".png\""));
}

/// The page up to its first heading, which is what its first screen holds.
fn opening(page: &str) -> &str {
    page.split_once("<h1").unwrap().1.split_once("<h2").unwrap().0
}

#[test]
fn the_page_opens_with_the_question_the_answer_and_the_main_chart() {
    let study = |claim: &str| {
        format!(
            "question = 'How many?'\nanswer = 'Few.'\n{LE_LANN}n = [4, 8, 16, 32, 64]\nclaims = {{ messages = {claim} }}"
        )
    };
    let page = page_of(0, &study("['n^2', 'O(n^2 * log(n))']"));
    let places = ["How many?", "class=\"answer\" dir=\"auto\">Few.", "All 2 claims hold", "<img"]
        .map(|part| opening(&page).find(part).expect(part));
    assert!(places.is_sorted());
    assert!(
        page.contains("<b>n² messages (")
            && page.contains("<b>O(n² ln n) messages (")
            && page.contains("natural logarithm")
    );

    let refuted = page_of(1, &study("'O(n)'"));
    assert!(opening(&refuted).contains("class=\"answer\">The claim fails: O(n) messages"));
    assert!(opening(&refuted).contains("does not establish the author's answer"));
    let unasked = page_of(0, &format!("{LE_LANN}n = [4, 8]"));
    assert!(
        opening(&unasked).contains("The mean of “election messages” runs from 16 (n = 4) to 64 (n = 8).")
    );
}

#[test]
fn the_answer_says_when_its_figures_are_not_of_typical_trials() {
    let searched = page_of(
        0,
        "[sweep]\nalgorithm = 'chang-roberts'\nn = 4\nmode = 'search(worst,200)'\nrepetitions = 1",
    );
    assert!(
        opening(&searched)
            .contains("The value of “election messages” is 10. A search shows the costliest run")
    );
    let lossy = page_of(
        0,
        &format!("{LE_LANN}n = 8\nloss = 0.01\nbeyond_assumptions = true\nrepetitions = 50\n[plot]"),
    );
    assert!(opening(&lossy).contains("Failed elections are left out: up to"));
}

#[test]
fn the_sketch_of_a_failed_bound_starts_it_at_the_first_mean() {
    // Le Lann sends n² + n messages, which is 5n at n = 4.
    let page = page_of(1, &format!("{LE_LANN}n = [4, 8, 16, 32, 64]\nclaims = {{ messages = 'O(n)' }}"));
    let (_, image) = page.split_once("The means against the laws").unwrap();
    let data = image.split_once("base64,").unwrap().1.split_once('"').unwrap().0;
    assert!(String::from_utf8(BASE64_STANDARD.decode(data).unwrap()).unwrap().contains("\nclaim: 5n\n"));
}

#[test]
fn what_is_plotted_has_an_interval_in_the_summary() {
    let sweep = "[sweep]\nalgorithm = 'chang-roberts'\nn = 16\ndelay = 'uniform(1,9)'\n[plot]\n";
    for (plot, name) in [
        ("y = 'time'", "time"),
        ("y = '1 - failed'", "1 - failed"),
        ("kind = 'histogram'\nx = 'time / 10'", "time / 10"),
    ] {
        let page = page_of(0, &format!("{sweep}{plot}"));
        assert_eq!(summary_rows(&page)[0][1..3], [name, "95% interval"]);
    }
}

#[test]
fn a_run_without_claims_prints_its_main_means() {
    let printed = |sweep: &str| Desk::with(&format!("{LE_LANN}{sweep}")).ok("run e.toml --no-plots");
    let has_row = |text: &str, row: &str| {
        text.lines().any(|line| line.split_whitespace().take(3).eq(row.split_whitespace()))
    };
    let few = printed("n = [4, 8]");
    assert!(has_row(&few, "le-lann 4 16") && has_row(&few, "le-lann 8 64"), "{few}");
    let many = printed("n = { from = 2, to = 20 }");
    assert!(has_row(&many, "le-lann 20 400") && many.contains("18 other cells"), "{many}");
    assert!(!printed("n = [4, 8]\nclaims = { messages = 'n^2' }").contains("Means"));
}

#[test]
fn the_summary_says_whose_theory_was_worked_out_from_the_trials() {
    let page = page_of(0, "[sweep]\nalgorithm = ['peterson', 'le-lann', 'chang-roberts']\nn = [8, 16]");
    assert!(page.contains("† marks a formula that depends on the trial"));
    assert!(!page_of(0, &format!("{LE_LANN}n = 8")).contains("depends on the trial"));
}
