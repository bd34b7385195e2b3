//! What the values of an experiment are read against.

use std::path::Path;

use ringleader_algorithms::internal::Catalogue;

use super::draft::GraphFile;
use super::files::{KeptGraphs, file_argument, find_files};
use super::key::Key;
use super::parse::ParsedValue;
use crate::base::error::{At, Result};
use crate::base::format::Format;

/// All that the meaning of a value depends on, besides its text.
pub struct ParseContext<'a> {
    pub catalogue: &'a Catalogue,
    /// The format whose grammar the expressions follow.
    pub format: Format,
    /// What paths are relative to. Without it, as in a manifest, they are only labels.
    pub folder: Option<&'a Path>,
    pub kept: &'a KeptGraphs,
}

impl ParseContext<'_> {
    /// Whether the text is a manifest's. That must still be read, whatever has been refused since.
    pub fn is_stored(&self) -> bool {
        self.folder.is_none()
    }

    /// Reads the text of one value. It gives several if it is `file(PATTERN)`, and never none.
    pub fn parse(&self, key: Key, text: &str, place: &str) -> Result<Vec<ParsedValue>> {
        // A manifest has full names, so there `lcr` can only be a user's own algorithm.
        let may_be_short = key == Key::Algorithm && self.folder.is_some();
        let text = if may_be_short { self.catalogue.full_name(text) } else { text };
        let Some(pattern) = file_argument(key, text) else {
            let value = key.parse_value(text, self.catalogue, self.format).at(place)?;
            return Ok(vec![value]);
        };
        let files = match self.folder {
            Some(folder) => find_files(folder, pattern, place)?,
            None => vec![GraphFile { label: pattern.into(), path: None }],
        };
        Ok(files.into_iter().map(ParsedValue::of_file).collect())
    }
}
