//! Whose threads a world works on: its own, or those of the program that embeds it.

use std::sync::Arc;

use rayon::ThreadPool;

use super::{Workers, team};
use crate::{Number, World};

/// A source of threads. It is for the C API, and is no part of what `kinetra` promises.
pub trait Lender: Send + Sync {
    /// Calls `work` once, inside a `rayon` pool, with the number of that pool's threads.
    ///
    /// The others may join late or never, so `work` must not wait for all of them to arrive.
    fn lend(&self, work: &mut (dyn FnMut(usize) + Send));
}

pub(crate) enum Threads {
    Own(Arc<ThreadPool>),
    Lent(Arc<dyn Lender>),
}

impl Threads {
    /// Calls `work` once, with workers to share its loops.
    pub fn run(&self, work: &mut (dyn FnMut(Workers) + Send)) {
        match self {
            Self::Own(pool) => {
                let count = pool.current_num_threads();
                team::lead(count, &|helper| pool.spawn(helper), &mut || work(Workers(count)));
            }
            Self::Lent(lender) => {
                lender.lend(&mut |count| team::lead(count, &rayon::spawn, &mut || work(Workers(count))))
            }
        }
    }
}

/// Makes a world work on these threads in place of its own, or on its own again.
pub fn set_lender<S: Number>(world: &mut World<S>, lender: Option<Arc<dyn Lender>>) {
    world.lender = lender;
}

impl<S: Number> World<S> {
    pub(crate) fn threads(&self) -> Option<Threads> {
        self.lender.clone().map(Threads::Lent).or_else(|| self.pool.clone().map(Threads::Own))
    }
}
