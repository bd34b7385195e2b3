//! How numbers are written on a chart.

use indicatif::HumanCount;

/// `x` rounded to so many significant digits. Adding 0.0 turns −0 into 0.
pub fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x) + 0.0
}

/// Whole units from 100 on, and three significant digits below.
pub fn in_full(number: f64) -> String {
    let size = number.abs();
    let digits = if (100.0..1e15).contains(&size) {
        HumanCount(size.round() as u64).to_string()
    } else if size == 0.0 || (1e-5..100.0).contains(&size) {
        rounded(size, 3).to_string()
    } else {
        format!("{:e}", rounded(size, 3))
    };
    if number < 0.0 { format!("−{digits}") } else { digits }
}

/// Such as 12.3k.
pub fn abbreviated(number: f64) -> String {
    let number = rounded(number, 3);
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| number.abs() >= unit) {
        Some((unit, letter)) => format!("{}{letter}", in_full(number / unit)),
        None => in_full(rounded(number, if number.abs() < 1.0 { 2 } else { 3 })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_in_full_or_short() {
        let numbers = [0.012_345, -7.0, 12_345.6, 999_999.0];
        assert_eq!(numbers.map(in_full), ["0.0123", "−7", "12,346", "999,999"]);
        assert_eq!(numbers.map(abbreviated), ["0.012", "−7", "12.3k", "1M"]);
    }
}
