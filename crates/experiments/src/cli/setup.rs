//! `init`, `schema` and `completions`.

use std::io::ErrorKind;
use std::path::PathBuf;

use clap::Args;
use ringleader_algorithms::internal::Catalogue;

use super::console::{Session, Status, say};
use crate::base::error::{At, Result, refuse};
use crate::base::text::{shell_word, write_whole};
use crate::config;

const DEFAULT_NAME: &str = "experiment.toml";

#[derive(Args)]
pub struct Init {
    /// The file to write, or a folder to write it in
    #[arg(default_value = DEFAULT_NAME)]
    file: PathBuf,
    /// Which experiment to begin with
    #[arg(long, value_name = "NAME", default_value = "student", ignore_case = true)]
    starter: Starter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    /// How the cost of Chang–Roberts grows
    Student,
    /// Four elections on a small ring, each with a page that plays it step by step
    Lecturer,
    /// Algorithms compared, with claims, and a figure for a journal's column
    Researcher,
    /// Choosing Raft's timeouts for five servers in three regions
    #[value(alias = "raft")]
    Operator,
}

impl Starter {
    /// The experiment, and the files that go beside it, each with its path.
    fn files(self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        match self {
            Self::Student => (include_str!("starters/student.toml"), &[]),
            Self::Lecturer => (include_str!("starters/lecturer.toml"), &[]),
            Self::Researcher => (include_str!("starters/researcher.toml"), &[]),
            Self::Operator => (
                include_str!("starters/operator.toml"),
                &[("networks/pings.csv", include_str!("starters/pings.csv"))],
            ),
        }
    }
}

impl Init {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let path = if self.file.is_dir() { self.file.join(DEFAULT_NAME) } else { self.file.clone() };
        let (experiment, companions) = self.starter.files();
        let written = write_whole(&path, experiment.as_bytes(), false);
        if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            refuse!("{}: this file exists, and is left alone; name another", path.display());
        }
        written.at_path(&path)?;
        for (name, text) in companions {
            let companion = path.with_file_name(name);
            if companion.exists() {
                say(format_args!("Kept your {}.", companion.display()))?;
                continue;
            }
            let folder = companion.parent().expect("a file is in a folder");
            std::fs::create_dir_all(folder).at_path(folder)?;
            write_whole(&companion, text.as_bytes(), false).at_path(&companion)?;
            say(format_args!("Wrote {}, with example figures. Put your own there.", companion.display()))?;
        }
        let file = shell_word(&path.to_string_lossy());
        say(format_args!("Wrote {file}. Run it with\n  {} run {file}", session.program))?;
        Ok(Status::Holds)
    }
}

pub fn schema(catalogue: &Catalogue) -> Result<Status> {
    say(format_args!("{:#}", config::schema(catalogue)))?;
    Ok(Status::Holds)
}

pub fn completions(
    shell: clap_complete::Shell,
    command: &mut clap::Command,
    session: &Session,
) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, command, &session.name, &mut script);
    say(String::from_utf8_lossy(&script))?;
    Ok(Status::Holds)
}
