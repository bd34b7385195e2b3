//! The `README.md` of a folder of results.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use percent_encoding::utf8_percent_encode;

use super::REPORT;
use super::markup::ESCAPED_IN_LINKS;
use super::table::markdown_text;
use crate::analysis::{CHECKS, COMPARISONS, SUMMARY};
use crate::base::error::{At, Result};
use crate::base::text::{DRAFT_PREFIX, write_whole};
use crate::player::study::is_a_player;
use crate::store::{Folder, MANIFEST, Manifest};

const README: &str = "README.md";
/// A README that does not begin with this is the user's own, and is left alone.
const FIRST_LINE: &str = "<!-- Ringleader writes this page anew after each run. -->";

/// Lists the results in the folders under `out`.
pub fn write_index(out: &Path) -> Result<()> {
    let path = out.join(README);
    let old = fs::read(&path).ok();
    if old.as_ref().is_some_and(|old| !old.starts_with(FIRST_LINE.as_bytes())) {
        return Ok(());
    }
    remove_drafts(out);
    let sections: String = Folder::new(out).subfolders()?.iter().filter_map(section).collect();
    let page = format!("{FIRST_LINE}\n\n# Results\n{sections}");
    if old.is_some_and(|old| old == page.as_bytes()) {
        return Ok(());
    }
    match write_whole(&path, page.as_bytes(), true) {
        // A run into a neighbouring folder has removed the draft, and goes on to write a newer page.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        written => written.at_path(&path),
    }
}

/// Removes what a run left in `out` if it was killed while it wrote the index.
fn remove_drafts(out: &Path) {
    for entry in fs::read_dir(out).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Brings the index beside `folder` up to date, if there is one. The folder may have been moved to
/// a place where none is wanted.
pub fn refresh_index_above(folder: &Folder) -> Result<()> {
    let out = folder.file("..");
    if out.join(README).exists() { write_index(&out) } else { Ok(()) }
}

/// `None` unless the folder holds a result that has been analysed.
fn section(folder: &Folder) -> Option<String> {
    let manifest = Manifest::read(&folder.file(MANIFEST)).ok()?;
    let analysis = manifest.analysis.as_ref()?;
    let name = folder.path().file_name()?.to_string_lossy();
    let link = |file: &str| {
        format!(
            "{}/{}",
            utf8_percent_encode(&name, ESCAPED_IN_LINKS),
            utf8_percent_encode(file, ESCAPED_IN_LINKS)
        )
    };

    let title = markdown_text(manifest.text_of("title"));
    let mut text = format!("\n## {title}\n\n");
    let question = markdown_text(manifest.text_of("question").trim());
    if !question.is_empty() {
        text += &format!("{question}\n\n");
    }

    let mut links = Vec::new();
    for file in [REPORT, "runs.csv", SUMMARY, CHECKS, COMPARISONS] {
        if manifest.files.iter().any(|stored| stored == file) {
            links.push(format!("[{file}]({})", link(file)));
        }
    }
    let players = manifest.files.iter().filter(|file| is_a_player(file));
    links.extend(players.map(|file| format!("[▶ {}]({})", markdown_text(file), link(file))));
    let verdict = markdown_text(&analysis.verdict);
    let tally = markdown_text(&analysis.tally);
    text += &format!("Verdict: **{verdict}**; {tally}. {}\n", links.join(" · "));

    if let Some(first_chart) = manifest.files.iter().find(|file| file.ends_with(".png")) {
        text += &format!("\n![{title}]({})\n", link(first_chart));
    }
    Some(text)
}
