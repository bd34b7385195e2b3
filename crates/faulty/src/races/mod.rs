//! Algorithms of the catalogue, each with a race planted in it: a bug that needs a rare order of events.

mod echo;
mod rings;

use ringleader::Cli;

pub fn register(cli: Cli) -> Cli {
    let cli = rings::algorithms().into_iter().fold(cli, Cli::register);
    echo::algorithms().into_iter().fold(cli, Cli::register)
}
