//! The built-in algorithms. Each file has one state machine, and its formulas beside it.

mod bully;
mod chang_roberts;
mod echo_extinction;
mod floodmax;
mod franklin;
mod hirschberg_sinclair;
mod itai_rodeh;
mod le_lann;
mod peterson;
mod rings;

use crate::definition::Catalogue;

/// Every built-in algorithm.
pub fn built_in() -> Catalogue {
    let mut catalogue = Catalogue::default();
    chang_roberts::algorithms().into_iter().for_each(|algorithm| catalogue.add(algorithm.define()));
    floodmax::algorithms().into_iter().for_each(|algorithm| catalogue.add(algorithm.define()));
    catalogue.add(le_lann::algorithm().define());
    catalogue.add(peterson::algorithm().define());
    catalogue.add(franklin::algorithm().define());
    catalogue.add(hirschberg_sinclair::algorithm().define());
    catalogue.add(itai_rodeh::algorithm().define());
    catalogue.add(echo_extinction::algorithm().define());
    catalogue.add(bully::algorithm().define());
    catalogue
}
