//! Each file in `tests/transcripts` has a story, a command, and what every node did in release 1.1.0.

use std::fs;

use crate::{Desk, repository};

/// The events and the fingerprint, which also covers the heartbeats.
fn pinned_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("tick ") || line.starts_with("  fingerprint")).collect()
}

#[test]
fn every_node_does_what_its_transcript_says() {
    let files = Vec::from_iter(fs::read_dir(repository("crates/experiments/tests/transcripts")).unwrap());
    assert!(!files.is_empty());
    for file in files {
        let path = file.unwrap().path();
        let transcript = fs::read_to_string(&path).unwrap();
        let command = transcript.lines().find_map(|line| line.strip_prefix("$ ringleader ")).unwrap();
        let printed = Desk::new().ok(command);
        let (found, expected) = (pinned_lines(&printed), pinned_lines(&transcript));
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "{}", path.display());
        }
        assert_eq!(found.len(), expected.len(), "{}", path.display());
    }
}
