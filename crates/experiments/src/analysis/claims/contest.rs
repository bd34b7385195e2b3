//! Sets a claim against its strongest rival.

use super::fit::{Allowance, Fit, Model, fit};
use super::law::Law;
use super::series::{Series, Variable};
use super::sides::{Sides, Stated};
use super::{constant, drift};
use crate::analysis::check::Verdict;
use crate::analysis::distributions::chi_squared_above;
use crate::config::Notation;

/// A claim passes if it is this many times likelier than every rival.
pub const ODDS_TO_PASS: f64 = 20.0;
/// It can fail if a rival is this many times likelier.
const ODDS_TO_FAIL: f64 = 100.0;
/// Lower-order terms let a smooth curve pass through any fewer points than this.
const POINTS_FOR_A_CURVE: usize = 4;

/// A law, and how it fits.
#[derive(Clone)]
pub struct Contender {
    pub law: Law,
    pub fit: Fit,
}

#[derive(Clone)]
pub struct Contest {
    pub series: Series,
    pub stated: Stated,
    /// The stated law; for a bound, the likeliest law within it.
    pub claim: Contender,
    pub rival: Contender,
    /// How many times likelier the claim is than that rival, after any handicap.
    pub odds: f64,
}

impl Contest {
    pub fn hold(series: Series, sides: &Sides) -> Self {
        let stated = sides.stated.clone();
        let mut claim = Contender { law: stated.law.clone(), fit: fit(&series, &stated.law) };
        let mut claim_score = claim.fit.log_likelihood;
        if let Some((ally, ally_score)) = strongest(&series, &sides.allies)
            && ally_score > claim_score
        {
            (claim, claim_score) = (ally, ally_score);
        }
        let (rival, rival_score) =
            strongest(&series, &sides.rivals).expect("a law has a neighbour on either side");
        let odds = libm::exp(claim_score - rival_score);
        Self { series, stated, claim, rival, odds }
    }

    /// `level` is the chance, at most, that noise fails a true claim.
    pub fn verdict(&self, level: f64) -> Verdict {
        let of_growth = self.verdict_on_growth(level);
        if self.stated.notation != Notation::Tilde || self.has_short_k() {
            return of_growth;
        }
        // The worse of the two stands. A wrong constant refutes `~ f` whether or not f holds.
        of_growth.max(constant::verdict(&self.series, &self.claim.law, &self.claim.fit, level))
    }

    /// The verdict on the order of growth, whatever the constant.
    pub fn verdict_on_growth(&self, level: f64) -> Verdict {
        if self.is_outweighed(level) && !self.only_jumps(level) {
            return Verdict::Fail;
        }
        // The best of the laws may still be a bad one.
        let fits = self.chance_of_residuals(&self.claim, Allowance::GREATEST) >= level;
        if self.beats_every_rival() && fits && !self.has_short_k() {
            return Verdict::Pass;
        }
        Verdict::Inconclusive
    }

    /// Whether the odds are against the claim, but only because the means jump from size to size.
    pub fn is_outweighed_by_jumps(&self, level: f64) -> bool {
        self.is_outweighed(level) && self.only_jumps(level)
    }

    fn is_outweighed(&self, level: f64) -> bool {
        self.odds <= 1.0 / ODDS_TO_FAIL && self.rules_out_noise(level)
    }

    /// Whether the means neither lie on the rival's smooth curve, nor drift steadily from the claim.
    fn only_jumps(&self, level: f64) -> bool {
        let follow_the_rival = self.series.points.len() >= POINTS_FOR_A_CURVE
            && self.chance_of_residuals(&self.rival, Allowance::SMOOTH) >= level;
        !follow_the_rival && !drift::is_steady(&self.series, self.stated.notation)
    }

    /// Whether the odds alone would let the claim pass.
    pub fn beats_every_rival(&self) -> bool {
        self.odds >= ODDS_TO_PASS
    }

    /// Whether noise would leave a true claim so far behind with a chance below `level`.
    fn rules_out_noise(&self, level: f64) -> bool {
        // By Markov's inequality, the odds against a true law reach 1/level with at most that chance.
        self.series.is_exact()
            || self.odds < level
            || self.chance_of_residuals(&self.claim, Allowance::SMOOTH) < level
    }

    /// Over a few small k, lower-order terms can make any law in k fit.
    pub fn has_short_k(&self) -> bool {
        self.series.varies(Variable::K) && !self.series.is_long_in(Variable::K)
    }

    /// The likelier of the two.
    pub fn likelier(&self) -> &Contender {
        if self.odds >= 1.0 { &self.claim } else { &self.rival }
    }

    /// The variable in which the claim and its rival differ; k, if they do in both.
    pub fn disputed_variable(&self) -> Variable {
        if self.claim.law.order.agrees_in(Variable::K, self.rival.law.order) {
            Variable::N
        } else {
            Variable::K
        }
    }

    /// The chance that the means would lie so far from a law's curve, were that law true.
    fn chance_of_residuals(&self, contender: &Contender, allowance: Allowance) -> f64 {
        match Model::new(&self.series, &contender.law).curve(allowance) {
            Some(curve) => chi_squared_above(curve.chi_squared, self.series.points.len() - 1),
            None => 0.0,
        }
    }
}

/// The likeliest of `laws`, and the logarithm of its likelihood after any handicap.
fn strongest(series: &Series, laws: &[Law]) -> Option<(Contender, f64)> {
    let mut strongest = laws.first()?;
    let mut strongest_score = f64::NEG_INFINITY;
    for law in laws {
        let score = fit(series, law).log_likelihood - libm::log(law.handicap);
        if score > strongest_score {
            (strongest, strongest_score) = (law, score);
        }
    }
    Some((Contender { law: strongest.clone(), fit: fit(series, strongest) }, strongest_score))
}
