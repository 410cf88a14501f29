//! The allocator of the `abduce` program and of the Python package.
//!
//! The searches make and drop many small formulas and models, which mimalloc serves faster than the system does. Large
//! blocks stay with the system, which grows them in place and takes them back at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

use mimalloc::MiMalloc;

/// Above this size, mimalloc would set aside megabytes for each size of block in each thread.
const LARGE: usize = 80 << 10;

/// mimalloc reserves a gigabyte of addresses, which a process under `ulimit -v` or `-d` may not have to spare.
static IS_CAPPED: LazyLock<bool> = LazyLock::new(|| crate::memory::caps().iter().any(Option::is_some));

/// A program that uses the library gets the command's speed with this:
///
/// ```
/// #[global_allocator]
/// static HEAP: abduce::Heap = abduce::Heap;
/// # fn main() {}
/// ```
pub struct Heap;

#[inline(always)]
fn is_small(size: usize) -> bool {
    size < LARGE && !*IS_CAPPED
}

// SAFETY: a block's size alone says which allocator it belongs to, and callers must give that size back.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc_zeroed(layout) } else { System.alloc_zeroed(layout) } }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if is_small(layout.size()) { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            match (is_small(layout.size()), is_small(size)) {
                (true, true) => MiMalloc.realloc(block, layout, size),
                (false, false) => System.realloc(block, layout, size),
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_content_as_it_passes_between_the_allocators() {
        let layout = |size| Layout::from_size_align(size, 8).unwrap();
        unsafe {
            let mut block = Heap.alloc_zeroed(layout(100));
            block.add(99).write(7);
            for sizes in [100, 1000, LARGE, 3 * LARGE, LARGE - 1, 100].windows(2) {
                block = Heap.realloc(block, layout(sizes[0]), sizes[1]);
                assert_eq!((block.read(), block.add(99).read()), (0, 7));
            }
            Heap.dealloc(block, layout(100));
        }
    }
}
