//! Shares a chart's page between its frame and its legend.

use super::canvas::{Point, picture};
use super::figure::Figure;
use super::frame::{Frame, WIDTH};
use super::legend::{Legend, LegendEntry};
use super::marks;
use super::page::Page;
use super::palette::{GRID, PAPER};
use crate::config::LegendPlace;

/// The most of the page's width that a legend on the right may take.
const SHARE_ON_THE_RIGHT: f64 = 0.4;
/// The gap between a legend in a corner and the axes.
const INSET: f64 = 8.0;
/// How near the data may come to such a legend. It is about a marker's radius.
const CLEARANCE: f64 = 4.0;
const CORNERS: [LegendPlace; 4] =
    [LegendPlace::TopLeft, LegendPlace::TopRight, LegendPlace::BottomRight, LegendPlace::BottomLeft];

/// The figure as SVG.
pub fn draw(figure: &Figure) -> String {
    let page = Page::new(figure.size, WIDTH);
    // A legend tries the other corners if its own is too small or has data, and goes below as a last resort.
    let others = if CORNERS.contains(&figure.legend) { &CORNERS[..] } else { &[] };
    let places = [figure.legend].into_iter().chain(others.iter().copied());
    let fitting = places.map(|place| Layout::new(figure, page, place)).find(|layout| layout.fits);
    let layout = fitting.unwrap_or_else(|| Layout::new(figure, page, LegendPlace::Below));
    let Layout { frame, column, column_at, below, below_left, .. } = &layout;
    let height = (frame.height() + below.height).max(column_at.1 + column.height) + page.edge;
    picture(&page, height, |canvas| {
        frame.draw(canvas);
        // The backing hides the grid.
        if frame.contains(*column_at) && column.height > 0.0 {
            let (left, top) = (column_at.0 - 2.0, column_at.1 - 1.0);
            let (right, bottom) = (left + column.width + 6.0, top + column.height + 2.0);
            canvas.rectangle((left, top), (right, bottom), PAPER, 1.0);
            canvas.line(
                [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
                GRID,
                0.75,
            );
        }
        marks::draw(canvas, frame, figure);
        column.draw(canvas, *column_at);
        below.draw(canvas, (*below_left, frame.height()));
    })
}

struct Layout<'a> {
    frame: Frame<'a>,
    /// The legend, if it stands in a corner or on the right.
    column: Legend,
    column_at: Point,
    /// The notes, after the legend if that stands below.
    below: Legend,
    below_left: f64,
    fits: bool,
}

impl<'a> Layout<'a> {
    fn new(figure: &'a Figure, page: Page, place: LegendPlace) -> Self {
        let full = Frame::new(figure, page, 0.0, 0.0);
        // A narrow page cannot spare the room under the y axis's labels.
        let below_left = if page.width < 0.75 * WIDTH { page.edge } else { full.left };
        let room_below = page.width - page.edge - below_left;

        let groups = marks::legend_groups(figure);
        let in_column =
            |groups: Vec<Vec<_>>, room| Legend::column(groups.into_iter().flatten().collect(), room);
        let (mut column, mut below) = (Legend::default(), Legend::default());
        let mut beside = 0.0;
        match place {
            LegendPlace::Hidden => {}
            LegendPlace::Below => {
                for group in groups {
                    below.add_group(group, room_below);
                }
            }
            LegendPlace::Right => {
                column = in_column(groups, SHARE_ON_THE_RIGHT * page.width);
                beside = column.width;
            }
            LegendPlace::TopLeft
            | LegendPlace::TopRight
            | LegendPlace::BottomLeft
            | LegendPlace::BottomRight => {
                column = in_column(groups, full.right - full.left - 2.0 * INSET);
            }
        }
        for note in &figure.notes {
            below.add_group(vec![LegendEntry::new(note, |_, _| {})], room_below);
        }

        let frame = Frame::new(figure, page, beside, below.height);
        let (left, right) = (frame.left + INSET, frame.right - INSET - column.width);
        let (top, bottom) = (frame.top + INSET / 2.0, frame.bottom - INSET - column.height);
        let in_corner = |at: Point| (at, frame.top <= bottom && !covers_data(figure, &frame, &column, at));
        let (column_at, fits) = match place {
            LegendPlace::Hidden | LegendPlace::Below => ((0.0, 0.0), true),
            LegendPlace::Right => {
                let reaches_notes = below.height > 0.0 && frame.top + column.height > frame.height();
                ((page.width - page.edge - beside, frame.top), !reaches_notes)
            }
            LegendPlace::TopLeft => in_corner((left, top)),
            LegendPlace::TopRight => in_corner((right, top)),
            LegendPlace::BottomLeft => in_corner((left, bottom)),
            LegendPlace::BottomRight => in_corner((right, bottom)),
        };
        Self { frame, column, column_at, below, below_left, fits }
    }
}

/// Whether `legend`, with its top left corner at this place, would cover any point, line or bar.
fn covers_data(figure: &Figure, frame: &Frame<'_>, legend: &Legend, (left, top): Point) -> bool {
    let is_covered = |(x, y): Point| {
        (left - CLEARANCE..=left + legend.width + CLEARANCE).contains(&x)
            && (top - CLEARANCE..=top + legend.height + CLEARANCE).contains(&y)
    };
    // A straight stretch is tested at so many points along it.
    const PROBES: u32 = 32;
    let crosses = |from: Point, to: Point| {
        let along = |share: f64| (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        (0..=PROBES).any(|probe| is_covered(along(f64::from(probe) / f64::from(PROBES))))
    };
    let mut lines = Vec::from_iter(figure.theories.iter().map(|theory| theory.points.clone()));
    for curve in &figure.curves {
        lines.push(curve.steps.clone());
        lines.push(curve.points.iter().map(|&(x, y)| (x, y.mean)).collect());
        let intervals = curve.points.iter().filter_map(|&(x, y)| Some((x, y.closed_interval()?)));
        lines.extend(intervals.map(|(x, (low, high))| vec![(x, low), (x, high)]));
    }
    let meets_line = lines.iter().any(|line| {
        let points = Vec::from_iter(line.iter().map(|&point| frame.place(point)));
        points.iter().any(|&point| is_covered(point))
            || (!figure.is_categorical && points.windows(2).any(|pair| crosses(pair[0], pair[1])))
    });
    let mut bars = figure.curves.iter().flat_map(|curve| &curve.bars);
    meets_line
        || bars.any(|bar| {
            let (middle, top) = frame.place(((bar.left + bar.right) / 2.0, bar.height));
            crosses((middle, top), (middle, frame.bottom))
        })
}
