//! The keys that fit a picture to its page: its size, its font's size, its ranges and its legend.

use ringleader_charts::{self as charts, PIXELS_IN_A_POINT, PictureSize};
use ringleader_sim_core::{Invalid, spell_words};

use super::document::Item;
use super::plot_keys::Fields;
use crate::base::error::{At, Result, refuse};

/// Each unit of length, in pixels.
const UNITS: [(&str, f64); 5] =
    [("mm", 96.0 / 25.4), ("cm", 96.0 / 2.54), ("in", 96.0), ("pt", PIXELS_IN_A_POINT), ("px", 1.0)];
/// A picture needs to be this many times as wide as its font is large.
const LEAST_WIDTH_IN_LETTERS: f64 = 16.0;

/// Where a legend stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LegendPlace {
    #[default]
    Auto,
    Below,
    Right,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Hidden,
}

spell_words!(LegendPlace {
    Auto => ("auto", "at the curves' ends, or else in a free corner, or else below"),
    Below => ("below", "under the axes"),
    Right => ("right", "beside the axes"),
    TopLeft => ("top-left", "in that corner of the axes"),
    TopRight => ("top-right", "in that corner of the axes"),
    BottomLeft => ("bottom-left", "in that corner of the axes"),
    BottomRight => ("bottom-right", "in that corner of the axes"),
    Hidden => ("none", "no legend"),
});

impl From<LegendPlace> for charts::LegendPlace {
    fn from(place: LegendPlace) -> Self {
        match place {
            LegendPlace::Auto => Self::Auto,
            LegendPlace::Below => Self::Below,
            LegendPlace::Right => Self::Right,
            LegendPlace::TopLeft => Self::Corner([0, 1]),
            LegendPlace::TopRight => Self::Corner([1, 1]),
            LegendPlace::BottomLeft => Self::Corner([0, 0]),
            LegendPlace::BottomRight => Self::Corner([1, 0]),
            LegendPlace::Hidden => Self::Hidden,
        }
    }
}

/// How an axis is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Auto,
    Linear,
    Log,
}

spell_words!(Scale {
    Auto => ("auto", "logarithmic if the values span a wide range"),
    Linear => ("linear", "evenly spaced"),
    Log => ("log", "logarithmic"),
});

impl From<Scale> for charts::Scale {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::Auto => Self::Auto,
            Scale::Linear => Self::Linear,
            Scale::Log => Self::Log,
        }
    }
}

/// Reads a length such as `85mm`, as pixels.
pub fn parse_length(text: &str) -> Result<f64, Invalid> {
    let with_unit = UNITS.iter().find_map(|&(unit, pixels)| Some((text.strip_suffix(unit)?, pixels)));
    let (number, unit) = with_unit.unwrap_or((text, 1.0));
    let Ok(number) = number.trim().parse::<f64>() else {
        return Err(Invalid::new(
            "expected a length such as 85mm, 8cm, 3.3in or 240pt, or a number of pixels",
        ));
    };
    if !(96.0..=3840.0).contains(&(number * unit)) {
        return Err(Invalid::new(
            "a picture's side is from 1in to 40in; a bare number is pixels, so give a unit, as in 85mm",
        ));
    }
    Ok(number * unit)
}

/// Reads a number of points.
pub fn parse_font_size(text: &str) -> Result<f64, Invalid> {
    let points = text.strip_suffix("pt").unwrap_or(text).trim().parse().ok();
    points
        .filter(|points| (4.0..=36.0).contains(points))
        .ok_or_else(|| Invalid::new("expected a number of points from 4 to 36"))
}

/// Refuses a width in which the text would leave no room for data.
pub fn check_size(size: PictureSize) -> Result<(), Invalid> {
    let least = LEAST_WIDTH_IN_LETTERS * size.font_pixels();
    if size.width.is_some_and(|width| width < least) {
        let millimetres = (least * 25.4 / 96.0).ceil();
        return Err(Invalid::new(format!(
            "too narrow for its text; give at least {millimetres}mm, or a smaller font size"
        )));
    }
    Ok(())
}

/// Reads a plot's size.
pub(super) fn read_size(fields: &Fields<'_>) -> Result<PictureSize> {
    let read = |key, parse: fn(&str) -> Result<f64, Invalid>| {
        fields.get(key).map(|item| parse(&item.text()?).at(item.place())).transpose()
    };
    let size = PictureSize {
        width: read("width", parse_length)?,
        height: read("height", parse_length)?,
        font_size: read("font_size", parse_font_size)?,
    };
    if let Some(width) = fields.get("width") {
        check_size(size).at(width.place())?;
    }
    Ok(size)
}

/// Reads the two ends of an axis.
pub(super) fn read_range(item: &Item<'_>, is_log: bool) -> Result<(f64, f64)> {
    let end = |item: &Item<'_>| item.text().ok()?.parse::<f64>().ok().filter(|end| end.abs() < 1e300);
    let ends: Vec<_> = item.list().iter().map(end).collect();
    let [Some(low), Some(high)] = ends[..] else {
        refuse!("{}: expected two numbers, as in [0, 100]", item.place());
    };
    if high - low <= 1e-9 * high.abs().max(1e-290) {
        refuse!("{}: the ends must differ, and the lower comes first", item.place());
    }
    if is_log && low <= 0.0 {
        refuse!("{}: a logarithmic axis must begin above 0", item.place());
    }
    Ok((low, high))
}

/// The names that the user wants in a legend.
#[derive(Clone, Debug)]
pub enum LegendNames {
    InOrder { place: String, names: Vec<String> },
    Renamed(Vec<Renaming>),
}

#[derive(Clone, Debug)]
pub struct Renaming {
    pub place: String,
    pub made_up: String,
    pub wanted: String,
}

impl LegendNames {
    pub(super) fn from_item(item: &Item<'_>) -> Result<Self> {
        if !item.is_table() {
            let names = item.list().iter().map(Item::text).collect::<Result<_>>()?;
            return Ok(Self::InOrder { place: item.place(), names });
        }
        let mut renamings = Vec::new();
        for entry in item.entries()? {
            renamings.push(Renaming {
                place: entry.place(),
                made_up: entry.key.into(),
                wanted: entry.text()?,
            });
        }
        Ok(Self::Renamed(renamings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_inches_are_the_same_in_every_unit() {
        for text in ["2in", "50.8mm", "5.08 cm", "144pt", "192px", "192"] {
            assert!((parse_length(text).unwrap() - 192.0).abs() < 1e-9, "{text}");
        }
        for text in ["", "85", "nan", "-3in", "3ft", "1e9mm"] {
            assert!(parse_length(text).is_err(), "{text}");
        }
    }
}
