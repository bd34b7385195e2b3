//! Findings for people: on the terminal, on one page, in a paper's table, and in an index.

mod budget;
mod comparisons;
pub mod counterexamples;
mod html;
mod index;
mod story;
mod table;
mod terminal;

pub use budget::spent_budget;
pub use html::page;
pub use index::{refresh_index_above, write_index};
pub use story::story;
pub use table::{TableFormat, for_paper};
pub use terminal::{check_line, verdict_text};

pub const REPORT: &str = "report.html";
