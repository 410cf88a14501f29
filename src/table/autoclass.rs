//! The files of AutoClass C (Cheeseman and Stutz 1996): data in `.db2`, attributes in `.hd2`, and a model in `.model`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::cell::Gaps;
use super::draft::Draft;
use super::heading::{Heading, Role, headings};
use super::text::{Dialect, Input, Layout, TextReader};
use super::{ReadOptions, Separator};
use crate::agenda::Control;
use crate::text::suggestion;
use crate::{Error, Result};

const MOST_BYTES: u64 = 16 << 20;
const COMMENT_MARKS: [char; 3] = ['!', '#', ';'];
const TERMS: [&str; 5] = ["ignore", "single_multinomial", "single_normal_cn", "single_normal_cm", "multi_normal_cn"];

/// What AutoClass C's header and model files say of a real attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
pub struct Declared {
    /// The error of measurement, in the column's unit. No class is narrower.
    pub error: Option<f64>,
    /// The error as a share of the value.
    pub relative_error: Option<f64>,
    /// For a `scalar` attribute, which is log-normal: the bound below its values, so that ln(x − zero) is normal.
    pub zero_point: Option<f64>,
    /// For an attribute in a `multi_normal_cn` term: a number that it shares with those that it is correlated with.
    pub correlated: Option<usize>,
}

pub(super) fn is_data(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("db2"))
}

/// The header and the model that belong to the data file `path`.
pub(super) fn companions(path: &Path) -> [PathBuf; 2] {
    let is_upper = path.extension().is_some_and(|end| end == "DB2");
    (if is_upper { ["HD2", "MODEL"] } else { ["hd2", "model"] }).map(|end| path.with_extension(end))
}

/// A line that is no comment: where it stands, and its words.
struct Statement {
    place: String,
    words: Vec<String>,
}

impl Statement {
    fn mistake(&self, cause: impl ToString) -> Error {
        Error::input(&self.place, cause)
    }

    fn word(&self, at: usize, what: &str) -> Result<&str> {
        self.words.get(at).map(String::as_str).ok_or_else(|| self.mistake(format!("{what} is missing")))
    }

    /// The number after `key`, among an attribute's properties.
    fn property(&self, key: &str) -> Result<Option<f64>> {
        let Some(at) = (4..self.words.len()).find(|&at| self.words[at] == key) else { return Ok(None) };
        let value = self.word(at + 1, &format!("the value of `{key}`"))?.parse().ok();
        let value = value.filter(|value: &f64| value.is_finite() && (key == "zero_point" || *value >= 0.0));
        value.map(Some).ok_or_else(|| self.mistake(format!("`{key}` needs a number, and an error cannot be negative")))
    }
}

fn words(mut line: &str) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(first) = line.chars().next() {
        let quoted = ['"', '\''].contains(&first).then(|| line[1..].split_once(first)).flatten();
        let (word, rest) = quoted.or_else(|| line.split_once(char::is_whitespace)).unwrap_or((line, ""));
        words.push(word.to_owned());
        line = rest.trim_start();
    }
    words
}

fn statements(path: &Path) -> Result<Vec<Statement>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::input(path.display(), format!("{cause}; a .db2 file needs its .hd2 beside it")))?
        as u64
        == MOST_BYTES
    {
        return Err(Error::input(path.display(), "larger than the limit of 16 MiB"));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with(COMMENT_MARKS) && !line.starts_with(' '));
    let statement = |(at, line): (usize, &str)| Statement {
        place: format!("{}, line {}", path.display(), at + 1),
        words: words(line.trim()),
    };
    Ok(lines.map(statement).collect())
}

struct Header {
    dialect: Dialect,
    unknown: String,
    headings: Vec<Heading>,
}

fn header(path: &Path) -> Result<Header> {
    let mut dialect = Dialect { separator: Separator::Spaces, comment: Some(";".to_owned()) };
    let (mut unknown, mut count, mut attributes) = ("?".to_owned(), None, Vec::new());
    for line in statements(path)? {
        match &*line.words[0] {
            "num_db2_format_defs" => {}
            "number_of_attributes" => count = line.word(1, "the number")?.parse::<usize>().ok(),
            "separator_char" => {
                dialect.separator = line.word(1, "the mark")?.parse().map_err(|why| line.mistake(why))?
            }
            "comment_char" => dialect.comment = Some(line.word(1, "the mark")?.to_owned()),
            "unknown_token" => unknown = line.word(1, "the token")?.to_owned(),
            word => {
                let index: usize = word.parse().map_err(|_| {
                    line.mistake(format!("`{word}` is neither a format's key nor an attribute's number"))
                })?;
                attributes.push((index, line));
            }
        }
    }
    attributes.sort_by_key(|(index, _)| *index);
    let count = count.ok_or_else(|| Error::input(path.display(), "gives no `number_of_attributes`"))?;
    if count == 0 || !attributes.iter().map(|(index, _)| *index).eq(0..count) {
        return Err(Error::input(
            path.display(),
            format!("must describe each of its {count} attributes once, numbered from 0"),
        ));
    }
    let names = attributes.iter().map(|(_, line)| line.words.get(3).cloned().unwrap_or_default()).collect();
    let mut headings = headings(&path.display().to_string(), names)?;
    for (heading, (_, line)) in headings.iter_mut().zip(&attributes) {
        heading.role = match line.word(1, "the type")? {
            "dummy" => Role::Ignored,
            "discrete" => Role::Labels,
            "real" => Role::Numbers,
            other => {
                return Err(line
                    .mistake(format!("unknown type `{other}`; {}", suggestion(other, ["real", "discrete", "dummy"]))));
            }
        };
        if heading.role == Role::Numbers {
            let is_scalar = line.word(2, "the subtype")? == "scalar";
            let zero_point = is_scalar.then_some(line.property("zero_point")?.unwrap_or(0.0));
            let (error, relative_error) = (line.property("error")?, line.property("rel_error")?);
            heading.declared = Some(Declared { error, relative_error, zero_point, correlated: None });
        }
    }
    Ok(Header { dialect, unknown, headings })
}

/// Takes in the first model of the file.
fn model(path: &Path, headings: &mut [Heading]) -> Result<()> {
    let lines = statements(path)?;
    let is_term = |line: &&Statement| line.words[0] != "model_index";
    let terms: Vec<&Statement> = lines.iter().skip_while(|line| !is_term(line)).take_while(is_term).collect();
    let mut term_of: Vec<Option<usize>> = vec![None; headings.len()];
    let mut default = None;
    for (term, line) in terms.iter().enumerate() {
        if !TERMS.contains(&&*line.words[0]) {
            return Err(line.mistake(format!(
                "unknown term `{}`; {}",
                line.words[0],
                suggestion(&line.words[0], TERMS)
            )));
        }
        for word in &line.words[1..] {
            match word.parse::<usize>().ok().and_then(|index| term_of.get_mut(index)) {
                Some(slot @ None) => *slot = Some(term),
                Some(_) => return Err(line.mistake(format!("attribute {word} is in two terms"))),
                None if word == "default" => default = Some(term),
                None => return Err(line.mistake(format!("the header describes no attribute `{word}`"))),
            }
        }
    }
    for (heading, term) in headings.iter_mut().zip(term_of) {
        match (term.or(default).map(|term| (term, &*terms[term].words[0])), &mut heading.declared) {
            (Some((_, "ignore")), _) => heading.role = Role::Ignored,
            (Some((term, "multi_normal_cn")), Some(declared)) => declared.correlated = Some(term),
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn open<'a>(
    path: &Path,
    input: Input<'a>,
    options: &ReadOptions,
    control: &Control,
    draft: &mut Draft,
) -> Result<TextReader<'a>> {
    let [header_path, model_path] = companions(path);
    let Header { dialect, unknown, mut headings } = header(&header_path)?;
    draft.guess(format!("attributes from {}", header_path.display()));
    if model_path.exists() {
        model(&model_path, &mut headings)?;
        draft.guess(format!("model from {}", model_path.display()));
    }
    draft.gaps = Gaps::with(&[&options.missing[..], &[unknown]].concat());
    // Above the first row, any of the three marks opens a comment.
    let finder = |head: &str| {
        let comments =
            head.split_inclusive('\n').take_while(|line| line.starts_with(COMMENT_MARKS) || line.trim().is_empty());
        let start = comments.fold((0, 0), |(bytes, lines), line| (bytes + line.len(), lines + 1));
        Layout { dialect: dialect.clone(), headings: headings.clone(), start }
    };
    TextReader::open(input, options, control, draft, Some(&finder))
}
