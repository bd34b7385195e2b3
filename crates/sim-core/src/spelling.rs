//! The one spelling of a value, `name` or `name(a,b)`, shared by files and the command line.

use std::fmt::Display;

/// From this Jaro–Winkler similarity on, a name is taken for a misspelling of another.
const LIKE_ENOUGH: f64 = 0.75;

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
    let likeness = |choice: &str| strsim::jaro_winkler(&name, &fold(name_of(choice)));
    let closest = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let has_word = |choice: &str| name_of(choice).split(['-', '_']).any(|word| word == name);
    match closest {
        Some(best) if likeness(best) > LIKE_ENOUGH => format!("did you mean `{best}`?"),
        _ => match choices.iter().filter(|choice| has_word(choice)).collect::<Vec<_>>()[..] {
            [only] => format!("did you mean `{only}`?"),
            _ => format!("choose from {}", choices.join(", ")),
        },
    }
}

/// The `uniform` of `uniform(a,b)`.
fn name_of(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

/// Reads a whole number, which may be written `1_000` or `1e3`.
pub fn integer<T: TryFrom<u64>>(text: &str) -> Result<T, Invalid> {
    let digits = text.trim().replace('_', "");
    let Some(whole) = digits.parse().ok().or_else(|| whole_float(&digits)) else {
        return Err(Invalid(format!("`{text}` is not a whole number from 0 to 2^64 - 1")));
    };
    T::try_from(whole).map_err(|_| Invalid(format!("{whole} is too large")))
}

/// Reads a whole number that is written as a float.
fn whole_float(text: &str) -> Option<u64> {
    let number: f64 = text.parse().ok()?;
    let is_whole = number.fract() == 0.0 && number >= 0.0 && number < u64::MAX as f64;
    is_whole.then_some(number as u64)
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
        let named = usages.clone().filter(|usage| fold(name_of(usage)) == fold(name));
        let fits = |usage: &&str| match split(usage) {
            Ok((_, wanted)) if wanted.last() == Some(&"...") => !arguments.is_empty(),
            Ok((_, wanted)) => wanted.len() == arguments.len(),
            Err(_) => false,
        };
        if let Some(usage) = named.clone().find(fits) {
            return Ok(Self { name: name_of(usage), arguments });
        }
        let right_forms: Vec<&str> = named.collect();
        if right_forms.is_empty() {
            return Err(Invalid(format!("unknown name `{}`; {}", name.trim(), nearest(name, usages))));
        }
        Err(Invalid(format!("wrong number of arguments; write `{}`", right_forms.join("` or `"))))
    }

    /// The last arm of a `match` on the name, which is reached only if a form has no arm of its own.
    #[track_caller]
    pub fn has_no_arm(&self) -> ! {
        unreachable!("`{}` is listed as a form, but nothing reads it", self.name)
    }

    /// Matches `text` to one of the forms of `T`.
    pub fn of<T: Spelled>(text: &'a str) -> Result<Self, Invalid> {
        Self::parse(text, T::FORMS.iter().map(|&(usage, _)| usage))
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

/// Splits `name(a, b)` into its name and its arguments.
fn split(text: &str) -> Result<(&str, Vec<&str>), Invalid> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text, Vec::new())) };
    let Some(inside) = rest.trim_end().strip_suffix(')') else {
        return Err(Invalid::new("a closing bracket must end the value"));
    };
    if inside.trim().is_empty() {
        return Ok((name, Vec::new()));
    }
    Ok((name, inside.split(',').map(str::trim).collect()))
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
