//! The kinds of file that a picture is written as.

use super::pdf;
use crate::base::error::Result;

#[derive(Clone, Copy)]
pub enum PictureFormat {
    Png,
    Svg,
    Pdf,
}

impl PictureFormat {
    pub const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    /// Of a file's name, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Pdf => "pdf",
        }
    }

    /// The file of a picture that was drawn as `svg`.
    pub fn encode(self, svg: &str) -> Result<Vec<u8>> {
        match self {
            Self::Png => super::png(svg),
            Self::Svg => Ok(svg.into()),
            Self::Pdf => pdf::pdf(svg),
        }
    }
}
