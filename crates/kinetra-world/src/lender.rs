//! Whose threads a world works on: its own, or those of the program that embeds it.

use std::sync::Arc;

use rayon::ThreadPool;

use crate::{Number, World};

/// A source of threads. It is for the C API, and is no part of what `kinetra` promises.
#[doc(hidden)]
pub trait Lender: Send + Sync {
    /// Calls `work` once, inside a `rayon` pool, with the number of that pool's threads.
    ///
    /// The others may join late or never, so `work` must not wait for all of them to arrive.
    fn lend(&self, work: &mut (dyn FnMut(usize) + Send));
}

impl Lender for ThreadPool {
    fn lend(&self, work: &mut (dyn FnMut(usize) + Send)) {
        self.install(|| work(self.current_num_threads()));
    }
}

impl<S: Number> World<S> {
    /// Works on these threads in place of its own, or on its own again.
    #[doc(hidden)]
    pub fn set_lender(&mut self, lender: Option<Arc<dyn Lender>>) {
        self.lender = lender;
    }

    pub(crate) fn threads(&self) -> Option<Arc<dyn Lender>> {
        self.lender.clone().or_else(|| Some(self.pool.clone()?))
    }
}
