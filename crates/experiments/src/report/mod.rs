//! Findings for people: on the terminal, on one page, in a paper's table, and in an index.

mod answer;
mod asked;
mod causes;
mod claims;
mod comparisons;
pub mod counterexamples;
mod html;
mod index;
mod markup;
mod means;
mod sketch;
mod story;
mod summary;
mod table;
mod terminal;
mod verdicts;

pub use causes::{bad_port, spent_budget, stuck};
pub use html::page;
pub use index::{refresh_index_above, write_index};
pub use story::story;
pub use table::{TableFormat, for_paper};
pub use terminal::{check_line, finding_line, verdict_text};

pub const REPORT: &str = "report.html";
