//! From a file or bytes to a table. A file's first bytes tell its format, whatever it is called.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::blocks::Allowance;
use super::cell::Gaps;
use super::draft::{Draft, Reader};
use super::parquet::ParquetReader;
use super::patience::{Halted, Stream};
use super::text::{Input, TextReader};
use super::{ReadOptions, Table, autoclass, sheet};
use crate::agenda::Control;
use crate::{Error, Result};

impl Table {
    /// Reads the file at `path`, a folder's Parquet files, or standard input for `-`. If the control halts, the table
    /// holds the rows so far.
    pub fn read(path: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        if path.is_dir() {
            let (mut whole, memory) = (None::<Self>, Allowance::default());
            Self::read_blocks(path, options, control, |block| match &mut whole {
                // Its columns double as they grow.
                Some(whole) if !memory.holds(whole.rows * whole.columns.len(), 2) => Err(too_large(&whole.source)),
                Some(whole) => whole.append(block),
                None => {
                    whole = Some(block);
                    Ok(())
                }
            })?;
            return whole.ok_or_else(|| no_rows(&draft_for(path, options, true)));
        }
        let mut draft = draft_for(path, options, true);
        let reader = open_path(path, options, control, &mut draft)?;
        whole(reader, draft, control)
    }

    /// Reads the content of a file called `source`.
    ///
    /// ```
    /// use abduce::table::{ReadOptions, Table};
    ///
    /// let file = "Pendulums\n\nlength [m];period [s]\n0,25;1,003\n1,00;2,006\n";
    /// let table = Table::from_bytes("lab.csv", file.as_bytes(), &ReadOptions::default())?;
    /// assert_eq!(table.columns[1].numbers().unwrap().values, [1.003, 2.006]);
    /// assert_eq!(table.line(0), 4);
    /// # Ok::<(), abduce::Error>(())
    /// ```
    pub fn from_bytes(source: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let (mut draft, control) = (Draft::new(source, Gaps::with(&options.missing), true), Control::default());
        let input = Input { bytes: Box::new(bytes), size: Some(bytes.len() as u64) };
        let reader = open(input, None, options, &control, &mut draft)?;
        whole(reader, draft, &control)
    }

    /// Reads the file at `path`, or a folder's Parquet files, in blocks of rows, in order, and never holds it whole.
    ///
    /// Every block has the same columns, even those that are empty, and its own codes for its labels. The options may
    /// ask for numbers or labels in columns that the file lacks. If the control halts, the last block says so.
    pub fn read_blocks(
        path: &Path,
        options: &ReadOptions,
        control: &Control,
        mut each: impl FnMut(Table) -> Result<()>,
    ) -> Result<()> {
        if !path.is_dir() {
            return blocks(path, options, control, (draft_for(path, options, false), false), |block, _| each(block));
        }
        read_parts(&Self::parts(path)?, &path.display().to_string(), options, control, each)
    }

    /// The files that reading `path` opens: a folder's parts, or itself, with AutoClass C's header and model.
    pub fn files(path: &Path) -> Vec<PathBuf> {
        if path.is_dir() {
            return Self::parts(path).unwrap_or_default();
        }
        let companions =
            autoclass::companions(path).into_iter().filter(|file| autoclass::is_data(path) && file.exists());
        std::iter::once(path.to_owned()).chain(companions).collect()
    }
}

pub(super) fn draft_for(path: &Path, options: &ReadOptions, is_whole: bool) -> Draft {
    let source = if path == "-" { "standard input".to_owned() } else { path.display().to_string() };
    Draft::new(&source, Gaps::with(&options.missing), is_whole)
}

fn advance(reader: &mut dyn Reader, draft: &mut Draft, control: &Control) -> Result<bool> {
    let has_more = reader.advance(draft)?;
    draft.cut_short = draft.cut_short.or(control.halted().filter(|_| has_more && !reader.has_rows_at_hand()));
    Ok(has_more && draft.cut_short.is_none())
}

/// Hands `each` the rows of a file, and tells it whether they are the whole. That they are for as long as the draft
/// wants it. Fails if there are none, unless they `may_lack`.
pub(super) fn blocks(
    path: &Path,
    options: &ReadOptions,
    control: &Control,
    (mut draft, may_lack): (Draft, bool),
    mut each: impl FnMut(Table, bool) -> Result<()>,
) -> Result<()> {
    let mut reader = open_path(path, options, control, &mut draft)?;
    let (mut has_more, mut has_rows) = (true, false);
    while has_more {
        has_more = advance(&mut *reader, &mut draft, control)?;
        if draft.is_whole && has_more {
            continue;
        }
        draft.drop_spacers();
        has_rows |= draft.rows > 0;
        if draft.rows > 0 || (has_rows && draft.cut_short.is_some()) {
            each(draft.take()?, draft.is_whole)?;
        }
    }
    if has_rows || may_lack { Ok(()) } else { Err(no_rows(&draft)) }
}

/// Hands `each` the blocks of these files, as parts of one table that is called `source`.
pub(super) fn read_parts(
    files: &[PathBuf],
    source: &str,
    options: &ReadOptions,
    control: &Control,
    mut each: impl FnMut(Table) -> Result<()>,
) -> Result<()> {
    let (mut columns, mut rows, mut is_cut): (Option<Table>, _, _) = (None, 0, false);
    for (place, file) in files.iter().enumerate() {
        blocks(file, options, control, (draft_for(file, options, false), true), |mut block, _| {
            columns.get_or_insert_with(|| block.select(&[])).append(block.select(&[]))?;
            block.cut_short = block.cut_short.or(control.halted().filter(|_| place + 1 < files.len()));
            is_cut |= block.cut_short.is_some();
            let is_key = |folder: &&str| folder.contains('=') && !source.contains(*folder);
            let folders = file.parent().into_iter().flatten().filter_map(|folder| folder.to_str()).filter(is_key);
            block.left_out.extend(
                folders.filter_map(|folder| Some(format!("{} (in the folders' names)", folder.split_once('=')?.0))),
            );
            (block.source, block.first_row) = (source.to_owned(), rows);
            rows += block.rows;
            block.renumber(block.first_row..rows);
            each(block)
        })?;
        if is_cut {
            break;
        }
    }
    Ok(())
}

fn whole(mut reader: Box<dyn Reader + '_>, mut draft: Draft, control: &Control) -> Result<Table> {
    while advance(&mut *reader, &mut draft, control)? && draft.is_whole {}
    drop(reader);
    if !draft.is_whole {
        return Err(too_large(&draft.source));
    }
    draft.drop_spacers();
    if draft.rows == 0 { Err(no_rows(&draft)) } else { draft.take() }
}

fn too_large(source: &str) -> Error {
    let remedy = "--ignore some columns or take some rows; only `cluster` and `predict` stream a table";
    Error::input(source, format!("is too large for the memory that is free; {remedy}"))
}

pub(super) fn no_rows(draft: &Draft) -> Error {
    match draft.cut_short {
        Some(_) => Error::input(&draft.source, Halted),
        None => Error::input(&draft.source, "has no rows of data"),
    }
}

fn open_path(path: &Path, options: &ReadOptions, control: &Control, draft: &mut Draft) -> Result<Box<dyn Reader>> {
    let attempt = || -> io::Result<Input<'static>> {
        if path == "-" {
            return Ok(Input { bytes: Box::new(Stream::new(control, || Ok(io::stdin()))?), size: None });
        }
        let (about, owned) = (fs::metadata(path)?, path.to_owned());
        match about.is_file() {
            true => Ok(Input { bytes: Box::new(File::open(path)?), size: Some(about.len()) }),
            false => Ok(Input { bytes: Box::new(Stream::new(control, || File::open(owned))?), size: None }),
        }
    };
    let input = attempt().map_err(|cause| Error::input(&draft.source, cause))?;
    if autoclass::is_data(path) {
        return Ok(Box::new(autoclass::open(path, input, options, control, draft)?));
    }
    let on_disk = input.size.and(Some(path));
    open(input, on_disk, options, control, draft)
}

/// The first bytes of `input`, which stay to be read.
fn peek(input: &mut Input<'_>) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    input.bytes.by_ref().take(5).read_to_end(&mut start)?;
    let rest = std::mem::replace(&mut input.bytes, Box::new(io::empty()));
    input.bytes = Box::new(Cursor::new(start.clone()).chain(rest));
    Ok(start)
}

fn open<'a>(
    mut input: Input<'a>,
    mut on_disk: Option<&Path>,
    options: &ReadOptions,
    control: &Control,
    draft: &mut Draft,
) -> Result<Box<dyn Reader + 'a>> {
    let source = draft.source.clone();
    let unreadable = |cause| Error::input(&source, cause);
    let mut start = peek(&mut input).map_err(unreadable)?;
    if start.starts_with(b"\x1f\x8b") {
        (input, on_disk) = (Input { bytes: Box::new(MultiGzDecoder::new(input.bytes)), size: None }, None);
        start = peek(&mut input).map_err(unreadable)?;
    }
    Ok(match &start[..] {
        [b'P', b'A', b'R', b'1', 0x15] => Box::new(ParquetReader::open(input.bytes, on_disk, options, draft)?),
        [b'P', b'K', 3, 4, _] | [0xd0, 0xcf, 0x11, 0xe0, _] => {
            Box::new(sheet::open(input.bytes, options, control, draft)?)
        }
        _ => Box::new(TextReader::open(input, options, control, draft, None)?),
    })
}
