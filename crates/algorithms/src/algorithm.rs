//! The builder that describes an algorithm.

use std::hash::Hash;
use std::sync::Arc;

use ringleader_sim_core::{Node, Process, RoundProcess};

use crate::assumption::{Assumption, Grant, Promise};
use crate::contract::Contract;
use crate::decision::Decision;
use crate::definition::Definition;
use crate::parameter::{Arguments, Parameter};
use crate::runner::{AsynchronousRunner, Blueprint, OwnMeasure, RoundRunner, Runner};
use crate::schedules::{self, WithAutomata};
use crate::standing::{StandingProcess, StandingRunner};
use crate::theory::{Case, FailureBound, Formula};

/// How the nodes' values of a measure become the trial's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// Their sum.
    Sum,
    /// The largest.
    Max,
}

/// An election algorithm whose nodes run the process `P`: its name, what it assumes, and what
/// theory says of it.
#[must_use]
pub struct Algorithm<P> {
    name: String,
    summary: String,
    revision: u32,
    parameters: Vec<Parameter>,
    assumptions: Vec<Assumption>,
    formulas: Vec<Formula>,
    measures: Vec<String>,
    failure_bound: Option<FailureBound>,
    ignores_ties: bool,
    needs_orientation: bool,
    uses_every_link: bool,
    in_rounds: bool,
    is_standing: bool,
    blueprint: Blueprint<P>,
    make_runner: fn(Arc<Blueprint<P>>, Arguments) -> Box<dyn Runner>,
    /// For playing one schedule. An algorithm in rounds has none.
    histories: Option<WithAutomata<P>>,
    /// For exploring, if states can be compared.
    comparable: Option<WithAutomata<P>>,
}

impl<P: Process<Decision = Decision>> Algorithm<P> {
    /// An asynchronous algorithm, whose process at each node `make` builds. Until told otherwise
    /// it assumes nothing, and promises to elect the largest uid.
    pub fn new(name: &str, make: impl Fn(&Node<'_>, &Arguments) -> P + Send + Sync + 'static) -> Self {
        let algorithm = Self::with_runner(name, make, AsynchronousRunner::boxed);
        Self { histories: Some(schedules::with_histories), ..algorithm }
    }

    /// Lets `explore` copy and compare the nodes' states. It then meets each state of the network only
    /// once, which is far faster, and it sees when a run goes round in a circle.
    ///
    /// Processes, messages and timers that are equal must behave alike, as they do with `derive`.
    pub fn comparable(self) -> Self
    where
        P: Clone + Eq + Hash,
        P::Message: Eq + Hash,
        P::Timer: Clone + Eq + Hash,
    {
        Self { comparable: Some(schedules::with_comparable), ..self }
    }
}

impl<P: RoundProcess<Decision = Decision>> Algorithm<P> {
    /// Like [`Algorithm::new`], for an algorithm that runs in rounds.
    pub fn in_rounds(name: &str, make: impl Fn(&Node<'_>, &Arguments) -> P + Send + Sync + 'static) -> Self {
        Self { in_rounds: true, ignores_ties: true, ..Self::with_runner(name, make, RoundRunner::boxed) }
    }
}

impl<P: StandingProcess> Algorithm<P> {
    /// Like [`Algorithm::new`], for an algorithm that never ends. Any node may lead, and the `faults`
    /// script takes the place of `crash`. `make` is called again for each restart.
    pub fn standing(name: &str, make: impl Fn(&Node<'_>, &Arguments) -> P + Send + Sync + 'static) -> Self {
        let algorithm = Self::with_runner(name, make, StandingRunner::boxed);
        Self { is_standing: true, ..algorithm.elects(Promise::Any).uses_every_link() }
    }
}

impl<P: 'static> Algorithm<P> {
    fn with_runner(
        name: &str,
        make: impl Fn(&Node<'_>, &Arguments) -> P + Send + Sync + 'static,
        make_runner: fn(Arc<Blueprint<P>>, Arguments) -> Box<dyn Runner>,
    ) -> Self {
        let contract = Contract { grants: Vec::new(), promise: Promise::Largest, is_implicit: false };
        Self {
            name: name.to_owned(),
            summary: String::new(),
            revision: 1,
            parameters: Vec::new(),
            assumptions: Vec::new(),
            formulas: Vec::new(),
            measures: Vec::new(),
            failure_bound: None,
            ignores_ties: false,
            needs_orientation: true,
            uses_every_link: false,
            in_rounds: false,
            is_standing: false,
            blueprint: Blueprint { make: Box::new(make), measures: Vec::new(), contract },
            make_runner,
            histories: None,
            comparable: None,
        }
    }

    /// Describes it in a sentence, for `list`.
    pub fn summary(self, summary: &str) -> Self {
        Self { summary: summary.to_owned(), ..self }
    }

    /// Sets its revision, from 1. Raise it when a correction changes its rows, and `verify` will
    /// name that as the cause.
    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Adds a parameter to its name.
    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Adds a condition. A cell that may break it is refused, unless `beyond_assumptions` is set.
    pub fn assumes(mut self, assumption: Assumption) -> Self {
        self.assumptions.push(assumption);
        self
    }

    /// Has its nodes told a fact.
    pub fn granted(mut self, grant: Grant) -> Self {
        self.blueprint.contract.grants.push(grant);
        self
    }

    /// Says which node it elects.
    pub fn elects(mut self, promise: Promise) -> Self {
        self.blueprint.contract.promise = promise;
        self
    }

    /// Declares that its election is *implicit*: the leader decides that it leads, and the other nodes
    /// need not decide. Any that do must name the leader.
    pub fn implicit(mut self) -> Self {
        self.blueprint.contract.is_implicit = true;
        self
    }

    /// Declares that it is a Monte Carlo algorithm, whose election goes wrong with a chance of at most
    /// `bound`. The share of trials that fail is tested against that. `text` is shown to users.
    pub fn fails_with_chance_at_most(
        self,
        text: &str,
        bound: impl Fn(&Case<'_>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { failure_bound: Some(FailureBound { text: text.to_owned(), rule: Box::new(bound) }), ..self }
    }

    /// Declares that it works on a ring whose nodes disagree on which way is `NEXT`, as they do
    /// under `ports = "random"`.
    pub fn needs_no_orientation(self) -> Self {
        Self { needs_orientation: false, ..self }
    }

    /// Declares that it sends on most links. A complete network then stores its links, which is
    /// faster, and one with too many is refused before any trial.
    pub fn uses_every_link(self) -> Self {
        Self { uses_every_link: true, ..self }
    }

    /// Declares that its cost does not depend on the order of a node's events within one tick.
    /// That lets `enumerate` treat the rotations of a two-way ring as one case.
    pub fn ignores_ties(self) -> Self {
        Self { ignores_ties: true, ..self }
    }

    /// Adds a formula, which becomes a check.
    pub fn formula(mut self, formula: Formula) -> Self {
        self.formulas.push(formula);
        self
    }

    /// Adds the column `x_<name>`, read from each node's process when the trial ends.
    pub fn measure(
        mut self,
        name: &str,
        combine: Combine,
        read: impl Fn(&P) -> u64 + Send + Sync + 'static,
    ) -> Self {
        self.measures.push(format!("x_{name}"));
        self.blueprint.measures.push(OwnMeasure { read: Box::new(read), combine });
        self
    }

    /// Erases the process's type.
    #[doc(hidden)]
    pub fn define(self) -> Definition {
        let Contract { grants, promise, is_implicit } = self.blueprint.contract.clone();
        let (blueprint, make_runner) = (Arc::new(self.blueprint), self.make_runner);
        let erased = |with_automata| schedules::erased(Arc::clone(&blueprint), with_automata);
        Definition {
            histories: self.histories.map(erased),
            comparable: self.comparable.map(erased),
            name: self.name,
            summary: self.summary,
            revision: self.revision,
            parameters: self.parameters,
            assumptions: self.assumptions,
            grants,
            promise,
            formulas: self.formulas,
            measures: self.measures,
            is_implicit,
            failure_bound: self.failure_bound,
            ignores_ties: self.ignores_ties,
            needs_orientation: self.needs_orientation,
            uses_every_link: self.uses_every_link,
            in_rounds: self.in_rounds,
            is_standing: self.is_standing,
            process_bytes: size_of::<P>(),
            is_built_in: false,
            interpreter: None,
            make_runner: Box::new(move |arguments| make_runner(Arc::clone(&blueprint), arguments)),
        }
    }
}
