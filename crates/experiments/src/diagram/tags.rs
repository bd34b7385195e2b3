//! Small labels within a space-time diagram, on a backing that keeps the lines out of their letters.

use ringleader_charts::{Anchor, Canvas, Font, INK, PAPER, Point};

pub struct Tag {
    text: String,
    size: f64,
    centre: Point,
    /// Half its width, and half its height.
    half: Point,
}

impl Tag {
    pub fn new(font: &Font, text: &str, size: f64, centre: Point) -> Self {
        Self { text: text.to_owned(), size, centre, half: (font.width(text, size) / 2.0 + 1.0, size / 2.0) }
    }

    /// Whether it touches a box about (x, y), given half that box's width and height.
    pub fn touches(&self, (x, y): Point, (across, down): Point) -> bool {
        (self.centre.0 - x).abs() < self.half.0 + across && (self.centre.1 - y).abs() < self.half.1 + down
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.touches(other.centre, (other.half.0 + 1.0, other.half.1 + 1.0))
    }

    pub fn is_crossed_by(&self, [from, to]: [Point; 2]) -> bool {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let middle = (from.0 + dx / 2.0, from.1 + dy / 2.0);
        // The distance from the line and the tag's reach towards it, both times the line's length.
        let distance = ((self.centre.0 - from.0) * dy - (self.centre.1 - from.1) * dx).abs();
        let reach = self.half.0 * dy.abs() + self.half.1 * dx.abs();
        distance <= reach && self.touches(middle, (dx.abs() / 2.0, dy.abs() / 2.0))
    }

    pub fn draw(&self, canvas: &Canvas) {
        let ((x, y), (across, down)) = (self.centre, self.half);
        canvas.rectangle((x - across, y - down), (x + across, y + down), PAPER, 1.0);
        canvas.text(&self.text, (x, y + 0.06 * self.size), self.size, Anchor::Centre, INK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_through_a_tag_crosses_it() {
        let tag = Tag::new(&Font::default(), "7", 10.0, (50.0, 50.0));
        assert!(tag.is_crossed_by([(0.0, 0.0), (100.0, 100.0)]));
        assert!(!tag.is_crossed_by([(0.0, 0.0), (40.0, 40.0)]));
        assert!(!tag.is_crossed_by([(0.0, 20.0), (100.0, 120.0)]));
    }
}
