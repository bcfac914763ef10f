//! Working on several threads: the library's own, or the host's.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};

use kinetra_world::internal::{Lender, set_lender};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::border::{Context, Failure, Outcome};
use crate::handles::KinetraWorld;
use crate::status::KinetraStatus;

/// A share of a step's work.
pub type KinetraTask = Option<unsafe extern "C" fn(job: *mut c_void)>;

/// Calls `task(job)` `count` times, on as many threads as it can spare, and returns when all the calls have.
///
/// It may make them in any order, or one after another. The calling thread should make one itself.
pub type KinetraParallelFor =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, count: u32, task: KinetraTask, job: *mut c_void)>;

/// The engine shares its loops through `rayon`. So for each step a pool is built whose workers have no threads yet,
/// and each task of the host's parallel loop runs one of them until the step is done. Any one can do the whole step.
struct HostPool {
    parallel_for: unsafe extern "C-unwind" fn(*mut c_void, u32, KinetraTask, *mut c_void),
    context: Context,
    count: u32,
}

/// The workers that no task has taken yet.
#[derive(Default)]
struct Waiting(Mutex<Vec<ThreadBuilder>>);

impl Waiting {
    fn workers(&self) -> MutexGuard<'_, Vec<ThreadBuilder>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_one(&self) {
        // A thread can be only one worker, and a host that waits within a callback may run a task meanwhile.
        if rayon::current_thread_index().is_none() {
            let worker = self.workers().pop();
            worker.into_iter().for_each(ThreadBuilder::run);
        }
    }
}

/// The work is borrowed, so it must be done before that borrow ends, even if the host ran no task or unwound.
impl Drop for Waiting {
    fn drop(&mut self) {
        self.run_one();
    }
}

unsafe extern "C" fn task(job: *mut c_void) {
    (*job.cast::<Waiting>()).run_one();
}

impl Lender for HostPool {
    fn lend(&self, work: &mut (dyn FnMut(usize) + Send)) {
        if rayon::current_thread_index().is_some() {
            return work(1);
        }
        let (count, mut outcome) = (self.count as usize, Ok(()));
        let waiting = Waiting::default();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            waiting.workers().push(worker);
            Ok(())
        });
        let pool = builder.build().expect("no thread is started");
        let job: Box<dyn FnOnce() + Send + '_> = Box::new(|| outcome = catch_unwind(AssertUnwindSafe(|| work(count))));
        // SAFETY: once the pool is dropped, a worker returns when the job is done and no sooner. The host waits for
        // those that it ran, and dropping `waiting` runs another if there is one. So the job ends within this call.
        pool.spawn(unsafe { std::mem::transmute::<Box<dyn FnOnce() + Send + '_>, Box<dyn FnOnce() + Send>>(job) });
        drop(pool);
        // SAFETY: the host gave this function for this context, and `waiting` outlasts the call.
        unsafe {
            (self.parallel_for)(self.context.pointer(), self.count, Some(task), (&raw const waiting).cast_mut().cast())
        };
        drop(waiting);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }
}

/// Unlike a world's own pool, it waits for its threads to end, so that the host may then unload the library.
struct JoinedPool {
    pool: ThreadPool,
    /// Dropped after the pool, which tells them to end.
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl JoinedPool {
    fn start(count: u32) -> Outcome<Self> {
        let mut threads = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(count as usize).spawn_handler(|worker| {
            threads.0.push(Builder::new().name(format!("kinetra-{}", worker.index())).spawn(|| worker.run())?);
            Ok(())
        });
        let refusal =
            |error| Failure::new(KinetraStatus::NoThreads, format!("cannot start threads: {error}; ask for fewer"));
        let pool = builder.build().map_err(refusal)?;
        Ok(Self { pool, _threads: threads })
    }
}

impl Lender for JoinedPool {
    fn lend(&self, work: &mut (dyn FnMut(usize) + Send)) {
        self.pool.install(|| work(self.pool.current_num_threads()));
    }
}

fn checked(count: u32) -> Outcome<u32> {
    let refusal = || Failure::invalid(format!("{count} threads were asked for; give from 1 to 1024"));
    (1..=1024).contains(&count).then_some(count).ok_or_else(refusal)
}

/// Has a world work on `count` threads of its own, from 1 to 1024. It changes no result.
///
/// At 1, as at first, it works on the calling thread alone. Its clones share its threads, which have ended when the
/// last of those is destroyed or given others.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_set_threads(world: KinetraWorld, count: u32) -> KinetraStatus {
    call! {
        let start = || JoinedPool::start(count).map(|pool| Arc::new(pool) as Arc<dyn Lender>);
        changing!(world => set_lender(world, (checked(count)? > 1).then(start).transpose()?))
    }
}

/// Has a world work on `count` of the host's threads instead, until `kinetra_world_set_threads` ends the loan.
///
/// `parallel_for` is called once in each step that is large enough to share, and by `kinetra_world_cast_rays`, on the
/// thread that called those. `context` must last as long as the loan, which the world's clones share.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_lend_threads(
    world: KinetraWorld,
    count: u32,
    parallel_for: KinetraParallelFor,
    context: *mut c_void,
) -> KinetraStatus {
    call! {
        let parallel_for = parallel_for.ok_or_else(|| Failure::null("parallel_for"))?;
        let pool = HostPool { parallel_for, context: Context(context), count: checked(count)? };
        let lender = (count > 1).then(|| Arc::new(pool) as Arc<dyn Lender>);
        changing!(world => set_lender(world, lender))
    }
}
