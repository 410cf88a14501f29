//! The tables that were lately used, within a fixed amount of memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Horizon, Table};
use crate::frames::FrameId;

const GENERATION_BYTES: usize = 96 << 20;

type Key = (FrameId, Horizon);

/// Two generations of tables. When the young one is full, the old one goes, less the tables used since.
#[derive(Default)]
pub struct Cache(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: FxHashMap<Key, Arc<Table>>,
    old: FxHashMap<Key, Arc<Table>>,
    bytes: usize,
}

impl Cache {
    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, key: Key) -> Option<Arc<Table>> {
        let mut generations = self.lock();
        if let Some(table) = generations.young.get(&key) {
            return Some(table.clone());
        }
        let table = generations.old.remove(&key)?;
        generations.insert(key, table.clone());
        Some(table)
    }

    pub(super) fn insert(&self, key: Key, table: Arc<Table>) {
        self.lock().insert(key, table);
    }
}

impl Generations {
    fn insert(&mut self, key: Key, table: Arc<Table>) {
        self.bytes += 8 * table.values.capacity() + 4 * table.members.capacity();
        self.young.insert(key, table);
        if self.bytes > GENERATION_BYTES {
            (self.old, self.bytes) = (std::mem::take(&mut self.young), 0);
        }
    }
}
