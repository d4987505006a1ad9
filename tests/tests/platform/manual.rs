//! The commands in the manual print what it says they print, and its links lead somewhere.
//!
//! After a deliberate change, `TRYCMD=overwrite cargo test manual` updates it.

use std::fs;
use std::path::{Path, PathBuf};

use learnlet_tests::{binary, json, learnlet, root};

#[test]
fn every_console_block_is_true() {
    // The pages' commands run from the root of the checkout, as do all the other tests' commands.
    std::env::set_current_dir(root()).unwrap();
    std::fs::create_dir_all("target").unwrap();
    trycmd::TestCases::new()
        .register_bin("learnlet", binary())
        .env("COLUMNS", "100")
        .case("README*.md")
        .case("docs/**/*.md")
        .run();
}

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// The anchor of each heading, as GitHub spells it.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    headings.map(|(_, words)| words.replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut all = pages(&root().join("docs"));
    all.extend(["README.md", "CHANGELOG.md"].map(|name| root().join(name)));
    for page in all {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            assert!(target.exists() && has_anchor(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_diagram_has_its_two_states_and_one_that_rejects() {
    let page = fs::read_to_string(root().join("docs/automata.md")).unwrap();
    let (diagram, _) = page.split_once("```dot\n").unwrap().1.split_once("```").unwrap();
    let report = json(learnlet().args(["automaton", "--target", "-"]).write_stdin(diagram));
    assert_eq!((&report["states"], &report["inputs"]), (&3.into(), &4.into()));
}
