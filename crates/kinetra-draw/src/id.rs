//! The numbers by which a renderer tells figures and meshes apart.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that nothing else in this process has.
pub(crate) fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
