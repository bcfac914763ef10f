//! Threads that stay with a step from its start to its end, and share its loops.
//!
//! A step has a hundred short loops over the same bodies, and moving a cache line between cores can cost as much as
//! solving a contact. So each *seat* takes the same part of every loop, and another's pieces only when it has none left.
//! A work-stealing pool, which gives no such affinity, made two threads no faster than one.
//!
//! The thread that called the step leads. It never waits for a helper to arrive, only for pieces that one has taken.

#![expect(unsafe_code, reason = "helpers run a closure that is borrowed from the leader's stack")]

use std::any::Any;
use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

/// A few even out the load.
pub(super) const PIECES_PER_SEAT: usize = 4;
/// A thread that has waited this long offers its core to others.
const SPINS_BEFORE_YIELDING: u32 = 1000;
/// In [`Posting::ticket`], the number of pieces is below this bit.
const LOOP_SHIFT: u32 = 20;
const DISMISSED: u64 = u64::MAX;

type Work<'a> = &'a (dyn Fn(usize) + Sync);

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

#[derive(Default)]
struct Posting {
    /// The number of the present loop, counted from 1, and of its pieces.
    ticket: AtomicU64,
    /// To its [`Work`].
    work: AtomicPtr<()>,
}

struct Team {
    posting: Apart<Posting>,
    /// How many pieces helpers have finished, in all the loops so far.
    finished: Apart<AtomicUsize>,
    /// By seat and piece, the ticket of the last loop in which it was taken.
    taken: Vec<Apart<[AtomicU64; PIECES_PER_SEAT]>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

struct Leader {
    team: Arc<Team>,
    loops: u64,
    /// What [`Team::finished`] is when no piece is out.
    handed_out: usize,
}

thread_local! {
    /// Empty within a loop, so that an inner one runs on its own thread.
    static LEADER: Cell<Option<Leader>> = const { Cell::new(None) };
}

fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let mut spins = 0;
    loop {
        match ready() {
            Some(value) => return value,
            None if spins < SPINS_BEFORE_YIELDING => std::hint::spin_loop(),
            None => std::thread::yield_now(),
        }
        spins = spins.saturating_add(1);
    }
}

impl Team {
    fn pieces_of(&self, seat: usize, ticket: u64) -> Range<usize> {
        let (count, seats) = ((ticket % (1 << LOOP_SHIFT)) as usize, self.taken.len());
        (seat * count).div_ceil(seats)..((seat + 1) * count).div_ceil(seats)
    }

    /// Does those of a seat's pieces that are left, in order or from the last, and returns how many.
    fn work_through(&self, seat: usize, ticket: u64, is_own: bool) -> usize {
        let (pieces, mut done) = (self.pieces_of(seat, ticket), 0);
        for turn in 0..pieces.len() {
            let place = if is_own { turn } else { pieces.len() - 1 - turn };
            let taken = &self.taken[seat].0[place];
            if taken.load(Relaxed) >= ticket || taken.fetch_max(ticket, Relaxed) >= ticket {
                break;
            }
            // SAFETY: this piece of the ticket's loop was not yet taken, so the leader is still in `share` for that
            // loop, and stays until the piece is counted. Reading the ticket acquired the pointer.
            let work = unsafe { *self.posting.0.work.load(Relaxed).cast::<Work>() };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(pieces.start + place))) {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
            done += 1;
        }
        done
    }

    fn help(&self, seat: usize) {
        let (seats, mut last) = (self.taken.len(), 0);
        loop {
            last = wait_for(|| Some(self.posting.0.ticket.load(Acquire)).filter(|&ticket| ticket != last));
            if last == DISMISSED {
                return;
            }
            for other in 0..seats {
                let done = self.work_through((seat + other) % seats, last, other == 0);
                if done > 0 {
                    self.finished.0.fetch_add(done, Release);
                }
            }
        }
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        self.team.posting.0.ticket.store(DISMISSED, Release);
    }
}

/// Calls `work`, whose loops are then shared among `seats`. `spawn` starts a helper on another thread, now or never.
pub(super) fn lead(seats: usize, spawn: &dyn Fn(Box<dyn FnOnce() + Send>), work: &mut dyn FnMut()) {
    /// A hook may step another world.
    struct Outer(Option<Leader>);

    impl Drop for Outer {
        fn drop(&mut self) {
            LEADER.set(self.0.take());
        }
    }

    let taken = std::iter::repeat_with(Apart::default).take(seats).collect();
    let team = Arc::new(Team { posting: Apart::default(), finished: Apart::default(), taken, panic: Mutex::default() });
    let _outer = Outer(LEADER.replace(Some(Leader { team: team.clone(), loops: 0, handed_out: 0 })));
    for seat in 1..seats {
        let team = team.clone();
        spawn(Box::new(move || team.help(seat)));
    }
    work();
}

/// Calls `work` once for each of `0..pieces`, on the threads of the team that this one leads, if any.
pub(super) fn share(pieces: usize, work: Work) {
    let Some(mut leader) = LEADER.take() else { return (0..pieces).for_each(work) };
    let team = &*leader.team;
    assert!(pieces <= team.taken.len() * PIECES_PER_SEAT && pieces < 1 << LOOP_SHIFT, "a loop has too many pieces");
    leader.loops += 1;
    let ticket = leader.loops << LOOP_SHIFT | pieces as u64;
    team.posting.0.work.store((&raw const work).cast_mut().cast(), Relaxed);
    team.posting.0.ticket.store(ticket, Release);
    let own: usize = (0..team.taken.len()).map(|seat| team.work_through(seat, ticket, seat == 0)).sum();
    leader.handed_out += pieces - own;
    wait_for(|| (team.finished.0.load(Acquire) == leader.handed_out).then_some(()));
    let panic = team.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
    LEADER.set(Some(leader));
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_threads(seats: usize, mut work: impl FnMut()) {
        lead(seats, &|helper| drop(std::thread::spawn(helper)), &mut work);
    }

    fn do_each_piece_once(seats: usize, rounds: usize) {
        for round in 0..rounds {
            let pieces = 1 + round * 7 % (seats * PIECES_PER_SEAT);
            let visits: Vec<_> = (0..pieces).map(|_| AtomicUsize::new(0)).collect();
            share(pieces, &|piece| {
                if (round + piece) % 50 == 0 {
                    std::thread::yield_now();
                }
                share(2, &|_| _ = visits[piece].fetch_add(1, Relaxed));
            });
            assert!(visits.iter().all(|it| it.load(Relaxed) == 2), "{visits:?}");
        }
    }

    #[test]
    fn every_piece_is_done_once() {
        for seats in [2, 3, 8] {
            on_threads(seats, || do_each_piece_once(seats, 2000));
        }
    }

    #[test]
    fn helpers_need_not_arrive() {
        lead(4, &drop, &mut || do_each_piece_once(4, 50));
    }

    #[test]
    fn a_panic_reaches_the_leader_and_the_team_goes_on() {
        on_threads(2, || {
            assert!(catch_unwind(|| share(8, &|piece| assert_ne!(piece, 6))).is_err());
            do_each_piece_once(2, 50);
        });
    }
}
