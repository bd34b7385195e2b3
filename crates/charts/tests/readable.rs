//! Figures of many shapes have no flaw that a program can see, and each kind of flaw is found when planted.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use ringleader_charts::{
    Anchor, AxisOptions, Canvas, Curve, Figure, Flaw, Font, Format, INK, LegendPlace, Measurement, Page,
    Panel, PictureSize, Scale, Series, Theory,
};

const NAMES: [&str; 9] = [
    "worst",
    "n = 65,536",
    "hirschberg-sinclair",
    "a",
    "raft-prevote-checkquorum",
    "two words",
    "b",
    "torus",
    "uniform(1,100)",
];
const COLUMN: PictureSize =
    PictureSize { width: Some(85.0 * 96.0 / 25.4), height: None, font_size: Some(8.0) };

/// One panel, with a series through each list of y, at x = 1, 2, 3 and so on.
fn figure_of(lines: &[&[f64]]) -> Figure {
    let curve = |(series, ys): (usize, &&[f64])| {
        let points = ys.iter().zip(1..).map(|(&y, x)| Measurement::exact(f64::from(x), y)).collect();
        Curve { series, points, ..Curve::default() }
    };
    Figure {
        series: (0..lines.len()).map(|family| Series { name: format!("series {family}"), family }).collect(),
        panels: vec![Panel { curves: lines.iter().enumerate().map(curve).collect(), ..Panel::default() }],
        ..Figure::default()
    }
}

fn random_figure(seed: u64) -> Figure {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (series_count, panel_count, point_count) =
        (rng.random_range(1..=9), rng.random_range(1..=5), rng.random_range(1..=9));
    let has_names = rng.random_ratio(1, 4);
    let (first_x, factor) = (10.0_f64.powi(rng.random_range(-3..6)), rng.random_range(1.05..6.0_f64));
    let x_of = |index: usize| if has_names { index as f64 } else { first_x * factor.powi(index as i32) };
    let (height, spread) = (10.0_f64.powi(rng.random_range(-4..8)), rng.random_range(1.01..4.0_f64));
    let mut panels = Vec::new();
    for title in &NAMES[..panel_count] {
        let mut panel = Panel {
            title: if panel_count > 1 { title.to_string() } else { String::new() },
            ..Panel::default()
        };
        for series in 0..series_count {
            let (start, slope) =
                (height * rng.random_range(1.0..spread), rng.random_range(1.0 / spread..spread));
            let points =
                Vec::from_iter((0..point_count).map(|index| (x_of(index), start * slope.powi(index as i32))));
            let measured = |&(x, y): &(f64, f64)| Measurement {
                interval: Some((0.9 * y, 1.1 * y)),
                ..Measurement::exact(x, y)
            };
            panel.curves.push(Curve {
                series,
                points: points.iter().map(measured).collect(),
                ..Curve::default()
            });
            if rng.random_ratio(1, 3) {
                panel.theories.push(Theory { name: "n(n+1)/2".into(), points, owner: Some(series), rank: 0 });
            }
        }
        panels.push(panel);
    }
    let names = if has_names {
        NAMES[..point_count].iter().map(|name| name.to_string()).collect()
    } else {
        Vec::new()
    };
    let places = [
        LegendPlace::Auto,
        LegendPlace::Auto,
        LegendPlace::Below,
        LegendPlace::Right,
        LegendPlace::Corner([1, 1]),
    ];
    Figure {
        title: "A title that is long enough to need a second line in a column".into(),
        x: AxisOptions { label: "nodes, n".into(), names, ..AxisOptions::default() },
        y: AxisOptions {
            label: "election messages".into(),
            scale: [Scale::Auto, Scale::Log][rng.random_range(0..2)],
            ..AxisOptions::default()
        },
        series: (0..series_count).map(|family| Series { name: NAMES[family].into(), family }).collect(),
        panels,
        legend: places[rng.random_range(0..places.len())],
        notes: vec!["Left out (every election failed): all of le-lann.".into()],
        size: [PictureSize::default(), COLUMN][rng.random_range(0..2)],
        ..Figure::default()
    }
}

#[test]
fn random_figures_have_no_flaws() {
    let font = Font::default();
    let flaws_of = |seed| (seed, Figure { font: font.clone(), ..random_figure(seed) }.flaws());
    let flawed = Vec::from_iter((0..500).map(flaws_of).filter(|(_, flaws)| !flaws.is_empty()));
    assert_eq!(flawed, []);
}

#[test]
fn texts_that_overlap_or_are_cut_off_are_found() {
    let page = Page::new(PictureSize::default(), 200.0, Font::default());
    let flaws = |second: (f64, f64), anchor| {
        let draw = |canvas: &Canvas| {
            canvas.text("first", (100.0, 50.0), 13.0, Anchor::Centre, INK);
            canvas.text("second", second, 13.0, anchor, INK);
        };
        Canvas::picture(&page, 100.0, draw).flaws()
    };
    assert_eq!(flaws((100.0, 65.0), Anchor::Centre), []);
    assert_eq!(flaws((100.0, 65.0), Anchor::Upright), [Flaw::Overlap("first".into(), "second".into())]);
    assert_eq!(flaws((180.0, 50.0), Anchor::Left), [Flaw::CutOff("second".into())]);
    let wordy = Figure { title: "word ".repeat(99), ..figure_of(&[&[1.0, 2.0]]) };
    assert!(matches!(wordy.flaws()[..], [Flaw::CutOff(_)]));
}

#[test]
fn series_that_cannot_be_told_apart_are_found() {
    let mut twins = figure_of(&[&[1.0, 2.0], &[2.0, 4.0]]);
    twins.series[1].name = "series 0".into();
    assert_eq!(twins.flaws(), [Flaw::Alike("series 0".into(), "series 0".into())]);

    let looks_repeat = |count| {
        figure_of(&vec![&[1.0, 2.0][..]; count]).flaws().iter().any(|flaw| matches!(flaw, Flaw::Alike(..)))
    };
    assert!(!looks_repeat(84) && looks_repeat(85));
}

#[test]
fn an_axis_without_ticks_is_found() {
    // There is no room for two such long labels.
    let mut figure = figure_of(&[&[1.0, 1.0]]);
    figure.x.range = Some((100_000.001, 100_000.002));
    figure.size.width = Some(160.0);
    assert!(figure.flaws().iter().any(|flaw| matches!(flaw, Flaw::NoTicks(_))));
}

/// The colours of the filled polygons and of the lines, other than greys.
fn colours(svg: &str) -> Vec<&str> {
    let marks = svg.lines().filter(|line| line.starts_with("<poly"));
    let mut found = Vec::from_iter(marks.filter_map(|line| line.split_once('#')).map(|(_, rest)| &rest[..6]));
    found.retain(|colour| colour[..2] != colour[2..4] || colour[..2] != colour[4..]);
    found.sort_unstable();
    found.dedup();
    found
}

#[test]
fn each_family_has_one_colour_of_its_own() {
    let mut figure = figure_of(&[&[1.0, 2.0], &[2.0, 4.0], &[3.0, 6.0], &[4.0, 8.0]]);
    assert_eq!(colours(&figure.draw().svg()).len(), 4);
    for (index, series) in figure.series.iter_mut().enumerate() {
        series.family = index / 2;
    }
    assert_eq!(colours(&figure.draw().svg()).len(), 2);
    assert_eq!(figure.flaws(), []);
}

#[test]
fn markers_that_coincide_are_open() {
    let has_filled_marker =
        |lines: &[&[f64]]| figure_of(lines).draw().svg().contains("<polygon fill=\"#0072b2\"");
    assert!(has_filled_marker(&[&[1.0, 2.0], &[2.0, 4.0]]));
    assert!(!has_filled_marker(&[&[1.0, 2.0], &[1.0, 4.0]]));
}

#[test]
fn every_format_has_the_same_bytes_each_time() {
    for format in Format::ALL {
        let [first, second] = [0, 1].map(|_| random_figure(1).draw().encode(format).unwrap());
        assert!(first.len() > 1000 && first == second, "{}", format.ending());
    }
}
