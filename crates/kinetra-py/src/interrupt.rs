//! Long calls, which let other Python threads run and heed Ctrl-C.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::error::Outcome;

/// Taking the GIL back from a busy thread costs 5 ms, so it is done seldom.
const PATIENCE: Duration = Duration::from_millis(50);

/// Calls `work` with each number below `count`, without the GIL. Between two calls, a signal's handler may end it.
pub fn repeat(py: Python<'_>, count: usize, work: &mut (dyn FnMut(usize) -> Outcome + Send)) -> Outcome {
    let mut next = 0;
    while next < count {
        py.detach(|| -> Outcome {
            let start = Instant::now();
            loop {
                work(next)?;
                next += 1;
                if next == count || start.elapsed() > PATIENCE {
                    return Ok(());
                }
            }
        })?;
        if next < count {
            py.check_signals()?;
        }
    }
    Ok(())
}
