//! Who is cheaper at the largest n of each series, and from which n on.

use itertools::Itertools;

use super::judge::{self, Lead};
use super::{Comparison, ranked_measure};
use crate::analysis::estimate::Estimate;
use crate::analysis::findings::Findings;
use crate::config::Key;
use crate::plan::{Lineup, LineupSeries, Plan};

/// The algorithms of one series, ranked at its largest n.
pub struct Standings {
    /// What they are ranked by.
    pub measure: &'static str,
    /// What tells the series from the others, in words. It may be empty.
    pub label: String,
    /// The values of n that were run, in ascending order.
    pub sizes: Vec<u32>,
    /// The cells at the largest n, each with its mean, from the lowest. One that never elected has no
    /// mean, and comes last. One whose mean is a lower bound may truly belong anywhere further on.
    pub ranking: Vec<(usize, Option<Estimate>)>,
    /// Each algorithm against the next in the ranking. If not all pairs were compared, each against
    /// the sweep's first instead, in the order of the ranking.
    pub duels: Vec<Duel>,
}

/// Two algorithms along a series.
pub struct Duel {
    /// Their comparison at the largest n. The one with the lower mean is the cell, and the other the
    /// baseline.
    pub at_largest: Comparison,
    /// Whether both are exact there, and the same.
    pub is_tie: bool,
    /// The smallest n from which every n that was run shows the cell to be cheaper.
    pub cheaper_from: Option<u32>,
    /// The largest n that shows the cell to be cheaper.
    pub last_cheaper: Option<u32>,
    /// The largest n that shows the baseline to be cheaper.
    pub last_dearer: Option<u32>,
}

/// The standings of each series, worked out as they are asked for.
pub fn standings<'a>(plan: &'a Plan, findings: &'a Findings) -> impl ExactSizeIterator<Item = Standings> {
    let referee = Referee { plan, findings, level: judge::level(&findings.comparisons) };
    plan.lineup_series().into_iter().map(move |series| referee.standings(series))
}

/// Reads the comparisons that decide a rank.
struct Referee<'a> {
    plan: &'a Plan,
    findings: &'a Findings,
    /// The significance level of each.
    level: f64,
}

impl Referee<'_> {
    fn standings(&self, series: LineupSeries<'_>) -> Standings {
        let largest = series.lineups.last().expect("a series has a lineup");
        let measure = ranked_measure(self.plan, largest);
        let ranking = self.ranking(largest, measure);
        let ranked_cells = ranking.iter().map(|&(cell, _)| cell);
        let opponents: Vec<(usize, usize)> = if largest.has_all_pairs() {
            ranked_cells.tuple_windows().collect()
        } else {
            let first = largest.cells[0];
            ranked_cells.filter(|&cell| cell != first).map(|cell| (cell, first)).collect()
        };
        Standings {
            measure,
            sizes: series.lineups.iter().map(|lineup| self.size(lineup)).collect(),
            duels: opponents.into_iter().map(|(one, other)| self.duel(&series, one, other)).collect(),
            label: series.label,
            ranking,
        }
    }

    fn size(&self, lineup: &Lineup) -> u32 {
        self.plan.cells[lineup.cells[0]].setting.n
    }

    fn ranking(&self, lineup: &Lineup, measure: &str) -> Vec<(usize, Option<Estimate>)> {
        let mean = |cell: usize| Some(self.findings.cells[cell].statistics_of(self.plan, measure)?.estimate);
        let mut ranking = lineup.cells.iter().map(|&cell| (cell, mean(cell))).collect_vec();
        let cost = |mean: &Option<Estimate>| mean.map_or(f64::INFINITY, |estimate| estimate.mean);
        let is_bound = |mean: &Option<Estimate>| mean.is_some_and(|estimate| estimate.bound.may_be_higher());
        ranking.sort_by(|(_, a), (_, b)| cost(a).total_cmp(&cost(b)).then(is_bound(a).cmp(&is_bound(b))));
        ranking
    }

    /// `one` and `other` are cells at the series' largest n.
    fn duel(&self, series: &LineupSeries<'_>, one: usize, other: usize) -> Duel {
        let mut at_largest = self.comparison(one, other);
        if at_largest.sample.mean_difference().is_some_and(|difference| difference > 0.0) {
            at_largest = at_largest.reversed();
        }

        // From the largest n down.
        let mut leads = Vec::new();
        for lineup in series.lineups.iter().rev() {
            let cell = self.counterpart(lineup, at_largest.cell);
            let baseline = self.counterpart(lineup, at_largest.baseline);
            leads.push((self.size(lineup), judge::lead(&self.comparison(cell, baseline), self.level)));
        }
        let unbroken = leads.iter().take_while(|(_, lead)| *lead == Lead::Cheaper);
        let largest_with = |wanted: Lead| leads.iter().find(|(_, lead)| *lead == wanted).map(|&(n, _)| n);
        Duel {
            at_largest,
            is_tie: leads[0].1 == Lead::Equal,
            cheaper_from: unbroken.last().map(|&(n, _)| n),
            last_cheaper: largest_with(Lead::Cheaper),
            last_dearer: largest_with(Lead::Dearer),
        }
    }

    /// The cell of `lineup` that has the same algorithm as `cell`.
    fn counterpart(&self, lineup: &Lineup, cell: usize) -> usize {
        let algorithm = |index: usize| self.plan.cells[index].value(Key::Algorithm);
        let found = lineup.cells.iter().find(|&&candidate| algorithm(candidate) == algorithm(cell));
        *found.expect("the lineups of a sweep have the same algorithms")
    }

    /// `cell` against `baseline`, whichever of them came first.
    fn comparison(&self, cell: usize, baseline: usize) -> Comparison {
        let comparisons = &self.findings.comparisons;
        let pair = (cell.max(baseline), cell.min(baseline));
        let from_this_pair =
            &comparisons[comparisons.partition_point(|row| (row.cell, row.baseline) < pair)..];
        let found = from_this_pair.iter().find(|row| row.decides_rank).expect("each pair is ranked");
        debug_assert_eq!((found.cell, found.baseline), pair);
        if found.cell == cell { *found } else { found.reversed() }
    }
}
