//! The sizes past which input is refused. `docs/experiment-file.md` lists them, with the limits
//! on nodes and links that the simulator sets.

pub const CELLS: u64 = 100_000;
pub const TRIALS: u64 = 10_000_000_000;
pub const PLOTS: usize = 100;
pub const EXPERIMENT_BYTES: u64 = 16 << 20;
pub const MANIFEST_BYTES: u64 = 256 << 20;
pub const GRAPH_BYTES: u64 = 1 << 30;
/// Of brackets in GML, and of elements in GraphML.
pub const GRAPH_DEPTH: usize = 100;
pub const EXPRESSION_BYTES: usize = 1000;
pub const EXPRESSION_DEPTH: usize = 32;
pub const ENUMERATED_CASES: u64 = 10_000_000_000;
pub const SEARCH_STEPS: u64 = 10_000_000_000;
pub const SHARDS: u32 = 10_000;
pub const THREADS: u32 = 4096;
