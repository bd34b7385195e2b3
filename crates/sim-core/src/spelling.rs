//! The one spelling of a value, `name` or `name(a,b)`, shared by files and the command line.

use std::fmt::Display;

/// A value that cannot be used. Its text says what is wrong and what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

impl Invalid {
    /// An error with this explanation.
    pub fn new(explanation: impl Into<String>) -> Self {
        Self(explanation.into())
    }
}

/// One way to write a value, such as `uniform(a,b)`, and what it means.
pub type Form = (&'static str, &'static str);

/// A type whose values users write by name.
pub trait Spelled: Sized + Display {
    /// Every way to write one. The first is the default, if there is one.
    const FORMS: &'static [Form];

    /// Reads a value.
    fn parse(text: &str) -> Result<Self, Invalid>;
}

/// A name without its letter case and separators, for comparing.
pub fn fold(name: &str) -> String {
    let kept = name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_' | '–'));
    kept.flat_map(char::to_lowercase).collect()
}

/// Tells the user which of `choices` is closest to `name`, or else lists them.
pub fn nearest<'a>(name: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let name: String = fold(name).chars().take(64).collect();
    let likeness = |choice: &str| strsim::jaro_winkler(&name, &fold(head(choice)));
    match choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.75 => format!("did you mean `{best}`?"),
        _ => format!("choose from {}", choices.join(", ")),
    }
}

fn head(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

/// Reads a whole number, which may be written `1_000` or `1e3`.
pub fn integer<T: TryFrom<u64>>(text: &str) -> Result<T, Invalid> {
    let digits = text.trim().replace('_', "");
    let whole = digits.parse().ok().or_else(|| {
        let x: f64 = digits.parse().ok()?;
        (x.fract() == 0.0 && x >= 0.0 && x < u64::MAX as f64).then_some(x as u64)
    });
    let whole = whole.ok_or_else(|| Invalid(format!("`{text}` is not a whole number from 0 to 2^64 - 1")))?;
    T::try_from(whole).map_err(|_| Invalid(format!("{whole} is too large")))
}

/// Reads a finite number.
pub fn real(text: &str) -> Result<f64, Invalid> {
    let number = text.trim().parse::<f64>().ok().filter(|x| x.is_finite());
    // Adding zero turns −0 into 0, so that equal values are spelt alike.
    number.map(|x| x + 0.0).ok_or_else(|| Invalid(format!("`{text}` is not a number such as 0.25")))
}

/// A value split into its name and arguments.
#[derive(Debug)]
pub struct Call<'a> {
    /// The name, as the matching usage spells it.
    pub name: &'a str,
    /// The arguments, trimmed.
    pub arguments: Vec<&'a str>,
}

impl<'a> Call<'a> {
    /// Matches `text` to one of `usages`. A usage that ends in `...)` takes one argument or more.
    pub fn parse(text: &'a str, usages: impl Iterator<Item = &'a str> + Clone) -> Result<Self, Invalid> {
        let (name, arguments) = split(text)?;
        let named = usages.clone().filter(|usage| fold(head(usage)) == fold(name));
        let fits = |usage: &&str| match split(usage) {
            Ok((_, wanted)) if wanted.last() == Some(&"...") => !arguments.is_empty(),
            Ok((_, wanted)) => wanted.len() == arguments.len(),
            Err(_) => false,
        };
        if let Some(usage) = named.clone().find(fits) {
            return Ok(Self { name: head(usage), arguments });
        }
        Err(Invalid(match named.collect::<Vec<_>>().as_slice() {
            [] => format!("unknown name `{}`; {}", name.trim(), nearest(name, usages)),
            forms => format!("wrong number of arguments; write `{}`", forms.join("` or `")),
        }))
    }

    /// Matches `text` to one of the forms of `T`.
    pub fn of<T: Spelled>(text: &'a str) -> Result<Self, Invalid> {
        Self::parse(text, T::FORMS.iter().map(|form| form.0))
    }

    /// The first two arguments, as the ends of a range of whole numbers.
    pub fn range(&self) -> Result<(u64, u64), Invalid> {
        let (low, high) = (integer(self.arguments[0])?, integer(self.arguments[1])?);
        if low > high {
            let name = self.name;
            return Err(Invalid(format!("the lower end comes first: write {name}({high},{low})")));
        }
        Ok((low, high))
    }
}

fn split(text: &str) -> Result<(&str, Vec<&str>), Invalid> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text, Vec::new())) };
    let inside = rest.trim_end().strip_suffix(')');
    let inside = inside.ok_or_else(|| Invalid::new("a closing bracket must end the value"))?;
    let arguments = inside.split(',').map(str::trim);
    Ok((name, if inside.trim().is_empty() { Vec::new() } else { arguments.collect() }))
}

/// Spells an enum whose variants have no arguments.
#[doc(hidden)]
#[macro_export]
macro_rules! spell_words {
    ($type:ty { $($variant:ident => ($word:literal, $meaning:literal),)+ }) => {
        impl $crate::internal::Spelled for $type {
            const FORMS: &'static [$crate::internal::Form] = &[$(($word, $meaning)),+];

            fn parse(text: &str) -> Result<Self, $crate::Invalid> {
                Ok(match $crate::internal::Call::of::<Self>(text)?.name {
                    $($word => Self::$variant,)+
                    name => unreachable!("`{name}` is not one of the forms"),
                })
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $word),+ })
            }
        }
    };
}
