//! How much memory this process may still use.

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
        #[cfg(unix)]
        for (resource, used) in
            [(rlimit::Resource::AS, process.virtual_memory()), (rlimit::Resource::DATA, process.memory())]
        {
            limits.extend(resource.get_soft().ok().map(|limit| limit.saturating_sub(used)));
        }
    }
    limits.into_iter().min().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// Under `ulimit -v`, keeps glibc from reserving 64 MiB of address space for each thread. Call it before they start.
pub fn share_one_heap_if_capped() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let threads = || std::thread::available_parallelism().map_or(1, usize::from) as u64;
        if rlimit::Resource::AS.get_soft().is_ok_and(|cap| cap != rlimit::INFINITY && cap < threads() << 30) {
            // SAFETY: it only sets a parameter of the allocator.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}

/// An empty column with room for `rows` values, if that can be had. A long one gets huge pages, since the faults of
/// small pages would cost more than filling them.
pub fn column(rows: usize) -> Vec<f64> {
    let mut values: Vec<f64> = Vec::new();
    values.try_reserve_exact(rows).ok();
    #[cfg(target_os = "linux")]
    if values.capacity() >= 1 << 19 {
        let start = values.as_mut_ptr().map_addr(|address| address & !4095);
        let bytes = 8 * values.capacity() + (values.as_ptr().addr() - start.addr());
        // SAFETY: the advice changes no content, and covers only the pages that this vector lies in.
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
    }
    values
}
