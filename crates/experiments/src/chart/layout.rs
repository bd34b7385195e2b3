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

/// The figure as SVG.
pub fn draw(figure: &Figure) -> String {
    let page = Page::new(figure.size, WIDTH);
    // A legend that is too tall for its corner goes below.
    let layout = Layout::new(figure, page, figure.legend);
    let layout = if layout.fits { layout } else { Layout::new(figure, page, LegendPlace::Below) };
    let Layout { frame, column, column_at, below, below_left, .. } = &layout;
    let height = (frame.height() + below.height).max(column_at.1 + column.height) + page.edge;
    picture(&page, height, |canvas| {
        frame.draw(canvas);
        // The backing hides the grid, but never the data.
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
        let fits_inside = frame.top <= bottom;
        let (column_at, fits) = match place {
            LegendPlace::Hidden | LegendPlace::Below => ((0.0, 0.0), true),
            LegendPlace::Right => {
                let reaches_notes = below.height > 0.0 && frame.top + column.height > frame.height();
                ((page.width - page.edge - beside, frame.top), !reaches_notes)
            }
            LegendPlace::TopLeft => ((left, top), fits_inside),
            LegendPlace::TopRight => ((right, top), fits_inside),
            LegendPlace::BottomLeft => ((left, bottom), fits_inside),
            LegendPlace::BottomRight => ((right, bottom), fits_inside),
        };
        Self { frame, column, column_at, below, below_left, fits }
    }
}
