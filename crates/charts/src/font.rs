//! Fonts, and where the letters of a text stand in them.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use itertools::Itertools;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use crate::format::Error;
use crate::outline::{self, Outline};

/// Letters are measured in units of which the font's size has this many.
pub const EM: f64 = 2048.0;

/// The built-in font, DejaVu Sans, with perhaps another in front of it. A clone is cheap.
#[derive(Clone)]
pub struct Font {
    /// A letter comes from the first that has it.
    faces: Arc<[Face]>,
    /// The texts that have been set so far. A layout measures each many times.
    lines: Arc<Mutex<HashMap<String, Arc<Line>>>>,
}

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

struct Face {
    bytes: Bytes,
    shaper: harfrust::Font,
}

/// What is drawn for a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Glyph {
    Drawn {
        face: usize,
        id: u16,
    },
    /// No face has it.
    Missing(char),
}

/// A text's glyphs from left to right, each with its distance from the start and below the baseline.
#[derive(Default)]
pub struct Line {
    pub glyphs: Vec<(Glyph, (f64, f64))>,
    pub width: f64,
}

impl Face {
    fn new(bytes: Bytes) -> Option<Self> {
        let has_outlines = {
            let face = ttf_parser::Face::parse((*bytes).as_ref(), 0).ok()?;
            face.tables().glyf.is_some() || face.tables().cff.is_some()
        };
        let shaper = harfrust::Font::new(bytes.clone(), 0).filter(|_| has_outlines)?;
        Some(Self { bytes, shaper })
    }

    fn built_in() -> Self {
        Self::new(Arc::new(dejavu::sans::regular())).expect("the built-in font is sound")
    }

    fn tables(&self) -> ttf_parser::Face<'_> {
        ttf_parser::Face::parse((*self.bytes).as_ref(), 0).expect("it was parsed when the face was made")
    }
}

impl Default for Font {
    fn default() -> Self {
        Self { faces: [Face::built_in()].into(), lines: Arc::default() }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a font of {} faces", self.faces.len())
    }
}

impl Font {
    /// The font in a file's `bytes`. The built-in one supplies the letters that it lacks.
    pub fn of_file(bytes: Arc<Vec<u8>>) -> Result<Self, Error> {
        let face = Face::new(bytes).ok_or(Error::NotAFont)?;
        Ok(Self { faces: [face, Face::built_in()].into(), lines: Arc::default() })
    }

    /// Those of the `characters` that it cannot draw.
    pub fn lacking(&self, characters: impl Iterator<Item = char>) -> Vec<char> {
        let tables = self.faces.iter().map(Face::tables).collect_vec();
        characters.filter(|&character| face_of(&tables, character).is_none()).collect()
    }

    /// How wide `text` is at this `size`.
    pub fn width(&self, text: &str, size: f64) -> f64 {
        self.line(text).width * size / EM
    }

    /// The width of the widest of the `texts`.
    pub fn widest(&self, texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref(), size)).fold(0.0, f64::max)
    }

    pub(crate) fn line(&self, text: &str) -> Arc<Line> {
        let mut lines = self.lines.lock().expect("setting a text does not panic");
        lines.entry(text.to_owned()).or_insert_with(|| Arc::new(self.set(&printable(text)))).clone()
    }

    pub(crate) fn outline(&self, glyph: Glyph) -> Outline {
        match glyph {
            Glyph::Drawn { face, id } => outline::of_glyph(&self.faces[face].tables(), id),
            Glyph::Missing(character) => {
                outline::numbered_box(&self.faces[self.faces.len() - 1].tables(), character)
            }
        }
    }

    /// Puts the text's parts into the order in which they are seen, by Unicode's rules, and shapes each.
    fn set(&self, text: &str) -> Line {
        let mut line = Line::default();
        if text.is_empty() {
            return line;
        }
        let tables = self.faces.iter().map(Face::tables).collect_vec();
        let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for run in runs {
            let is_right_to_left = levels[run.start].is_rtl();
            let mut pieces = pieces(&tables, &text[run]);
            if is_right_to_left {
                pieces.reverse();
            }
            for (face, piece) in pieces {
                match face {
                    Some(face) => self.shape((face, &tables[face]), &piece, is_right_to_left, &mut line),
                    // A whole em is the width of a Chinese, Japanese or Korean letter.
                    None => {
                        for character in piece.chars() {
                            line.glyphs.push((Glyph::Missing(character), (line.width, 0.0)));
                            line.width += EM;
                        }
                    }
                }
            }
        }
        line
    }

    fn shape(
        &self,
        (face, tables): (usize, &ttf_parser::Face<'_>),
        text: &str,
        is_right_to_left: bool,
        line: &mut Line,
    ) {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.faces[face].shaper), &mut buffer, ShapeOptions::new())
            .expect("the buffer is new, and has a direction");
        let scaled = |units: i32| (f64::from(units) * EM / f64::from(tables.units_per_em())).round();
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let place = (line.width + scaled(position.x_offset), scaled(-position.y_offset));
            line.glyphs.push((Glyph::Drawn { face, id: info.glyph_id as u16 }, place));
            line.width += scaled(position.x_advance);
        }
    }
}

/// XML has no way to hold most control characters.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

fn face_of(tables: &[ttf_parser::Face<'_>], character: char) -> Option<usize> {
    let character = if character.is_control() { ' ' } else { character };
    tables.iter().position(|face| face.glyph_index(character).is_some())
}

/// Cuts `text` wherever its face or its script changes, since a shaper takes one of each at a time.
fn pieces(tables: &[ttf_parser::Face<'_>], text: &str) -> Vec<(Option<usize>, String)> {
    let mut script = Script::Common;
    let keyed = text.chars().chunk_by(|&character| {
        if !matches!(character.script(), Script::Common | Script::Inherited) {
            script = character.script();
        }
        (face_of(tables, character), script)
    });
    keyed.into_iter().map(|((face, _), characters)| (face, characters.collect())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(text: &str) -> Vec<Glyph> {
        Font::default().line(text).glyphs.iter().map(|&(glyph, _)| glyph).collect()
    }

    #[test]
    fn a_chinese_letter_is_an_em_wide() {
        assert_eq!(Font::default().width("环形网络", 10.0), 40.0);
    }

    #[test]
    fn an_arabic_sentence_reads_from_the_right_around_a_latin_name() {
        let seen = [glyphs("حلقة"), glyphs(" Raft "), glyphs("انتخاب")].concat();
        assert_eq!(glyphs("انتخاب Raft حلقة"), seen);
    }

    #[test]
    fn arabic_letters_join() {
        assert!(glyphs("ببب").iter().all_unique());
    }

    #[test]
    fn letters_that_the_font_lacks_all_look_different() {
        let font = Font::default();
        let outlines = glyphs("环形网络𠀀").into_iter().map(|glyph| format!("{:?}", font.outline(glyph)));
        assert_eq!(outlines.unique().count(), 5);
    }

    #[test]
    fn a_users_font_comes_before_the_built_in_one() {
        let font = Font::of_file(Arc::new(dejavu::sans_mono::regular().into())).unwrap();
        assert_eq!(font.width("iii", 10.0), font.width("mmm", 10.0));
        // Only the built-in font has Hebrew.
        assert!(matches!(font.line("א").glyphs[0].0, Glyph::Drawn { face: 1, .. }));
        assert!(Font::of_file(Arc::new(b"no font".into())).is_err());
    }
}
