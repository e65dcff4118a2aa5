//! Numbered tasks that work side by side, but hand in their values, and take turns, in order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub struct Turns<T, F> {
    state: Mutex<State<T, F>>,
    moved: Condvar,
}

struct State<T, F> {
    /// Every task before this one has ended.
    next: usize,
    ended: BTreeSet<usize>,
    values: BTreeMap<usize, T>,
    receive: F,
}

/// One task's place. The task has ended when this is dropped.
pub struct Turn<'a, T, F: FnMut(T)> {
    turns: &'a Turns<T, F>,
    index: usize,
}

impl<T, F: FnMut(T)> Turns<T, F> {
    pub fn new(receive: F) -> Self {
        let state = State { next: 0, ended: BTreeSet::new(), values: BTreeMap::new(), receive };
        Self { state: Mutex::new(state), moved: Condvar::new() }
    }

    /// Tasks are counted from 0, and each that starts must ask for its place.
    pub fn of(&self, index: usize) -> Turn<'_, T, F> {
        Turn { turns: self, index }
    }

    fn lock(&self) -> MutexGuard<'_, State<T, F>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T, F: FnMut(T)> Turn<'_, T, F> {
    /// Waits until all earlier tasks have ended.
    pub fn wait(&self) {
        drop(self.turns.moved.wait_while(self.turns.lock(), |state| state.next < self.index));
    }

    pub fn deliver(&self, value: T) {
        self.turns.lock().values.insert(self.index, value);
    }
}

impl<T, F: FnMut(T)> Drop for Turn<'_, T, F> {
    fn drop(&mut self) {
        let state = &mut *self.turns.lock();
        state.ended.insert(self.index);
        while state.ended.remove(&state.next) {
            state.values.remove(&state.next).into_iter().for_each(&mut state.receive);
            state.next += 1;
        }
        self.turns.moved.notify_all();
    }
}
