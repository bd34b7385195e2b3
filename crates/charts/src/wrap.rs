//! Breaks a text into lines.

use unicode_bidi::{Direction, get_base_direction};

use crate::font::Font;

const MOST_CHARACTERS: usize = 600;
/// Makes a line read from the right, even if it begins with a Latin name.
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

impl Font {
    /// `text` in at most `most` lines that are no wider than `room`. An empty text has none, and one that
    /// is too long ends in an ellipsis.
    pub fn wrapped(&self, text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
        let kept: String = text.chars().take(MOST_CHARACTERS).collect();
        let fits = |line: &str| self.width(line.trim_end(), size) <= room;
        let mut lines: Vec<String> = Vec::new();
        for word in words(&kept) {
            // A word that is too long for any line is broken between its letters.
            let parts = if fits(word) { vec![word] } else { word.split_inclusive(|_| true).collect() };
            for part in parts {
                match lines.last_mut() {
                    Some(line) if fits(&format!("{line}{part}")) => line.push_str(part),
                    Some(_) | None => lines.push(part.to_owned()),
                }
            }
            if lines.len() > most {
                break;
            }
        }
        if lines.len() > most || kept.len() < text.len() {
            lines.truncate(most);
            if let Some(last) = lines.last_mut() {
                while !fits(&format!("{last}…")) && last.pop().is_some() {}
                last.push('…');
            }
        }
        let is_right_to_left = |text: &str| get_base_direction(text) == Direction::Rtl;
        for line in &mut lines {
            line.truncate(line.trim_end().len());
            if is_right_to_left(text) && !is_right_to_left(line) {
                line.insert(0, RIGHT_TO_LEFT_MARK);
            }
        }
        lines
    }

    /// The same, if no word has to be broken and nothing is lost.
    pub(crate) fn wrapped_whole(&self, text: &str, size: f64, room: f64, most: usize) -> Option<Vec<String>> {
        let words_fit = self.widest(words(text).map(str::trim_end), size) <= room;
        let lines = words_fit.then(|| self.wrapped(text, size, room, most + 1))?;
        (lines.len() <= most).then_some(lines)
    }
}

/// A line may end after each of these.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '-', '–'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_fit_their_room_and_show_where_they_are_cut() {
        let font = Font::default();
        assert_eq!(font.wrapped("raft-prevote at once", 10.0, 55.0, 3), ["raft-", "prevote at", "once"]);
        let lines = font.wrapped(&"m".repeat(99), 10.0, 50.0, 2);
        assert!(lines.len() == 2 && lines[1].ends_with('…') && font.widest(&lines, 10.0) <= 50.0);
        assert_eq!(font.wrapped_whole("unbreakable", 10.0, 40.0, 3), None);
    }
}
