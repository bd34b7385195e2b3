//! The kinds of file that a picture is written as.

/// A kind of file.
#[derive(Clone, Copy)]
pub enum Format {
    /// Pixels, about 1,600 across.
    Png,
    /// Outlines, with the words as invisible text.
    Svg,
    /// Outlines, at the picture's printed size.
    Pdf,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    /// Of a file's name, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Pdf => "pdf",
        }
    }
}

/// What keeps a picture from being made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its pixels would not fit in a PNG.
    #[error("the picture is too large to draw")]
    TooLarge,
    /// The bytes that were given as a font are none.
    #[error("this is not a TrueType or OpenType font with outlines, such as a .ttf, .otf or .ttc file")]
    NotAFont,
}
