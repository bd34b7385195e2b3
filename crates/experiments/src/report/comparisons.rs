//! Who is cheaper in messages, or is down less: a line or two for the terminal, and a section of the page.

use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;

use super::markup;
use super::table::Column;
use crate::analysis::{self, Bound, COMPARISONS, Comparison, DOWNTIME, Duel, Estimate, Findings, Standings};
use crate::base::number::{figure, significant};
use crate::base::text::counted;
use crate::config::Key;
use crate::plan::Plan;

/// The most series on the terminal.
const MOST_LINES: usize = 2;
/// The most series on the page.
const MOST_SERIES: usize = 60;
/// The most algorithms in a ranking, and the most rows in its table.
const MOST_RANKS: usize = 10;

/// How a report speaks of the measure by which algorithms are ranked.
struct Words {
    /// As in "this one is cheaper than that".
    cheaper: &'static str,
    sends: &'static str,
    send: &'static str,
    fewer: &'static str,
    as_many: &'static str,
    /// The heading of a column of differences.
    saving: &'static str,
}

impl Words {
    fn of(standings: &Standings) -> Self {
        if standings.measure == DOWNTIME {
            let (fewer, saving) = ("ticks less", "ticks less");
            return Self {
                cheaper: "down less",
                sends: "has",
                send: "have",
                fewer,
                as_many: "as much",
                saving,
            };
        }
        let (fewer, saving) = ("fewer", "fewer messages");
        Self { cheaper: "cheaper", sends: "sends", send: "send", fewer, as_many: "as many", saving }
    }
}

/// An indented line for each of the first series.
pub fn lines(plan: &Plan, findings: &Findings) -> String {
    let all_series = analysis::standings(plan, findings);
    let unlisted = all_series.len().saturating_sub(MOST_LINES);
    let mut text = String::new();
    for standings in all_series.take(MOST_LINES) {
        let label =
            if standings.label.is_empty() { String::new() } else { format!(" [{}]", standings.label) };
        text += &format!("  comparison{label}: {}\n", headline(plan, &standings));
    }
    if unlisted > 0 {
        text += &format!("  … and {} in {COMPARISONS}\n", counted(unlisted as u64, "more setting"));
    }
    text
}

/// The page's section, or nothing if there are no comparisons.
pub fn section(plan: &Plan, findings: &Findings) -> String {
    let all_series = analysis::standings(plan, findings).map(|standings| series_html(plan, &standings));
    let count = all_series.len();
    if count == 0 {
        return String::new();
    }
    let mut html = "<h2>Comparisons</h2>\n".to_owned();
    html.extend(all_series.take(MOST_SERIES));
    if count > MOST_SERIES {
        html += &format!("<p>… and {} more in {COMPARISONS}.</p>\n", count - MOST_SERIES);
    }
    html + &format!(
        "<p><small>Trials with the same seed are paired. Each interval is a 95% interval on its own, and a figure that is exact or showed no spread has none. To call one algorithm the better takes more evidence, because that allows for all the comparisons that were made. It speaks only of the values of n that were run. {COMPARISONS} has every n, and the other costs.</small></p>\n"
    )
}

fn series_html(plan: &Plan, standings: &Standings) -> String {
    let label = match standings.label.as_str() {
        "" => String::new(),
        label => format!("<b>{}:</b> ", escape(label)),
    };
    let mut html = format!("<p>{label}{}</p>\n", escape(&headline(plan, standings)));
    if standings.duels.len() > 1 {
        html += &format!("<p><small>{}</small></p>\n", escape(&ranking(plan, standings)));
        html += &duel_table(plan, standings);
    }
    html
}

fn algorithm(plan: &Plan, cell: usize) -> String {
    plan.cells[cell].describe([Key::Algorithm])
}

/// The first duel of a series, in a sentence or two.
fn headline(plan: &Plan, standings: &Standings) -> String {
    let duel = &standings.duels[0];
    let comparison = &duel.at_largest;

    let mut text = String::new();
    if let (best, Some(lowest)) = standings.ranking[0]
        && lowest.bound == Bound::Whole
        && standings.ranking.len() > 2
    {
        let means = standings.ranking.iter().filter_map(|&(_, mean)| mean);
        let who = match means.filter(|other| (other.mean, other.bound) == (lowest.mean, lowest.bound)).count()
        {
            1 => format!("{} has", algorithm(plan, best)),
            tied => format!("{tied} share"),
        };
        let measure = if standings.measure == DOWNTIME { " downtime" } else { "" };
        text += &format!("Of {} algorithms, {who} the lowest mean{measure}. ", standings.ranking.len());
    }
    text += &outcome(plan, standings, duel);
    for exception in exceptions(plan, standings, duel) {
        text += &format!(" {exception}.");
    }
    if standings.measure != DOWNTIME && comparison.pairs() > 0 {
        text += " This counts all messages, announcements too.";
    }
    if comparison.left_out > 0 && comparison.pairs() > 0 {
        let all_pairs = counted(comparison.pairs() + comparison.left_out, "pair");
        text +=
            &format!(" It leaves out {} of {all_pairs}, in which an election failed.", comparison.left_out);
    }
    text
}

/// Who is cheaper at the largest n, and by how much.
fn outcome(plan: &Plan, standings: &Standings, duel: &Duel) -> String {
    let comparison = &duel.at_largest;
    let (one, other) = (algorithm(plan, comparison.cell), algorithm(plan, comparison.baseline));
    let n = plan.cells[comparison.cell].setting.n;
    let (Words { cheaper, sends, send, fewer, as_many, .. }, measure) =
        (Words::of(standings), standings.measure);
    if let Some((mean, other_mean)) = comparison.means()
        && comparison.bound() != Bound::Whole
    {
        let (cut, other_cut) = comparison.cut_short;
        let amount = |mean, cut| match cut {
            0 => figure(mean),
            _ => format!("at least {} ({} cut short)", figure(mean), counted(cut, "trial")),
        };
        let finding = match duel.cheaper_from {
            Some(from) => format!("{one} is {cheaper} than {other}{}", extent(standings, from)),
            None => format!("{one} and {other} cannot be ranked, since trials ended in an outage"),
        };
        return format!(
            "{finding}. At n = {n} the mean {measure} of the first is {}, and that of the second {}.",
            amount(mean, cut),
            amount(other_mean, other_cut)
        );
    }
    let (Some(saving), Some(ratio)) = (saving(comparison), comparison.ratio()) else {
        return if comparison.pairs() == 0 {
            format!("At n = {n}, {one} and {other} never both elected, so they cannot be compared.")
        } else {
            format!("At n = {n}, neither {one} nor {other} {sends} any {measure}.")
        };
    };
    if duel.is_tie {
        return format!("At n = {n}, {one} and {other} {send} exactly {as_many} {measure}.");
    }

    let amount = if saving.mean == 0.0 && saving.interval.is_none() {
        format!("{as_many} {measure} as the second")
    } else {
        format!("{} times the {measure}, or {} {fewer}", estimate_text(ratio), estimate_text(saving))
    };
    let basis = basis(comparison, saving);
    if let Some(from) = duel.cheaper_from {
        let extent = extent(standings, from);
        return format!("{one} is {cheaper} than {other}{extent}. At n = {n} it {sends} {amount}{basis}.");
    }
    let is_apart_on_its_own = saving.interval.is_some_and(|(low, _)| low > 0.0);
    let reason = if is_apart_on_its_own { ", allowing for the number of comparisons" } else { "" };
    format!(
        "The data do not tell {one} and {other} apart{reason}: at n = {n} the first {sends} {amount}{basis}."
    )
}

/// What the figures of a comparison rest on, as the end of a sentence.
fn basis(comparison: &Comparison, saving: Estimate) -> String {
    if comparison.is_exact {
        "; nothing is left to chance".to_owned()
    } else if saving.interval.is_some() {
        ", with 95% intervals".to_owned()
    } else if comparison.pairs() == 1 {
        ", in a single pair of random trials".to_owned()
    } else {
        format!(", in each of {}", counted(comparison.pairs(), "pair"))
    }
}

/// The words after "cheaper", for a lead that holds `from` this n to the largest.
fn extent(standings: &Standings, from: u32) -> String {
    if standings.sizes.len() == 1 {
        String::new()
    } else if standings.sizes.last() == Some(&from) {
        " at the largest n".to_owned()
    } else {
        format!(" from n = {from} on")
    }
}

/// What smaller networks show that the largest does not.
fn exceptions(plan: &Plan, standings: &Standings, duel: &Duel) -> Vec<String> {
    let cheaper = Words::of(standings).cheaper;
    let lapsed_lead = duel.last_cheaper.filter(|_| duel.cheaper_from.is_none());
    let leads = [(duel.at_largest.cell, lapsed_lead), (duel.at_largest.baseline, duel.last_dearer)];
    let describe = |(cell, n): (usize, Option<u32>)| {
        Some(format!("{} is {cheaper} at n = {}", algorithm(plan, cell), n?))
    };
    leads.into_iter().filter_map(describe).collect()
}

/// The baseline's mean less the cell's.
fn saving(comparison: &Comparison) -> Option<Estimate> {
    let difference = comparison.difference()?;
    let interval = difference.interval.map(|(low, high)| (-high, -low));
    Some(Estimate { mean: -difference.mean, interval, bound: difference.bound.reversed() })
}

/// A figure, and its interval in brackets, to enough digits that the three numbers differ.
fn estimate_text(estimate: Estimate) -> String {
    const LEAST_DIGITS: usize = 3;
    const MOST_DIGITS: usize = 15;
    let Some((low, high)) =
        estimate.closed_interval().filter(|(low, high)| low < high && estimate.bound == Bound::Whole)
    else {
        return estimate.marked();
    };
    let texts = |digits| [estimate.mean, low, high].map(|number| significant(number, digits));
    let digits = (LEAST_DIGITS..MOST_DIGITS).find(|&digits| texts(digits).iter().all_unique());
    let [mean, low, high] = texts(digits.unwrap_or(LEAST_DIGITS));
    format!("{mean} ({low} to {high})")
}

/// The algorithms in order. Those whose mean is only a lower bound have no place in it.
fn ranking(plan: &Plan, standings: &Standings) -> String {
    type Entry = (usize, Option<Estimate>);
    let list = |entries: &[Entry]| {
        let entry = |&(cell, mean): &Entry| {
            format!(
                "{} ({})",
                algorithm(plan, cell),
                mean.map_or("never elected".to_owned(), Estimate::marked)
            )
        };
        let text = entries.iter().take(MOST_RANKS).map(entry).join(", ");
        match entries.len().saturating_sub(MOST_RANKS) {
            0 => text,
            more => format!("{text}, and {more} more"),
        }
    };
    let (ranked, bounds): (Vec<Entry>, Vec<Entry>) =
        standings.ranking.iter().partition(|(_, mean)| mean.is_none_or(|mean| mean.bound == Bound::Whole));
    let (measure, n) = (standings.measure, plan.cells[standings.ranking[0].0].setting.n);
    let mut sentences = Vec::new();
    if !ranked.is_empty() {
        sentences.push(format!("Mean {measure} at n = {n}, from the lowest: {}.", list(&ranked)));
    }
    if !bounds.is_empty() {
        sentences.push(format!(
            "Not ranked at n = {n}, since trials ended in an outage and leave only a lower bound of the mean {measure}: {}.",
            list(&bounds)
        ));
    }
    sentences.join(" ")
}

fn duel_table(plan: &Plan, standings: &Standings) -> String {
    let duels = &standings.duels[..standings.duels.len().min(MOST_RANKS)];
    let column = |name: &str, is_numeric: bool, text_of: &dyn Fn(&Duel) -> String| Column {
        name: name.to_owned(),
        is_numeric,
        values: duels.iter().map(text_of).collect(),
    };
    let text = |estimate: Option<Estimate>| estimate.map(estimate_text).unwrap_or_default();
    let mut columns = vec![
        column("algorithm", false, &|duel| algorithm(plan, duel.at_largest.cell)),
        column("against", false, &|duel| algorithm(plan, duel.at_largest.baseline)),
        column("ratio", true, &|duel| text(duel.at_largest.ratio())),
        column(Words::of(standings).saving, true, &|duel| text(saving(&duel.at_largest))),
        column("finding", false, &|duel| finding(standings, duel)),
    ];
    if duels.iter().any(|duel| duel.at_largest.left_out > 0) {
        columns.push(column("pairs left out", true, &|duel| duel.at_largest.left_out.to_string()));
    }
    markup::table(&columns)
}

/// A duel's outcome, in a few words.
fn finding(standings: &Standings, duel: &Duel) -> String {
    if duel.at_largest.pairs() == 0 {
        "never both elected".to_owned()
    } else if duel.is_tie {
        "equal".to_owned()
    } else if let Some(from) = duel.cheaper_from {
        format!("{}{}", Words::of(standings).cheaper, extent(standings, from))
    } else if duel.at_largest.bound() != Bound::Whole {
        "not ranked: trials were cut short".to_owned()
    } else {
        "not told apart".to_owned()
    }
}
