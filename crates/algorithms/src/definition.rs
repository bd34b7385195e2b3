//! Algorithms with their types erased, and the catalogue that finds them by name.

use std::fmt;
use std::sync::Arc;

use ringleader_sim_core::internal::{Call, fold};
use ringleader_sim_core::{DelayPer, Invalid, Topology};

use crate::assumption::{Assumption, Breach, Culprit, Grant, Promise};
use crate::interpreter::{Interpreted, Interpreter};
use crate::meters::Metered;
use crate::parameter::{Arguments, Parameter};
use crate::runner::Runner;
use crate::schedules::ErasedAutomata;
use crate::setting::{PortOrder, Setting, lists};
use crate::theory::{FailureBound, Formula, Measure};

/// All that is known of an algorithm.
pub struct Definition {
    /// Its name, without parameters.
    pub name: String,
    /// A sentence about it.
    pub summary: String,
    /// Raised when a correction changes its rows.
    pub revision: u32,
    /// Its conditions.
    pub assumptions: Vec<Assumption>,
    /// What its nodes are told.
    pub grants: Vec<Grant>,
    /// Whom it elects.
    pub promise: Promise,
    /// Whether only the leader needs to know who leads.
    pub is_implicit: bool,
    /// Its chance of failure, if it is a Monte Carlo algorithm.
    pub failure_bound: Option<FailureBound>,
    /// What theory says of it.
    pub formulas: Vec<Formula>,
    /// The columns of its own measures.
    pub measures: Vec<String>,
    /// Whether the order of events within a tick leaves its cost alone.
    pub ignores_ties: bool,
    /// Whether it runs in rounds.
    pub in_rounds: bool,
    /// Whether it never ends.
    pub is_standing: bool,
    /// The size of one node's process.
    pub process_bytes: usize,
    /// Whether it comes with Ringleader.
    pub is_built_in: bool,
    /// What runs its handlers, unless they are compiled.
    pub interpreter: Option<&'static dyn Interpreter>,
    /// Whether, if it assumes a ring, all nodes must agree on which way is next.
    pub(crate) needs_orientation: bool,
    pub(crate) uses_every_link: bool,
    pub(crate) parameters: Vec<Parameter>,
    /// Its processes as automata, unless it runs in rounds.
    pub(crate) histories: Option<ErasedAutomata>,
    /// The same, if it lets its states be compared.
    pub(crate) comparable: Option<ErasedAutomata>,
    pub(crate) make_runner: Box<dyn Fn(Arguments) -> Box<dyn Runner> + Send + Sync>,
}

impl Definition {
    /// The same algorithm, with its trials run by `interpreter`.
    pub fn interpreted(self, interpreter: &'static dyn Interpreter) -> Self {
        let make_runner = self.make_runner;
        let make_runner = Box::new(move |arguments| {
            Box::new(Interpreted { runner: make_runner(arguments), interpreter }) as _
        });
        Self { interpreter: Some(interpreter), make_runner, ..self }
    }

    /// Whether an interpreter runs its handlers, one at a time.
    pub fn is_interpreted(&self) -> bool {
        self.interpreter.is_some()
    }

    /// The names of its parameters, in order.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    /// Its name with its parameters, as in `itai-rodeh(K)`.
    pub fn usage(&self) -> String {
        let names: Vec<&str> = self.parameter_names().collect();
        if names.is_empty() { self.name.clone() } else { format!("{}({})", self.name, names.join(",")) }
    }

    /// Its name with small values for its parameters, as in `itai-rodeh(2)`.
    pub fn example(&self) -> String {
        let values: Vec<String> =
            self.parameters.iter().map(|parameter| parameter.least().to_string()).collect();
        if values.is_empty() { self.name.clone() } else { format!("{}({})", self.name, values.join(",")) }
    }

    /// The first of its assumptions that `setting` may break.
    pub fn breach(&self, setting: &Setting) -> Option<Breach> {
        self.breaches(setting).into_iter().next()
    }

    /// All its assumptions that `setting` may break.
    pub fn breaches(&self, setting: &Setting) -> Vec<Breach> {
        let mut breaches = Vec::new();
        breaches.extend(self.assumptions.iter().filter_map(|assumption| assumption.breach(setting)));
        breaches.extend(self.grants.iter().filter_map(|grant| grant.breach(setting)));
        if setting.loss > 0.0 && !self.is_standing {
            breaches.push(Breach { culprit: Culprit::Loss, need: "reliable links".into() });
        }
        // A one-way ring has one port at each node, so shuffling leaves it as it is.
        let is_unoriented =
            setting.ports == PortOrder::Random && setting.layout.topology() == Some(Topology::TwoWayRing);
        if is_unoriented && self.needs_an_oriented_ring() {
            let need = "a ring whose nodes agree on which way is next".into();
            breaches.push(Breach { culprit: Culprit::Ports, need });
        }
        breaches
    }

    /// The simplest network that it is meant for, unless the one-way ring will do.
    pub fn needed_topology(&self) -> Option<Topology> {
        let assumes = |assumption| self.assumptions.contains(&assumption);
        if assumes(Assumption::Complete) || self.is_standing {
            Some(Topology::Complete)
        } else if assumes(Assumption::TwoWayRing) || assumes(Assumption::TwoWayLinks) {
            Some(Topology::TwoWayRing)
        } else {
            None
        }
    }

    /// Whether `explore` can compare its states.
    pub fn is_comparable(&self) -> bool {
        self.comparable.is_some()
    }

    /// Whether it assumes a ring, and that all nodes agree on which way is next.
    pub fn needs_an_oriented_ring(&self) -> bool {
        let is_ring =
            |assumption: &Assumption| matches!(assumption, Assumption::Ring | Assumption::TwoWayRing);
        self.needs_orientation && self.assumptions.iter().any(is_ring)
    }

    /// What makes its trials in `setting` keep something for every link, if anything does.
    pub fn what_needs_every_link(&self, setting: &Setting) -> Option<String> {
        if self.uses_every_link {
            Some(format!("`{}`", self.name))
        } else if setting.has_crashes() {
            Some("a crash".into())
        } else if self.in_rounds && !setting.keeps_rounds_in_step() {
            Some("the synchronizer, for rounds without a constant delay or with late starts,".into())
        } else if setting.delay_per == DelayPer::Link && setting.delay.constant().is_none() {
            Some("delay_per = \"link\"".into())
        } else {
            None
        }
    }

    /// Whether its names are fit for files and columns, and its formulas speak of its measures.
    pub fn check(&self) -> Result<(), Invalid> {
        let refuse = |problem: String| Err(Invalid::new(format!("the algorithm `{}` {problem}", self.name)));
        if !is_word(&self.name, '-') {
            return refuse("needs a name of letters, digits and `-` that starts with a letter".into());
        }
        if self.is_standing
            && (self.promise != Promise::Any || self.is_implicit || self.failure_bound.is_some())
        {
            return refuse(
                "is a standing one, so it takes no `elects`, `implicit` or chance of failure".into(),
            );
        }
        for (place, column) in self.measures.iter().enumerate() {
            let is_well_formed = is_word(column, '_') && *column == column.to_lowercase();
            let is_repeated = self.measures[..place].contains(column);
            if !is_well_formed || is_repeated {
                return refuse(format!(
                    "needs a distinct name of small letters, digits and `_` for `{column}`"
                ));
            }
        }
        for measure in self.formulas.iter().map(Formula::measure) {
            let column = measure.column();
            if matches!(measure, Measure::Own(_)) && !self.measures.contains(&column) {
                return refuse(format!("has a formula for `{column}`, which it does not measure"));
            }
        }
        Ok(())
    }
}

/// Whether `text` is a letter, followed by letters, digits and `joiner`.
fn is_word(text: &str, joiner: char) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == joiner)
}

/// An algorithm with values for its parameters.
#[derive(Clone)]
pub struct Variant {
    /// The algorithm.
    pub definition: Arc<Definition>,
    /// The values.
    pub arguments: Arguments,
}

impl Variant {
    /// Something that runs its trials, one after another.
    pub fn runner(&self) -> Box<dyn Runner> {
        Box::new(Metered((self.definition.make_runner)(self.arguments.clone())))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.definition.name;
        if self.arguments.0.is_empty() { f.write_str(name) } else { lists::write(f, name, &self.arguments.0) }
    }
}

/// The algorithms that users can name.
#[derive(Clone, Default)]
pub struct Catalogue(Vec<Arc<Definition>>);

impl Catalogue {
    /// Adds an algorithm, in place of any of the same name.
    pub fn add(&mut self, definition: Definition) {
        self.0.retain(|known| fold(&known.name) != fold(&definition.name));
        self.0.push(Arc::new(definition));
    }

    /// Every algorithm, in the order of addition.
    pub fn definitions(&self) -> &[Arc<Definition>] {
        &self.0
    }

    /// The algorithm that is called `name`, whatever its parameters.
    pub fn find(&self, name: &str) -> Result<&Definition, Invalid> {
        let name = self.full_name(name.split('(').next().unwrap_or_default());
        let call = Call::parse(name, self.0.iter().map(|known| known.name.as_str()))?;
        Ok(self.0.iter().find(|known| known.name == call.name).expect("the names come from here"))
    }

    /// The name that a textbook's abbreviation stands for, unless an algorithm has taken that.
    pub fn full_name<'a>(&self, text: &'a str) -> &'a str {
        match fold(text).as_str() {
            folded if self.0.iter().any(|known| fold(&known.name) == folded) => text,
            "lcr" => "chang-roberts",
            "hs" => "hirschberg-sinclair",
            _ => text,
        }
    }

    /// Reads a name such as `itai-rodeh(4)`.
    pub fn parse(&self, text: &str) -> Result<Variant, Invalid> {
        let usages: Vec<String> = self.0.iter().map(|definition| definition.usage()).collect();
        let call = Call::parse(text, usages.iter().map(String::as_str))?;
        let definition =
            self.0.iter().find(|known| known.name == call.name).expect("the usages come from here");
        let values =
            definition.parameters.iter().zip(call.arguments).map(|(parameter, text)| parameter.read(text));
        Ok(Variant {
            arguments: Arguments(values.collect::<Result<_, _>>()?),
            definition: Arc::clone(definition),
        })
    }
}
