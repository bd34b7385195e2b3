//! How derived numbers are written.

/// `x` rounded to so many significant digits.
pub fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x)
}

/// `x` to so many significant digits, without trailing zeros.
pub fn significant(x: f64, digits: usize) -> String {
    let x = rounded(x, digits) + 0.0;
    if x != 0.0 && !(1e-5..1e16).contains(&x.abs()) { format!("{x:e}") } else { x.to_string() }
}

/// A derived value as result files hold it: whole numbers in full, others to 6 significant digits.
pub fn figure(x: f64) -> String {
    if x.fract() == 0.0 && x.abs() < 9e15 { format!("{}", x as i64) } else { significant(x, 6) }
}

/// [`figure`], or nothing for a value that is missing.
pub fn field(x: Option<f64>) -> String {
    x.filter(|x| x.is_finite()).map(figure).unwrap_or_default()
}

/// A share as a percentage.
pub fn percent(share: f64) -> String {
    format!("{}%", significant(100.0 * share, 3))
}

/// Whether a field that a spreadsheet may have saved again still says `expected`.
pub fn same_field(found: &str, expected: &str) -> bool {
    let plain = |text: &str| text.trim().trim_start_matches('\'').replace("\r\n", "\n");
    let (found, expected) = (plain(found), plain(expected));
    match (found.replace(',', ".").parse::<f64>(), expected.parse::<f64>()) {
        // A spreadsheet shortens a long number to six digits.
        (Ok(a), Ok(b)) if found.contains("E+") => (a - b).abs() <= 1e-5 * b.abs(),
        (Ok(a), Ok(b)) if a == b && a.abs() < 9e15 => true,
        _ => {
            found == expected
                || (matches!(&*expected, "true" | "false") && found.eq_ignore_ascii_case(&expected))
        }
    }
}
