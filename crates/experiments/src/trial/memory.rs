//! Lets large trials run side by side only as far as memory allows.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Trials below this size are not worth counting.
const SMALL: u64 = 16 << 20;

/// The bytes that this process may use.
struct Capacity {
    available: u64,
    total: u64,
}

/// Counts the bytes of the large trials that are running, and makes others wait for room.
#[derive(Default)]
pub struct Memory {
    budget: OnceLock<u64>,
    used: Mutex<u64>,
    freed: Condvar,
}

impl Memory {
    /// Without a budget, takes what the machine or its control group has free.
    pub fn new(budget: Option<u64>) -> Self {
        Self { budget: budget.map(OnceLock::from).unwrap_or_default(), ..Self::default() }
    }

    /// The process's control group may allow fewer bytes than the machine has, as under Slurm's
    /// `--mem`, and so may `ulimit`. Unknown counts as unlimited.
    fn of_machine() -> Capacity {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
        let Ok(mut system) = System::new_with_specifics(wanted) else {
            return Capacity { available: u64::MAX, total: u64::MAX };
        };
        let limit = Self::of_control_group(&mut system).unwrap_or(u64::MAX).min(Self::of_process());
        Capacity { available: system.available_memory().min(limit), total: system.total_memory().min(limit) }
    }

    #[cfg(unix)]
    fn of_process() -> u64 {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min().unwrap_or(u64::MAX)
    }

    #[cfg(not(unix))]
    fn of_process() -> u64 {
        u64::MAX
    }

    fn of_control_group(system: &mut System) -> Option<u64> {
        let pid = sysinfo::get_current_pid().ok()?;
        let only_this = ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing());
        Some(system.process(pid)?.cgroup_limits()?.total_memory)
    }

    /// What a job may use by default. A tenth of what is free is left for everything else.
    pub fn free() -> u64 {
        Self::of_machine().available / 10 * 9
    }

    /// The machine's memory, if a trial of this size cannot fit in it.
    pub fn too_small_for(bytes: u64) -> Option<u64> {
        if bytes <= SMALL {
            return None;
        }
        let total = Self::of_machine().total;
        (bytes > total).then_some(total)
    }

    /// Runs `work` once `bytes` are free, or nothing else that counts is running.
    pub fn with<T>(&self, bytes: u64, work: impl FnOnce() -> T) -> T {
        if bytes < SMALL {
            return work();
        }
        let _reservation = self.reserve(bytes);
        work()
    }

    fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let budget = *self.budget.get_or_init(Self::free);
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        while *used > 0 && *used + bytes > budget {
            used = self.freed.wait(used).unwrap_or_else(PoisonError::into_inner);
        }
        *used += bytes;
        Reservation { memory: self, bytes }
    }
}

/// Gives its bytes back when it is dropped, even if the trial panics.
struct Reservation<'a> {
    memory: &'a Memory,
    bytes: u64,
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut used = self.memory.used.lock().unwrap_or_else(PoisonError::into_inner);
        debug_assert!(*used >= self.bytes, "only reserved bytes are given back");
        *used -= self.bytes;
        self.memory.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use super::*;

    #[test]
    fn trials_that_do_not_fit_together_take_turns() {
        let (memory, running, most) = (Memory::new(Some(3 * SMALL)), AtomicU32::new(0), AtomicU32::new(0));
        let trial = || {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(10));
            running.fetch_sub(1, SeqCst);
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| memory.with(2 * SMALL, trial));
            }
        });
        assert_eq!(most.into_inner(), 1);
    }
}
