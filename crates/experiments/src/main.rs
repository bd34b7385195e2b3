//! The `ringleader` command.

fn main() -> std::process::ExitCode {
    ringleader::Cli::new().run()
}
