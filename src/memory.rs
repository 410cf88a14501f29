//! How much memory this process may still use, and long columns that make good use of it.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that are left under the tightest of the machine's memory, a control group's limit (Docker, Slurm,
/// systemd), and `ulimit -v` or `-d`.
pub fn available() -> usize {
    let Ok(mut system) = System::new() else { return usize::MAX };
    let own = sysinfo::get_current_pid().ok();
    system.refresh_memory();
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(own.as_slice()), false, memory);
    let mut limits = Vec::from_iter(Some(system.available_memory()).filter(|bytes| *bytes > 0));
    if let Some(process) = own.and_then(|own| system.process(own)) {
        // A group's "free" memory leaves out cached files, which give way when they must.
        limits.extend(process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss)));
        let used = [process.virtual_memory(), process.memory()];
        limits.extend(caps().into_iter().zip(used).filter_map(|(cap, used)| Some(cap?.saturating_sub(used))));
    }
    limits.into_iter().min().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// The bytes that `ulimit -v` and `ulimit -d` allow, if they set a limit. It allocates nothing.
pub(crate) fn caps() -> [Option<u64>; 2] {
    #[cfg(unix)]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|resource| resource.get_soft().ok().filter(|cap| *cap != rlimit::INFINITY));
    #[cfg(not(unix))]
    [None; 2]
}

/// Under `ulimit -v`, keeps glibc from reserving 64 MiB of address space for each thread. Call it before they start.
pub fn share_one_heap_if_capped() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let threads = || std::thread::available_parallelism().map_or(1, usize::from) as u64;
        if caps()[0].is_some_and(|cap| cap < threads() << 30) {
            // SAFETY: it only sets a parameter of the allocator.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}

/// An empty column with room for `rows` values, if that can be had.
pub fn column(rows: usize) -> Vec<f64> {
    let mut values = Vec::new();
    values.try_reserve_exact(rows).ok();
    on_huge_pages(values)
}

/// A column of zeros whose pages are not yet touched, so that several threads can fill it.
pub fn zeros(rows: usize) -> Vec<f64> {
    on_huge_pages(vec![0.0; rows])
}

/// Asks for huge pages under a long column, since the faults of small ones would cost more than filling them.
fn on_huge_pages(values: Vec<f64>) -> Vec<f64> {
    #[cfg(target_os = "linux")]
    if values.capacity() >= 1 << 19 {
        let start = values.as_ptr().cast_mut().map_addr(|address| address & !4095);
        let bytes = 8 * values.capacity() + (values.as_ptr().addr() - start.addr());
        // SAFETY: the advice changes no content, and covers only the pages that this vector lies in.
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
    }
    values
}
