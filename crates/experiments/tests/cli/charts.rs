use crate::Desk;

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap_or_default().trim().to_owned())
        .collect()
}

#[test]
fn awkward_data_still_gives_labelled_charts() {
    let plots = [
        "y = 'control_messages'\ny_scale = 'log'",
        "x = 'algorithm'",
        "kind = 'histogram'\nx = 'time / n'",
        "y = 'rounds'",
        "x = 'n - 1'\ny = 'log(n - 1)'\nx_scale = 'log'",
    ];
    for sizes in ["8", "[1, 2, 64]"] {
        let plots: String =
            plots.iter().enumerate().map(|(i, plot)| format!("[[plot]]\nname = 'p{i}'\n{plot}\n")).collect();
        let desk = Desk::with(&format!(
            "repetitions = 3\n[sweep]\nalgorithm = 'chang-roberts'\nn = {sizes}\n{plots}"
        ));
        desk.ok("run e.toml");
        for i in 0..5 {
            let svg = desk.read(&format!("results/e/p{i}.svg"));
            assert!(texts(&svg).len() >= 6 && !svg.contains("NaN"), "{sizes} {i}");
            assert!(
                std::fs::read(desk.path(&format!("results/e/p{i}.png"))).unwrap().starts_with(b"\x89PNG")
            );
        }
    }
}

#[test]
fn a_merged_cell_stands_on_each_curve_that_gave_it() {
    let desk = Desk::with(
        "repetitions = 1\n[sweep]\nalgorithm = 'chang-roberts'\nn = [4, 16, 64]\nk = [4, 16, 'n']\n[plot]\nname = 'p'\nwhere = { k = 'n' }",
    );
    desk.ok("run e.toml");
    assert!(
        ["4", "16", "64"].iter().all(|tick| texts(&desk.read("results/e/p.svg")).contains(&tick.to_string()))
    );
}

#[test]
fn users_text_stays_text() {
    let sweeps: String = ["=1+1", "<script>x</script>", "../../up", "a_b & 5% | c"]
        .map(|name| format!("[[sweep]]\nname = '{name}'\nalgorithm = 'floodmax'\nn = [2, 3]\n"))
        .concat();
    let desk = Desk::with(&format!("title = '<script>alert(1)</script>'\nrepetitions = 1\n{sweeps}"));
    desk.script(0, "ringleader run e.toml; ringleader plot results --table latex --table markdown; ringleader verify results");
    assert_eq!(
        desk.script(0, "find . -type f | grep -v '^./results/e/[^/]*$' | sort"),
        "./e.toml\n./results/README.md\n"
    );
    assert!(
        texts(&desk.read("results/e/up-time.svg"))
            .contains(&"<script>alert(1)</script>: ../../up".to_owned())
    );
    desk.script(
        1,
        "grep '<script' results/README.md results/e/report.html results/e/summary.md results/e/*.svg",
    );
    for table in ["runs", "summary", "checks"] {
        assert_eq!(desk.table(&format!("results/e/{table}.csv"))[0]["sweep"], "'=1+1");
    }
    assert!(
        desk.read("results/e/summary.tex").contains(r"a\_b \& 5\% $|$ c & floodmax & 3 & 1 & 6 & 6 & 2 \\")
    );
    assert!(desk.read("results/e/summary.md").contains(r"| a\_b &amp; 5% \| c | floodmax | 3 |"));
}

#[test]
fn the_report_stands_alone_and_plot_makes_the_same_files_again() {
    let desk = Desk::new();
    desk.script(0, "ringleader init; ringleader run experiment.toml; cp -r results first; ringleader plot results; diff -r first results");
    desk.script(0, "ringleader run experiment.toml --no-plots; diff -r first results");
    let report = desk.read("results/experiment/report.html");
    assert!(
        ["How does the cost", "is O(n^2)", "data:image/svg", "<table>", "[[sweep]]", "ringleader run"]
            .iter()
            .all(|part| report.contains(part))
    );
    assert!(!report.contains("://"));
    assert!(desk.read("results/README.md").contains("](experiment/messages.png)"));
    desk.says(2, "init", &["exists"]);
    desk.script(0, "ringleader run experiment.toml --no-plots --seed 2 --force; test ! -e results/experiment/messages.png");
}

/// Runs a sweep with one plot, and returns the chart's texts.
fn chart_of(sweep: &str, plot: &str) -> Vec<String> {
    let desk = Desk::with(&format!("[sweep]\n{sweep}\n[plot]\nname = 'p'\n{plot}"));
    desk.ok("run e.toml");
    let svg = desk.read("results/e/p.svg");
    assert!(!svg.contains("NaN"));
    desk.ok("plot results");
    assert_eq!(desk.read("results/e/p.svg"), svg, "the manifest keeps the plot");
    texts(&svg)
}

#[track_caller]
fn assert_shows(texts: &[String], wanted: &[&str]) {
    assert!(wanted.iter().all(|text| texts.iter().any(|found| found == text)), "{wanted:?} in {texts:?}");
}

/// The words may be spread over several lines.
#[track_caller]
fn assert_says(texts: &[String], words: &str) {
    assert!(texts.join(" ").contains(words), "{words} in {texts:?}");
}

#[test]
fn what_is_left_out_is_said_on_the_chart() {
    let sweep = "algorithm = 'floodmax'\nn = [8, 16]\nloss = [0.05, 0.9]\nbeyond_assumptions = true\nrepetitions = 20";
    for plot in
        ["y = 'time'", "kind = 'cdf'\nx = 'time'\nseries = 'loss'", "kind = 'histogram'\nseries = 'loss'"]
    {
        let texts = chart_of(sweep, plot);
        assert_says(&texts, "Left out (every election failed): all of loss = 0.9.");
        assert_says(&texts, "Failed elections are left out: up to");
    }
    assert_says(&chart_of(sweep, "y = 'time'\nx = 'loss'"), "failed): 1 point of n = 8; 1 point of n = 16.");
    assert_says(&chart_of(sweep, "kind = 'heatmap'\nz = 'time'"), "every election failed");
    assert!(!chart_of(sweep, "y = 'failed'").join(" ").to_lowercase().contains("left out"));
    assert_says(&chart_of(sweep, "y = 'failed'\nx_range = [4, 10]"), "2 points lie beyond the axes.");
    for kind in ["cdf", "histogram"] {
        let plot = format!("kind = '{kind}'\nx = 'time'\nx_range = [0, 10]");
        assert_says(&chart_of(sweep, &plot), "Part of the data lies beyond the axes.");
    }
}

#[test]
fn long_names_keep_the_part_in_which_they_differ() {
    let start = "1000: crash(leader); 2000: restart(all); 3000: crash(leader); 4000:";
    let sweep = format!(
        "algorithm = 'raft'\nn = 3\nrepetitions = 2\nfaults = ['{start} heal', '{start} crash(all)']"
    );
    for plot in ["y = 'elections'", "y = 'elections'\nx = 'faults'"] {
        let texts = chart_of(&sweep, plot);
        assert_says(&texts, "4000: heal");
        assert_says(&texts, "4000: crash(all)");
    }
}

#[test]
fn a_series_that_hides_a_parameter_says_so_and_has_no_zigzag() {
    let sweep =
        "algorithm = 'chang-roberts'\nn = [4, 8, 16]\nuids = ['ascending', 'descending']\nrepetitions = 1";
    let desk = Desk::with(&format!("[sweep]\n{sweep}\n[plot]\nname = 'p'\nseries = 'algorithm'"));
    desk.ok("run e.toml");
    let svg = desk.read("results/e/p.svg");
    assert_says(&texts(&svg), "Points of one series at the same x differ in uids.");
    assert!(
        svg.lines().filter(|line| line.starts_with("<polyline")).all(|line| line.matches(',').count() == 2)
    );
}

#[test]
fn a_legend_has_no_key_that_could_mean_two_formulas() {
    let sweep = "algorithm = ['chang-roberts', 'le-lann']\nn = [4, 8]\nrepetitions = 2";
    let texts = chart_of(sweep, "panels = 'algorithm'");
    assert_says(&texts, "lines: theory");
    assert!(!texts.iter().any(|text| text.contains('·')), "{texts:?}");
}

#[test]
fn each_value_of_a_key_gets_a_panel() {
    let sweep =
        "algorithm = ['chang-roberts', 'chang-roberts-relay']\nn = [8, 16]\nk = [1, 2, 4]\nrepetitions = 2";
    let asked = chart_of(sweep, "panels = 'algorithm'");
    assert_shows(&asked, &["chang-roberts", "chang-roberts-relay", "k = 1", "k = 4"]);
    assert_eq!(chart_of(sweep, ""), asked, "two things vary, so one of them gets panels");
    assert_shows(&chart_of(sweep, "panels = 'none'"), &["chang-roberts, k = 1"]);
    assert_shows(&chart_of(sweep, "panels = 'k'\nlabels = { 'k = 1' = 'alone' }"), &["alone", "k = 2"]);
    assert_shows(&chart_of(sweep, "kind = 'cdf'\npanels = 'n'\nseries = 'k'"), &["n = 8", "n = 16", "k = 2"]);
    assert_says(
        &chart_of(sweep, "kind = 'heatmap'\npanels = 'algorithm'"),
        "chang-roberts-relay: election messages",
    );
}

#[test]
fn a_plots_font_is_kept_with_the_result() {
    let plot = |font: &str| format!("[sweep]\nalgorithm = 'le-lann'\nn = [4, 8]\n[plot]\nname = 'p'\n{font}");
    let plain = Desk::with(&plot(""));
    plain.ok("run e.toml");
    let desk = Desk::new();
    let path = desk.path("mono.ttf");
    std::fs::write(&path, dejavu::sans_mono::regular()).unwrap();
    std::fs::write(desk.path("e.toml"), plot(&format!("font = '{}'", path.display()))).unwrap();
    desk.script(0, "ringleader run e.toml; ringleader run e.toml --out shards --shard 1/1; rm mono.ttf");
    let svg = desk.read("results/e/p.svg");
    assert_ne!(svg, plain.read("results/e/p.svg"));
    desk.script(0, "ringleader plot results; ringleader merge shards/e; ringleader run results/e/experiment.toml --out again");
    assert_eq!(desk.read("results/e/p.svg"), svg);
    assert!(desk.path("again/experiment/fonts/mono.ttf").exists());
    assert_eq!(desk.read("shards/e/p.svg"), svg);
    desk.script(1, "grep -r \"$PWD\" results");
    desk.says(2, "run e.toml", &["font", "mono.ttf"]);
}

#[test]
fn a_quantile_has_an_interval_and_no_theory() {
    let sweep = "algorithm = 'chang-roberts'\nn = [4, 8]\nrepetitions = 368";
    let texts = chart_of(sweep, "y = 'q99(election_messages)'");
    assert_shows(&texts, &["99th percentile of election messages", "bars: 95% intervals"]);
    assert!(!texts.iter().any(|text| text.contains("theory") || text.contains("too few")));
}

#[test]
fn a_chart_says_when_the_trials_are_too_few() {
    let sweep = "algorithm = 'chang-roberts'\nn = [4, 8]\nrepetitions = 367";
    let note = "Left out (too few trials: the 99th percentile needs 368 in a cell): 2 points.";
    assert_shows(&chart_of(sweep, "y = 'q99(time)'"), &[note, "There is nothing to draw."]);
    assert_says(
        &chart_of(sweep, "y = ['median(time)', 'q99(time)']"),
        "368 in a cell): all of 99th percentile of time (ticks).",
    );
}

#[test]
fn a_cdf_draws_its_tail_when_asked_in_either_way() {
    let sweep = "algorithm = 'chang-roberts'\nn = [4, 8]\nrepetitions = 100";
    let plain = chart_of(sweep, "kind = 'cdf'\nx = 'messages / n'");
    assert_shows(&plain, &["share of trials at or below this value", "messages / n", "n = 4", "n = 8"]);
    let tail = chart_of(sweep, "kind = 'cdf'\nx = 'messages'\ntail = true");
    assert_says(&tail, "share of trials above this value (log\u{a0}scale)");
    assert_eq!(tail, chart_of(sweep, "kind = 'cdf'\ny = 'messages'\ny_scale = 'log'"));
}

#[test]
fn a_heatmap_prints_the_known_extremes_in_the_order_of_its_numbers() {
    // Chang–Roberts sends from 2n − 1 to n(n + 1) / 2 election messages, and n times the nth harmonic
    // number on average.
    let sweep =
        "algorithm = 'chang-roberts'\nn = [6, 4]\ndelay = ['constant(1)', 'constant(2)']\nmode = 'enumerate'";
    let z = "['min(election_messages)', 'max(election_messages)', 'election_messages', 'q999(-election_messages)']";
    let texts = chart_of(sweep, &format!("kind = 'heatmap'\nz = {z}"));
    assert_shows(&texts, &["nodes, n", "delay", "constant(2)"]);
    assert_says(&texts, "maximum of election messages");
    for [small, large] in [["7", "11"], ["10", "21"], ["8.33", "14.7"], ["−7", "−11"]] {
        let squares = [small, large, small, large];
        assert!(texts.windows(4).any(|run| run == squares), "{small} in {texts:?}");
    }
}

#[test]
fn a_heatmap_explains_its_gaps() {
    let sweep = "algorithm = 'chang-roberts'\nn = [4, 8]\nk = [2, 8]\nrepetitions = 5";
    let texts = chart_of(sweep, "kind = 'heatmap'\nvalue = ['time', 'median(time)', 'log(0 * time)']");
    let too_few = "too few trials: the median needs 6 in a cell";
    assert_shows(&texts, &["no such cell", "no trial has a value", too_few]);
}

#[test]
fn the_legend_names_every_theory_and_takes_the_users_names() {
    let sweep = "algorithm = ['chang-roberts', 'le-lann']\nn = [4, 8]\nrepetitions = 2";
    assert_shows(&chart_of(sweep, ""), &["le-lann", "n·k", "chang-roberts", "n·H(n)"]);
    let plot =
        "theory = { square = 'n^2', linear = 'n' }\nlabels = { le-lann = 'Le Lann' }\ny_range = [0, 50]";
    assert_shows(&chart_of(sweep, plot), &["square", "linear", "Le Lann", "chang-roberts", "50"]);
    let plot = "x = 'algorithm'\nlabels = { le-lann = 'Le Lann' }";
    assert_shows(&chart_of(sweep, plot), &["Le Lann", "chang-roberts"]);
}

#[test]
fn a_legend_leaves_a_corner_that_has_data() {
    // The curve rises from the bottom left to the top right.
    let sweep = "algorithm = 'le-lann'\nn = [4, 8, 16]\nrepetitions = 2";
    let svg = |place: &str| {
        let desk = Desk::with(&format!("[sweep]\n{sweep}\n[plot]\nname = 'p'\nlegend = '{place}'"));
        desk.ok("run e.toml");
        desk.read("results/e/p.svg")
    };
    assert_eq!(svg("top-right"), svg("top-left"));
    assert_ne!(svg("bottom-right"), svg("top-left"));
}

#[test]
fn an_axis_has_the_users_very_words() {
    let texts = chart_of("algorithm = 'le-lann'\nn = [4, 64]", "y_label = 'Cost'\ny_scale = 'log'");
    assert!(texts.iter().any(|text| text == "Cost"), "{texts:?}");
}

#[test]
fn a_pdf_has_its_printed_size_and_needs_no_font() {
    let size = "width = '240pt'\nheight = '3in'\nfont_size = 9.75";
    let desk = Desk::with(&format!("[sweep]\nalgorithm = 'le-lann'\nn = [4, 8]\n[plot]\nname = 'p'\n{size}"));
    desk.ok("run e.toml");
    desk.ok("sim --algorithm le-lann --n 3 --diagram slides/d.pdf --width 240pt --height 3in --legend none");
    for file in ["results/e/p.pdf", "slides/d.pdf"] {
        let bytes = std::fs::read(desk.path(file)).unwrap();
        let pdf = String::from_utf8_lossy(&bytes);
        assert!(pdf.contains("/MediaBox [0 0 240 216]") && !pdf.contains("/Font"), "{file}");
    }
}

#[test]
fn a_note_names_the_letters_that_the_font_lacks() {
    let desk = Desk::with("title = 'Ring 环形'\n[sweep]\nalgorithm = 'le-lann'\nn = 4");
    desk.says(0, "run e.toml --dry-run", &["font lacks 环 形,"]);
}

#[test]
fn a_plot_that_makes_no_sense_is_refused_with_what_would_be_right() {
    for (plot, advice) in [
        ("y = 'q99(time) / n'", "`q99(time / n)`"),
        ("y = 'q90(time)'", "q95, q99, q999"),
        ("y = 'q99(tme)'", "`time`"),
        ("x = 'median(time)'", "a line plot's y"),
        ("width = 85", "as in 85mm"),
        ("width = '30mm'\nfont_size = 12", "too narrow"),
        ("y_range = [5, 1]", "the lower comes first"),
        ("y_range = [0, 9]\ny_scale = 'log'", "above 0"),
        ("x = 'algorithm'\nx_range = [0, 1]", "`where`"),
        ("labels = { lelann = 'L' }", "\"le-lann, k = 1\""),
        ("labels = ['one']", "4 curves"),
        ("panels = 'n'", "along an axis"),
        ("panels = ['k', 'algorithm']", "one parameter"),
        ("panels = 'algoritm'", "`algorithm`"),
        ("font = 'e.toml'", "not a TrueType"),
        ("z = 'time'", "kind = \"heatmap\""),
        ("kind = 'histogram'\ntail = true", "kind = \"cdf\""),
        ("kind = 'cdf'\nx = 'algorithm'", "is a measure"),
        ("kind = 'cdf'\nx = 'time'\ny = 'messages'", "give only `x`"),
        ("kind = 'cdf'\ntail = true\ny_scale = 'linear'", "leave out `y_scale`"),
        ("kind = 'cdf'\ntheory = 'n'", "leave it out"),
        ("kind = 'heatmap'\nx = 'n'\ny = 'k'", "where = { algorithm = \"chang-roberts\" }"),
        ("kind = 'heatmap'", "`where`"),
        ("kind = 'heatmap'\nwhere = { n = 4, k = 1 }", "two parameters that vary"),
        ("kind = 'heatmap'\ny = 'time'", "goes in `z`"),
        ("kind = 'heatmap'\nx = 'n'\ny = 'n'", "needs two"),
        ("kind = 'heatmap'\nz = 'time'\nvalue = 'time'", "give only `z`"),
        ("kind = 'heatmap'\nz_label = ['a', 'b']", "one label for each"),
        ("kind = 'heatmap'\nseries = 'n'", "`where`"),
        ("kind = 'heatmap'\ny_scale = 'log'", "`z_scale`"),
    ] {
        let sweep = "algorithm = ['chang-roberts', 'le-lann']\nn = [4, 8]\nk = [1, 2]";
        let desk = Desk::with(&format!("[sweep]\n{sweep}\n[plot]\n{plot}"));
        desk.says(2, "run e.toml --dry-run", &["e.toml:", advice]);
    }
}
