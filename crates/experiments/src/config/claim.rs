//! A sweep's `claims`.

use std::fmt;

use ringleader_sim_core::Invalid;

use super::document::Item;
use crate::base::error::{At, Result};
use crate::base::expression::Expression;
use crate::base::format::Format;

/// The names that a law may use.
const LAW_NAMES: &[&str] = &["n", "k", "links", "diameter"];

/// What is claimed of the growth of a measure, or of an expression of the measures.
pub struct Claim {
    pub subject: Subject,
    pub statement: Statement,
    pub place: String,
}

/// The quantity whose mean a claim speaks of.
#[derive(Clone)]
pub enum Subject {
    /// The measure of this name.
    Measure(String),
    /// It is evaluated on each trial, and then averaged.
    Expression(Expression),
}

/// A law, and how the subject is said to follow it.
pub struct Statement {
    pub notation: Notation,
    pub law: Expression,
}

/// How a mean relates to a law f.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `f` or `Theta(f)`: it grows as f.
    Theta,
    /// `O(f)`: it grows no faster than f.
    BigO,
    /// `Omega(f)`: it grows no slower than f.
    Omega,
    /// `~ f`: divided by f, it tends to 1.
    Tilde,
}

/// Reads a table that gives each subject a statement, or a list of statements.
pub(super) fn read_claims(table: &Item<'_>, format: Format) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for statements in table.entries()? {
        let subject = Subject::parse(statements.key, format).at(statements.place())?;
        for item in statements.list() {
            let statement = Statement::parse(&item.text()?, format).at(item.place())?;
            claims.push(Claim { subject: subject.clone(), statement, place: item.place() });
        }
    }
    Ok(claims)
}

impl Subject {
    /// A measure's name may have a space or a hyphen for each `_`. Anything else is an expression.
    fn parse(text: &str, format: Format) -> Result<Self, Invalid> {
        let text = text.trim().to_lowercase();
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_name = text.split([' ', '-']).all(is_word);
        // `failed` is no measure, and has a value only as an expression.
        if (is_name && text != "failed") || format == Format::Version1 {
            return Ok(Self::Measure(text.replace([' ', '-'], "_")));
        }
        Ok(Self::Expression(Expression::parse_as(&text, format)?))
    }
}

impl Statement {
    /// Reads `f`, `Theta(f)`, `O(f)`, `Omega(f)` or `~ f`. Format version 1 has only the first.
    pub fn parse(text: &str, format: Format) -> Result<Self, Invalid> {
        let (notation, law) = match format {
            Format::Version1 => (Notation::Theta, text),
            Format::Version2 | Format::Version3 => split_notation(text.trim())?,
        };
        Ok(Self { notation, law: Expression::parse_in(law, LAW_NAMES, format)? })
    }
}

/// The notation that `text` is in, and the text of its law.
fn split_notation(text: &str) -> Result<(Notation, &str), Invalid> {
    if let Some(law) = text.strip_prefix(['~', '∼']) {
        return Ok((Notation::Tilde, law));
    }
    let Some((symbol, after_bracket)) = text.split_once('(') else { return Ok((Notation::Theta, text)) };
    let symbol = symbol.trim_end();
    if symbol == "o" || symbol == "ω" {
        let bound = if symbol == "o" { "O" } else { "Omega" };
        return Err(Invalid::new(format!(
            "little-{symbol} cannot be tested, since no range of sizes shows that a ratio vanishes; \
             write `{bound}(…)`, with a capital"
        )));
    }
    // The small letters of `O` and `Ω` have just been refused, so only the capitals are left.
    let notation = match symbol.to_lowercase().as_str() {
        "theta" | "θ" => Notation::Theta,
        "o" => Notation::BigO,
        "omega" | "ω" => Notation::Omega,
        _ => return Ok((Notation::Theta, text)),
    };
    match inside_bracket(after_bracket) {
        Some(law) => Ok((notation, law)),
        None => Err(Invalid::new(format!(
            "the brackets of `{symbol}` must enclose the whole law, as in `{symbol}(n * log(n) + k)`"
        ))),
    }
}

/// What an open bracket encloses, if it closes at the very end of the `text` that follows it.
fn inside_bracket(text: &str) -> Option<&str> {
    let inside = text.strip_suffix(')')?;
    let mut depth = 0usize;
    for character in inside.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    Some(inside)
}

impl Notation {
    /// The statement about `law`, in the one spelling that results have.
    pub fn around(self, law: &str) -> String {
        match self {
            Self::Theta => law.to_owned(),
            Self::BigO => format!("O({law})"),
            Self::Omega => format!("Omega({law})"),
            Self::Tilde => format!("~ {law}"),
        }
    }

    /// Whether it limits growth on one side only.
    pub fn is_bound(self) -> bool {
        match self {
            Self::BigO | Self::Omega => true,
            Self::Theta | Self::Tilde => false,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Measure(name) => f.write_str(name),
            Self::Expression(expression) => expression.fmt(f),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.notation.around(&self.law.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let statement = Statement::parse(text, Format::CURRENT).map_err(|error| error.to_string())?;
        Ok(statement.to_string())
    }

    #[test]
    fn each_notation_has_one_spelling_in_results() {
        let spellings: [(&str, &[&str]); 4] = [
            ("log(n)", &["Theta(log(n))", "THETA (log(n))", "theta(log(n))", "Θ(log(n))"]),
            ("O((n + 1) * k)", &[" O ( (N + 1) * k ) "]),
            ("Omega(n)", &["omega(n)", "OMEGA(n)", "Ω(n)", "\u{2126}(n)"]),
            ("~ n^2 / 2", &["~n^2 / 2", "∼ n**2 / 2"]),
        ];
        for (spelling, others) in spellings {
            for text in others.iter().chain([&spelling]) {
                assert_eq!(read(text).as_deref(), Ok(spelling));
            }
        }
    }

    #[test]
    fn a_refusal_says_what_to_write() {
        let refusals = [
            ("o(n)", "write `O(…)`"),
            ("ω(n)", "write `Omega(…)`"),
            ("O(n) + O(k)", "must enclose the whole law"),
            ("O(n", "must enclose the whole law"),
            ("O(n log n)", "write every `*`"),
            ("~", "ends where a number or a name belongs"),
        ];
        for (text, advice) in refusals {
            assert!(read(text).unwrap_err().contains(advice), "{text}");
        }
    }

    #[test]
    fn a_subject_is_a_name_if_it_can_be() {
        let subject = |text, format| Subject::parse(text, format).unwrap().to_string();
        assert_eq!(subject("Election messages", Format::CURRENT), "election_messages");
        assert_eq!(subject("election-messages", Format::CURRENT), "election_messages");
        assert_eq!(subject("messages - n", Format::CURRENT), "messages - n");
        assert_eq!(subject("messages - n", Format::Version1), "messages___n");
    }

    #[test]
    fn format_version_1_keeps_its_grammar() {
        let statement = Statement::parse("log n^2", Format::Version1).unwrap();
        assert_eq!(statement.notation, Notation::Theta);
        assert_eq!(statement.law.apply(&[10.0]), libm::pow(libm::log(10.0), 2.0));
    }
}
