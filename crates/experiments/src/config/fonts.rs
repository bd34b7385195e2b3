//! Reads the font files that plots name. A result folder keeps a copy of each, so that it can be drawn again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ringleader_charts::Font;

use super::plot::Plot;
use crate::base::error::{At, Result, refuse};
use crate::base::{limits, text};

/// A font, and the bytes of its file.
#[derive(Clone, Debug)]
pub struct FontFile {
    path: PathBuf,
    pub bytes: Arc<Vec<u8>>,
    pub font: Font,
}

/// An experiment's fonts, by the names of their copies in a result folder.
pub type Fonts = BTreeMap<String, FontFile>;

/// Where a result folder keeps the font that a plot names by this `path`.
pub fn name_of_copy(path: &Path) -> String {
    format!("fonts/{}", path.file_name().unwrap_or_default().to_string_lossy())
}

/// The fonts of the plots of a file in `folder`. A manifest, which `is_stored`, always uses the copies.
pub(super) fn read(plots: &[Plot], folder: &Path, is_stored: bool) -> Result<Fonts> {
    let mut fonts = Fonts::new();
    for plot in plots {
        let Some(given) = &plot.font else { continue };
        let name = name_of_copy(given);
        let (own, copy) = (folder.join(given), folder.join(&name));
        let path = if is_stored || (!own.exists() && copy.exists()) { copy } else { own };
        match fonts.get(&name) {
            Some(known) if known.path == path => {}
            Some(known) => refuse!(
                "{}: the font {} has the same file name; rename one",
                plot.place,
                known.path.display()
            ),
            None => {
                let place = format!("{}: font", plot.place);
                let bytes = Arc::new(text::read_bytes(&path, limits::FONT_BYTES).at(&place)?);
                let font = Font::of_file(bytes.clone()).at_path(&path).at(&place)?;
                fonts.insert(name, FontFile { path, bytes, font });
            }
        }
    }
    Ok(fonts)
}
