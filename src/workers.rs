//! Numbered tasks on a few threads, and values that those threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::diagnostic::Result;

/// Starts tasks `0..count` in order, at most `jobs` at a time, until one fails. The error is that
/// of the earliest task to fail, so it does not depend on `jobs`.
pub fn in_parallel(
    jobs: usize,
    count: usize,
    task: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    let (next, errors) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while let Some(index) =
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count)
        {
            if let Err(error) = task(index) {
                next.fetch_max(count, Ordering::Relaxed);
                errors.lock().unwrap_or_else(PoisonError::into_inner).push((index, error));
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..jobs.min(count) {
            // Where no more threads can be had, those that exist do the work.
            let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        }
        work();
    });
    let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
    errors.into_iter().min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
}

/// The same, with each task's value in task order.
pub fn map_in_parallel<T: Send + Sync>(
    jobs: usize,
    count: usize,
    task: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let values: Vec<OnceLock<T>> = std::iter::repeat_with(OnceLock::new).take(count).collect();
    in_parallel(jobs, count, |index| task(index).map(|value| drop(values[index].set(value))))?;
    Ok(values.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// Values that are each worked out once, however many threads ask at the same time.
#[derive(Debug)]
pub struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<Result<V>>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let cell = Arc::clone(
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default(),
        );
        cell.get_or_init(make).clone()
    }
}
