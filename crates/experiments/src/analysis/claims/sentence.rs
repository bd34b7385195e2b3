//! Puts a judgement into words.

use itertools::Itertools;

use super::advice::{self, Advice};
use super::constant::{self, TOLERANCE};
use super::contest::Contest;
use super::doubt::Doubt;
use super::series::{LEAST_SPAN, LEAST_TOP, LEAST_VALUES, Series, Variable};
use super::verdict::Judgement;
use crate::analysis::check::{Check, Verdict};
use crate::base::number::{percent, significant};
use crate::config::Notation;

/// Completes a check that so far says only what is claimed.
pub fn fill_in(check: &mut Check, judgement: &Judgement) {
    let measure = &check.measure;
    let (verdict, evidence, contest) = match judgement {
        Judgement::NoPoints => {
            let evidence = format!(
                "No cell has both {measure} and the law above zero, so {} cannot be tested.",
                check.statement
            );
            (Verdict::Inconclusive, evidence, None)
        }
        Judgement::TooShort(series) => (Verdict::Inconclusive, too_short(series), None),
        Judgement::Unranked => {
            let evidence = "This law is too steep to rank among the others; write the bound as a power.";
            (Verdict::Inconclusive, evidence.to_owned(), None)
        }
        Judgement::WrongConstant(contest) => (Verdict::Fail, wrong_constant(measure, contest), Some(contest)),
        Judgement::OpenConstant(contest, advice) => {
            (Verdict::Inconclusive, open_constant(measure, contest, *advice), Some(contest))
        }
        Judgement::Pass(contest) => (Verdict::Pass, passed(measure, contest), Some(contest)),
        Judgement::Fail(contest) => (Verdict::Fail, failed(measure, contest), Some(contest)),
        Judgement::Inconclusive(contest, advice) => {
            (Verdict::Inconclusive, undecided(contest, *advice), Some(contest))
        }
    };
    check.verdict = verdict;
    check.evidence = evidence;
    if let Some(contest) = contest {
        check.rival = contest.rival.law.name.clone();
        // A law that does not hold has no constant, and neither has a bound.
        if !matches!(judgement, Judgement::Fail(_)) && !contest.stated.notation.is_bound() {
            check.observed = Some(contest.claim.fit.constant);
            check.interval = Some(constant::interval(&contest.claim.fit));
        }
    }
}

/// Takes the place of a verdict that `doubt` overrules.
pub fn withhold(check: &mut Check, doubt: &Doubt) {
    let Check { measure, statement, .. } = &*check;
    check.evidence = match doubt {
        Doubt::CutShort(cell) => format!(
            "At {cell}, the end of some trials cut {measure} short, so {statement} cannot be tested; let the trials run until a leader is back."
        ),
        Doubt::RareTrials(cell) => format!(
            "At {cell}, the mean of {measure} rests on a few rare trials, which other cells may have missed, so {statement} cannot be tested; add repetitions until every cell meets many of them."
        ),
        Doubt::FewAgree(factor) => format!(
            "The random trials show no spread in {measure}, but are too few to rule out a rare one that differs, so {statement} cannot be tested; {}.",
            advised(Advice::MultiplyRepetitions(u32::try_from(*factor).unwrap_or(u32::MAX)))
        ),
        Doubt::Vanished(cell) => format!(
            "{measure} fits {statement} where it is above zero, but at {cell} it no longer is; add repetitions if it is only rare there."
        ),
    };
    check.verdict = Verdict::Inconclusive;
    // Its curves and its advice rest on the means that are in doubt.
    check.trend = None;
}

/// "constant 0.5 (95% interval 0.499 to 0.501)".
fn constant_in_words(contest: &Contest) -> String {
    let (low, high) = constant::interval(&contest.claim.fit);
    let [constant, low, high] = [contest.claim.fit.constant, low, high].map(|x| significant(x, 4));
    format!("constant {constant} (95% interval {low} to {high})")
}

/// "O(n^2)".
fn statement(contest: &Contest) -> String {
    contest.stated.notation.around(&contest.stated.law.name)
}

fn passed(measure: &str, contest: &Contest) -> String {
    let (law, rival) = (&contest.claim.law.name, &contest.rival.law.name);
    let (statement, ranges, odds) = (statement(contest), ranges(&contest.series), odds(contest.odds));
    let follows = match contest.stated.notation {
        Notation::Theta => format!("grows as {law}"),
        Notation::Tilde => statement,
        Notation::BigO | Notation::Omega => {
            return format!(
                "{measure} is {statement}, tested in {ranges}. The odds for {law}, the likeliest law within \
                 the bound, against the closest rival beyond it, {rival}, are {odds}."
            );
        }
    };
    let mut constant = constant_in_words(contest);
    if contest.stated.notation == Notation::Tilde {
        constant += &format!(", which is 1 to within the {} that ~ allows", percent(TOLERANCE));
    }
    format!(
        "{measure} {follows}, tested in {ranges}, with {constant}. The odds against the closest rival, {rival}, are \
         {odds}."
    )
}

fn failed(measure: &str, contest: &Contest) -> String {
    let (law, rival) = (&contest.claim.law.name, &contest.rival.law.name);
    let (statement, ranges, odds) = (statement(contest), ranges(&contest.series), odds(1.0 / contest.odds));
    let broken_bound = |direction: &str| {
        format!(
            "{measure} is not {statement} over {ranges}: there it grows {direction}. The odds for {rival} \
             against the likeliest law within the bound, {law}, are {odds}."
        )
    };
    let wrong_order = |remark: &str| {
        format!(
            "{measure} does not grow as {law} over {ranges}: there it grows {}{remark}. The odds for the \
             closest rival, {rival}, are {odds}.",
            direction(contest)
        )
    };
    match contest.stated.notation {
        Notation::BigO => broken_bound("faster"),
        Notation::Omega => broken_bound("slower"),
        Notation::Theta => wrong_order(""),
        Notation::Tilde => {
            let (first, last) = end_ratios(contest);
            let [first, last] = [first, last].map(|ratio| significant(ratio, 3));
            wrong_order(&format!(", and has no constant, since the ratio goes from {first} to {last}"))
        }
    }
}

fn wrong_constant(measure: &str, contest: &Contest) -> String {
    format!(
        "{measure} is not {} over {}: there that law fits with {}, and not 1.",
        statement(contest),
        ranges(&contest.series),
        constant_in_words(contest)
    )
}

fn open_constant(measure: &str, contest: &Contest, advice: Advice) -> String {
    let doubt = if constant::may_be_one(&contest.claim.fit) {
        format!("is too wide to put the constant within {} of 1", percent(TOLERANCE))
    } else {
        "misses 1, but by too little to rule it out".to_owned()
    };
    format!(
        "Over {}, {measure} grows as {}, with {}. That interval {doubt}; {}.",
        ranges(&contest.series),
        contest.claim.law.name,
        constant_in_words(contest),
        advised(advice)
    )
}

/// The mean divided by the stated law, at the two ends of the variable in dispute.
fn end_ratios(contest: &Contest) -> (f64, f64) {
    let series = &contest.series;
    let mut line = series.longest_line(contest.disputed_variable());
    // Where every k is a rule in n, no two cells may share one.
    if line.len() < 2 {
        line = series.points.iter().collect();
    }
    let (first, last) = (line[0], line[line.len() - 1]);
    (first.mean / first.claimed, last.mean / last.claimed)
}

/// Whether the measure grows faster or slower than the claim, in the variable of their dispute.
fn direction(contest: &Contest) -> String {
    let (first, last) = end_ratios(contest);
    let word = if last > first { "faster" } else { "slower" };
    let variable = contest.disputed_variable().name();
    if contest.series.variables.len() > 1 { format!("{word} in {variable}") } else { word.to_owned() }
}

fn undecided(contest: &Contest, advice: Advice) -> String {
    let (law, rival) = (&contest.claim.law.name, &contest.rival.law.name);
    if contest.has_short_k() {
        return format!("k varies, but too little to test: {}; {}.", least_range("k"), advised(advice));
    }
    if advice == Advice::SeparateSizes {
        return format!(
            "Over {}, the means jump from size to size, so that no one law fits them, and they do not steadily leave {}; {}.",
            ranges(&contest.series),
            statement(contest),
            advised(advice)
        );
    }
    if contest.beats_every_rival() {
        let (ranges, advice) = (ranges(&contest.series), advised(advice));
        return format!(
            "Over {ranges}, {law} beats its rivals, but no law that was tried fits well; {advice}."
        );
    }
    let choice = if contest.stated.notation.is_bound() {
        format!("{law}, which is {}, and {rival}, which is not", statement(contest))
    } else {
        format!("{law} and its closest rival, {rival}")
    };
    format!(
        "Over {}, these measurements cannot decide between {choice}; {}.",
        ranges(&contest.series),
        advised(advice)
    )
}

fn too_short(series: &Series) -> String {
    let Some(&variable) = series.variables.last() else {
        return format!("A single size says nothing of growth: {}.", least_range("n"));
    };
    let (least, greatest) = series.range(variable);
    let remedy = if series.points.len() < LEAST_VALUES && greatest >= LEAST_TOP.max(LEAST_SPAN * least) {
        "add a value between these two".to_owned()
    } else {
        advised(advice::wider_range(series, variable))
    };
    format!("The range is too short to tell laws apart: {}; {remedy}.", least_range(variable.name()))
}

fn least_range(variable: &str) -> String {
    format!(
        "it takes {LEAST_VALUES} values of {variable}, from 2 up, that span a factor of {LEAST_SPAN} and \
         reach {LEAST_TOP}"
    )
}

pub fn advised(advice: Advice) -> String {
    match advice {
        Advice::RepeatLoneTrials => "add repetitions, since one random trial shows no spread".to_owned(),
        Advice::MultiplyRepetitions(factor) => format!("add repetitions, about {factor} times as many"),
        Advice::SeparateSizes => {
            "give each kind of size a sweep of its own, such as odd n and even n, or add sizes".to_owned()
        }
        Advice::RaiseN => "raise n".to_owned(),
        Advice::WidenK => "widen k".to_owned(),
        Advice::RaiseNForK => "raise n, so that k can go further".to_owned(),
    }
}

/// "n from 8 to 1024 and k from 2 to 64".
fn ranges(series: &Series) -> String {
    let range = |&variable: &Variable| {
        let (least, greatest) = series.range(variable);
        format!("{} from {least} to {greatest}", variable.name())
    };
    series.variables.iter().map(range).join(" and ")
}

/// "340 to 1".
fn odds(ratio: f64) -> String {
    if ratio >= 1e6 { "over a million to 1".to_owned() } else { format!("{} to 1", significant(ratio, 2)) }
}
