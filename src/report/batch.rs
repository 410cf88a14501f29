//! The report of `abduce batch`: an index of its jobs.

use super::markup::{Html, escaped};
use super::page::{FILE, Page};
use super::wording::file_name;
use crate::text::{counted, listed};

/// One line of a batch's index.
pub struct Job<'a> {
    /// Its name, which is also its folder's.
    pub name: &'a str,
    /// Its command.
    pub run: &'a str,
    /// How it ended, in a word.
    pub status: &'a str,
    /// What it found, or why it failed.
    pub outcome: &'a str,
    /// Whether its folder holds a report of this outcome.
    pub has_report: bool,
}

/// The page for the jobs of the file `source`.
pub fn batch(source: &str, jobs: &[Job<'_>]) -> Page {
    let mut page = Page::new(&format!("The jobs of {}", file_name(source)), "");
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    jobs.iter().for_each(|job| *counts.entry(job.status).or_default() += 1);
    let counts = listed(counts.iter().map(|(status, count)| format!("{count} {status}")));
    page.finding(&format!("{}: {counts}", counted(jobs.len(), "job")), None, "");
    let row = |job: &Job<'_>| {
        let link = || Html(format!(r#"<a href="./{}/{FILE}">{}</a>"#, address(job.name), escaped(job.name)));
        [if job.has_report { link() } else { job.name.into() }, job.run.into(), job.status.into(), job.outcome.into()]
    };
    page.whole_table("", &["Job", "Command", "Status", "Outcome"], jobs.iter().map(row));
    page
}

/// A folder's name as part of a relative address.
fn address(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    name.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
