//! A table that may be larger than memory. The blocks that do not fit go to a temporary file, already parsed.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::read::{blocks, draft_for, read_parts};
use super::{BLOCK_CELLS, ReadOptions, Table};
use crate::agenda::Control;
use crate::{Error, Result, memory, wire};

/// A table of fewer cells is held without asking how much memory there is.
const FEW_CELLS: usize = 1 << 19;

/// Rows are held only if they leave as much again for the work on them.
const ROOMY: usize = 2;

/// The rows of a table, in order, in blocks that have the same columns.
#[derive(Default)]
pub struct Blocks {
    blocks: Vec<Block>,
    /// Where each block's rows end.
    ends: Vec<usize>,
    /// The cells in memory.
    held: usize,
    memory: Allowance,
    /// It has no name, so it goes when the process does, however that ends.
    spool: Option<Mutex<File>>,
}

enum Block {
    Held(Table),
    /// These bytes of the spool.
    Spooled(Range<u64>),
}

/// The bytes that a job may use. If none were given, the system is asked once, when that first matters.
#[derive(Clone, Default)]
pub(super) struct Allowance(Arc<OnceLock<usize>>);

impl Allowance {
    fn bytes(&self) -> usize {
        *self.0.get_or_init(memory::available)
    }

    /// Whether so many cells fit, `times` over.
    pub fn holds(&self, cells: usize, times: usize) -> bool {
        cells <= FEW_CELLS || cells <= self.bytes() / 8 / times
    }
}

impl Blocks {
    /// No rows yet, for a job that may use `memory` bytes, or else all that the process may.
    pub fn new(memory: Option<usize>) -> Self {
        Self { memory: Allowance(memory.map_or_else(OnceLock::new, OnceLock::from).into()), ..Self::default() }
    }

    /// Adds the file at `path`, or the Parquet files of a folder. A file that fits in memory is one block.
    pub fn read(&mut self, path: &Path, options: &ReadOptions, control: &Control) -> Result<()> {
        if path.is_dir() {
            return Table::read_blocks(path, options, control, |block| self.push(block));
        }
        let mut draft = draft_for(path, options, true);
        draft.memory = (self.memory.clone(), ROOMY);
        blocks(
            path,
            options,
            control,
            (draft, false),
            |block, is_whole| {
                if is_whole { self.push(block) } else { self.spool(&block) }
            },
        )
    }

    /// Adds these files, as parts of one table that is called `source`.
    pub fn read_parts(
        &mut self,
        files: &[PathBuf],
        source: &str,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<()> {
        read_parts(files, source, options, control, |block| self.push(block))
    }

    /// Adds rows, in memory while that lasts.
    pub fn push(&mut self, table: Table) -> Result<()> {
        let cells = self.held + table.rows * table.columns.len();
        if !self.memory.holds(cells, ROOMY) {
            return self.spool(&table);
        }
        self.ends.push(self.rows() + table.rows);
        self.blocks.push(Block::Held(table));
        self.held = cells;
        Ok(())
    }

    fn spool(&mut self, table: &Table) -> Result<()> {
        let most = (BLOCK_CELLS / table.columns.len()).max(1);
        if table.rows > 2 * most {
            let block = |first: usize| table.select(&Vec::from_iter(first..table.rows.min(first + most)));
            return (0..table.rows).step_by(most).try_for_each(|first| self.spool(&block(first)));
        }
        let mut write = || {
            let file = match &mut self.spool {
                Some(file) => file,
                none => none.insert(tempfile::tempfile_in(spool_folder())?.into()),
            };
            let file = file.get_mut().unwrap_or_else(PoisonError::into_inner);
            let (start, bytes) = (file.seek(SeekFrom::End(0))?, wire::encode(table));
            file.write_all(&bytes).map(|()| start..start + bytes.len() as u64)
        };
        let bytes = write().map_err(spool_failure)?;
        self.blocks.push(Block::Spooled(bytes));
        self.ends.push(self.rows() + table.rows);
        Ok(())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The number of blocks.
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// The rows of one block.
    pub fn span(&self, block: usize) -> Range<usize> {
        block.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[block]
    }

    /// The bytes that it holds in memory, and those that are left for work on it.
    pub fn memory(&self) -> (usize, usize) {
        (8 * self.held, self.memory.bytes().saturating_sub(8 * self.held))
    }

    /// One block. Fails if it is on a disk that fails.
    pub fn get(&self, block: usize) -> Result<Cow<'_, Table>> {
        match (&self.blocks[block], &self.spool) {
            (Block::Held(table), _) => Ok(Cow::Borrowed(table)),
            (Block::Spooled(place), spool) => {
                let mut bytes = Vec::with_capacity((place.end - place.start) as usize);
                let mut file = spool.as_ref().expect("a block is in it").lock().unwrap_or_else(PoisonError::into_inner);
                let read = file.seek(SeekFrom::Start(place.start));
                read.and_then(|_| Read::by_ref(&mut *file).take(place.end - place.start).read_to_end(&mut bytes))
                    .map_err(spool_failure)?;
                drop(file);
                wire::decode(&bytes).map(Cow::Owned)
            }
        }
    }

    /// Every block in turn.
    pub fn iter(&self) -> impl Iterator<Item = Result<Cow<'_, Table>>> {
        (0..self.count()).map(|block| self.get(block))
    }

    /// The table, if it is one block in memory.
    pub fn whole(&self) -> Option<&Table> {
        match &self.blocks[..] {
            [Block::Held(table)] => Some(table),
            _ => None,
        }
    }
}

impl From<Table> for Blocks {
    fn from(table: Table) -> Self {
        let (ends, held) = (vec![table.rows], table.rows * table.columns.len());
        Self { blocks: vec![Block::Held(table)], ends, held, ..Self::default() }
    }
}

impl Table {
    /// The Parquet files in `folder` and below it, by name, with numbers in their order: `part.2` before `part.10`.
    pub fn parts(folder: &Path) -> Result<Vec<PathBuf>> {
        let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join("**/[!._]*");
        let found = glob::glob(&pattern.to_string_lossy()).map_err(|cause| Error::input(folder.display(), cause))?;
        let mut files: Vec<PathBuf> =
            found.collect::<std::result::Result<_, _>>().map_err(|cause| Error::input(folder.display(), cause))?;
        files.retain(|file| {
            let ending = file.extension().unwrap_or_default();
            ["parquet", "parq", "pq"].iter().any(|own| ending.eq_ignore_ascii_case(own))
                && fs::metadata(file).is_ok_and(|about| about.is_file())
        });
        files.sort_by_cached_key(|file| {
            let name = file.as_os_str().as_encoded_bytes();
            let runs = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect::<Vec<_>>()
        });
        if files.is_empty() {
            return Err(Error::input(folder.display(), "is a folder with no Parquet files; name a table inside it"));
        }
        Ok(files)
    }
}

/// `/tmp` is often memory itself, and `/var/tmp` is not.
fn spool_folder() -> PathBuf {
    let on_disk = Path::new("/var/tmp");
    if std::env::var_os("TMPDIR").is_none() && on_disk.is_dir() { on_disk.into() } else { std::env::temp_dir() }
}

fn spool_failure(cause: io::Error) -> Error {
    let remedy =
        "the table is too large for memory and is kept there meanwhile; set TMPDIR to a folder with room for it";
    Error::Write { path: spool_folder(), source: io::Error::new(cause.kind(), format!("{cause}; {remedy}")) }
}
