//! Sets a typed formula as mathematics.

/// Characters, and the same in superscript.
const ON_THE_LINE: &str = "0123456789+−.nkd";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻·ⁿᵏᵈ";
/// Brackets that lie deeper than this are left as they were typed.
const DEEPEST: usize = 32;

/// `typed` as it would be printed: `n * harmonic(n)` gives n·H(n), and `2 * n^2` gives 2n².
///
/// `log` is the natural logarithm, and is written ln. Anything that is not understood stays as it is.
pub fn math(typed: &str) -> String {
    let signs = typed.replace("<=", "≤").replace(">=", "≥").replace('-', "−").replace('_', " ");
    set(&signs, 0)
}

/// `text` in superscript, if each of its characters has such a form.
pub(crate) fn raised(text: &str) -> Option<String> {
    let raise = |character| RAISED.chars().nth(ON_THE_LINE.chars().position(|plain| plain == character)?);
    text.chars().filter(|&character| character != ' ').map(raise).collect()
}

fn is_in_a_word(character: char) -> bool {
    character.is_alphanumeric() || character == '.'
}

/// The name or number at the start of `text`, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_in_a_word(character)).unwrap_or(text.len()))
}

/// If `text` begins with a bracket that closes: what is inside, and what follows.
fn split_brackets(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('(')?;
    let mut open = 1;
    let end = inside.find(|character| {
        open += i32::from(character == '(') - i32::from(character == ')');
        open == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

fn set(mut rest: &str, depth: usize) -> String {
    if depth > DEEPEST {
        return rest.to_owned();
    }
    let mut text = String::new();
    let mut follows_a_number = false;
    while let Some(first) = rest.chars().next() {
        let (word, after_word) = split_word(rest);
        if let Some(factor) = rest.trim_start().strip_prefix('*') {
            rest = factor.trim_start();
            text += times(follows_a_number, split_word(rest).0);
        } else if let Some(exponent) = rest.trim_start().strip_prefix('^') {
            let exponent = exponent.trim_start();
            let (inside, after) = split_brackets(exponent).unwrap_or_else(|| split_word(exponent));
            let as_typed = || format!("^{}", set(&exponent[..exponent.len() - after.len()], depth + 1));
            text += &raised(inside).filter(|_| !inside.is_empty()).unwrap_or_else(as_typed);
            rest = after;
            follows_a_number = false;
        } else if let Some((inside, after)) = split_brackets(after_word) {
            text += &call(word, &set(inside, depth + 1), after.trim_start().starts_with('^'));
            rest = after;
            follows_a_number = false;
        } else if word.is_empty() {
            text.push(first);
            rest = &rest[first.len_utf8()..];
        } else {
            let is_a_divisor = text.trim_end().ends_with('/');
            follows_a_number = word.parse::<f64>().is_ok() && !is_a_divisor;
            text += word;
            rest = after_word;
        }
    }
    text
}

/// The sign of a product whose second factor begins with `word`.
fn times(follows_a_number: bool, word: &str) -> &'static str {
    let is_a_letter = word.len() == 1 && word.starts_with(char::is_alphabetic);
    match word {
        "log" | "ln" | "log2" | "log10" => " ",
        _ if follows_a_number && is_a_letter => "",
        _ => "·",
    }
}

/// A function of an argument that is already set. With no `name`, these are plain brackets.
fn call(name: &str, argument: &str, has_exponent: bool) -> String {
    let is_one_word = argument.chars().all(is_in_a_word);
    let prefixed = |prefix: &str| match (is_one_word, has_exponent) {
        (true, false) => format!("{prefix}{argument}"),
        (true, true) => format!("({prefix}{argument})"),
        (false, _) => format!("{}({argument})", prefix.trim_end()),
    };
    match name {
        "log" | "ln" => prefixed("ln "),
        "log2" => prefixed("log₂ "),
        "log10" => prefixed("log₁₀ "),
        "sqrt" => prefixed("√"),
        "harmonic" => format!("H({argument})"),
        "floor" => format!("⌊{argument}⌋"),
        "ceil" => format!("⌈{argument}⌉"),
        _ => format!("{name}({argument})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_set_as_in_print() {
        for (typed, printed) in [
            ("n * harmonic(n)", "n·H(n)"),
            ("n(n+1)/2", "n(n+1)/2"),
            ("2 * n^2 - 1", "2n² − 1"),
            ("O(n * log(n))", "O(n ln n)"),
            ("sqrt(n) * log(n)^1.5", "√n (ln n)¹·⁵"),
            ("2n*floor(log2(n)) + n", "2n·⌊log₂ n⌋ + n"),
            ("1/2 * n", "1/2·n"),
            ("n^2 * k", "n²·k"),
            ("2^(n - 1) <= 2^(n/2)", "2ⁿ⁻¹ ≤ 2^(n/2)"),
            ("election_messages / sqrt(n + 1)", "election messages / √(n + 1)"),
        ] {
            assert_eq!(math(typed), printed);
        }
    }

    #[test]
    fn what_is_no_formula_stays() {
        for text in ["", "((", ")(", "^", "n^", "环(", &format!("{}x{}", "(".repeat(999), ")".repeat(999))] {
            assert_eq!(math(text), text);
        }
    }
}
