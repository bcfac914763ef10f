//! Showing on standard error how far a long run has come. A short run shows nothing.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::output;

const QUIET_AT_FIRST: Duration = Duration::from_secs(1);
const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
/// Where standard error is not a terminal, each report is a line.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

/// Counts steps. A thread of its own reports them, until this is dropped.
pub struct Progress {
    done: Arc<AtomicU64>,
    stop: Sender<()>,
    reporter: Option<JoinHandle<()>>,
}

impl Progress {
    pub fn new(total: u64) -> Self {
        let (done, (stop, stopped)) = (Arc::new(AtomicU64::new(0)), mpsc::channel());
        let counter = Arc::clone(&done);
        let reporter = thread::Builder::new().spawn(move || report(&counter, total, &stopped)).ok();
        Self { done, stop, reporter }
    }

    pub fn count_steps(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let (Ok(()), Some(reporter)) = (self.stop.send(()), self.reporter.take()) {
            let _ = reporter.join();
        }
    }
}

fn report(done: &AtomicU64, total: u64, stopped: &Receiver<()>) {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} steps, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    let mut pause = QUIET_AT_FIRST;
    while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let done = done.load(Ordering::Relaxed);
        bar.set_position(done);
        if io::stderr().is_terminal() {
            pause = BETWEEN_REDRAWS;
        } else {
            output::note(format_args!("progress: {done} of {total} steps, {} left", HumanDuration(bar.eta())));
            pause = BETWEEN_LINES;
        }
    }
    bar.finish_and_clear();
}
