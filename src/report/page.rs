//! A page under construction. Its methods take plain text and escape it, so that users' text stays text.

use std::path::Path;

use super::markup::{Figure, Html, escaped};
use super::wording::file_name;
use crate::agenda::Stop;
use crate::frames::Step;
use crate::table::Table;
use crate::{Result, store};

/// The name of the page under `--out`.
pub const FILE: &str = "report.html";
/// The most rows in a table.
const MOST_ROWS: usize = 60;
/// The characters that fit across a phone, with some wrapping.
const NARROW: usize = 60;

/// A report, with its pictures.
pub struct Page {
    title: String,
    body: String,
    /// Each picture's file name and content.
    pictures: Vec<(String, String)>,
}

impl Page {
    pub(super) fn new(title: &str, subtitle: &str) -> Self {
        let title = escaped(title);
        let mut page = Self { body: format!("<h1>{title}</h1>\n"), title, pictures: Vec::new() };
        page.aside(subtitle);
        page
    }

    /// A page that starts with the `summary` of what was read.
    pub(super) fn about(subject: &str, table: &Table, summary: &str) -> Self {
        let name = file_name(&table.source);
        Self::new(&format!("{subject} in {name}"), &summary.replacen(&table.source, name, 1))
    }

    fn element(&mut self, tag: &str, attributes: &str, text: &str) {
        if !text.is_empty() {
            self.body += &format!("<{tag}{attributes}>{}</{tag}>\n", escaped(text));
        }
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.element("h2", "", text);
    }

    fn subheading(&mut self, text: &str) {
        self.element("h3", "", text);
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.element("p", "", text);
    }

    pub(super) fn aside(&mut self, text: &str) {
        self.element("p", r#" class="quiet""#, text);
    }

    /// A box that stands out, with a headline and a formula in LaTeX if there is one.
    pub(super) fn finding(&mut self, headline: &str, latex: Option<&str>, text: &str) {
        self.body += r#"<div class="finding">"#;
        self.paragraph(headline);
        self.body.extend(latex.map(|latex| format!(r#"<div class="wide">{}</div>"#, super::math::typeset(latex))));
        self.paragraph(text);
        self.body += "</div>\n";
    }

    /// Says so if the search did not run to its end.
    pub(super) fn ending(&mut self, stop: Stop) {
        self.paragraph(match stop {
            Stop::Finished => "",
            Stop::Budget => "The search used its whole budget, and a longer one may find more.",
            Stop::TimeLimit => "The search ended at its time limit. This is the best that it had found.",
            Stop::Interrupted => "The search was interrupted. This is the best that it had found.",
        });
    }

    /// A table under a subheading. One with no rows is left out, and so is a column with no text.
    pub(super) fn table<C: Into<Html>>(
        &mut self,
        title: &str,
        headers: &[&str],
        rows: impl ExactSizeIterator<Item = impl IntoIterator<Item = C>>,
    ) {
        let more = rows.len().saturating_sub(MOST_ROWS);
        self.whole_table(title, headers, rows.take(MOST_ROWS));
        if more > 0 {
            self.aside(&format!("result.json lists {more} more."));
        }
    }

    /// The same, however many rows it has.
    pub(super) fn whole_table<C: Into<Html>>(
        &mut self,
        title: &str,
        headers: &[&str],
        rows: impl Iterator<Item = impl IntoIterator<Item = C>>,
    ) {
        let rows: Vec<Vec<Html>> = rows.map(|row| row.into_iter().map(Into::into).collect()).collect();
        let used: Vec<usize> = (0..headers.len()).filter(|&at| rows.iter().any(|row| !row[at].0.is_empty())).collect();
        if used.is_empty() {
            return;
        }
        self.subheading(title);
        // On a phone, each row of a table that is too broad becomes a short list.
        let breadth = |&at: &usize| rows.iter().map(|row| row[at].0.chars().count()).max().unwrap_or(0).max(5) + 2;
        let is_broad = used.len() > 2 && used.iter().map(breadth).sum::<usize>() > NARROW;
        self.body +=
            if is_broad { r#"<div class="wide"><table class="broad">"# } else { r#"<div class="wide"><table>"# };
        self.body += "<thead><tr>";
        let cell = |&at: &usize| {
            if is_broad { format!(r#"<td data-header="{}">"#, escaped(headers[at])) } else { "<td>".into() }
        };
        let starts: Vec<String> = used.iter().map(cell).collect();
        self.body.extend(used.iter().map(|&at| format!("<th>{}</th>", escaped(headers[at]))));
        self.body += "</tr></thead>\n";
        for row in rows {
            self.body += "<tr>";
            self.body.extend(used.iter().zip(&starts).flat_map(|(&at, start)| [&**start, &row[at].0, "</td>"]));
            self.body += "</tr>\n";
        }
        self.body += "</table></div>\n";
    }

    /// A derivation. A step may name the engine that took it.
    pub(super) fn steps<'a>(&mut self, title: &str, steps: impl Iterator<Item = (Option<&'a str>, &'a Step)>) {
        let item = |(engine, step): (Option<&str>, &Step)| {
            let engine = engine.map(|engine| format!("<b>{}:</b> ", escaped(engine))).unwrap_or_default();
            format!("<li>{engine}{}<span>→ {}</span></li>\n", escaped(&step.reason), escaped(&step.result))
        };
        let items: String = steps.map(item).collect();
        if !items.is_empty() {
            self.subheading(title);
            self.body += &format!("<ol>{items}</ol>\n");
        }
    }

    /// Pictures side by side, as far as there is room.
    pub(super) fn figures(&mut self, figures: impl IntoIterator<Item = Figure>) {
        self.body += r#"<div class="figures">"#;
        for Figure { name, caption, svg, is_tree } in figures {
            let class = if is_tree { r#" class="tree""# } else { "" };
            self.body += &format!("<figure{class}>{svg}<figcaption>{}</figcaption></figure>\n", escaped(&caption));
            self.pictures.push((format!("report-{name}.svg"), svg));
        }
        self.body += "</div>\n";
    }

    /// Several pages as one, each under its own title.
    pub(crate) fn joined(title: &str, pages: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::new(title, "");
        for (number, page) in (1..).zip(pages) {
            all.body += &format!("<section>{}</section>\n", page.body);
            let renamed =
                |(name, svg): (String, String)| (name.replacen("report-", &format!("report-{number}-"), 1), svg);
            all.pictures.extend(page.pictures.into_iter().map(renamed));
        }
        all
    }

    /// The whole page.
    pub fn html(&self) -> String {
        format!(
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style></head>
<body>{}<footer>Made by abduce {}.</footer></body></html>
"#,
            self.title,
            include_str!("style.css"),
            self.body,
            env!("CARGO_PKG_VERSION")
        )
    }

    /// Writes the page and its pictures in `folder`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let write = |name: &str, text: &str| store::write(&folder.join(name), |file| file.write_all(text.as_bytes()));
        self.pictures.iter().try_for_each(|(name, svg)| write(name, svg))?;
        write(FILE, &self.html())
    }
}
