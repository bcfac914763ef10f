//! Memory that each thread keeps for its queries, so that they need no `&mut World` and soon stop allocating.

use std::any::Any;
use std::cell::RefCell;

use kinetra_collision::internal::{self as collision, Manifold};
use kinetra_math::Scalar;

#[derive(Default)]
pub(crate) struct Scratch<S> {
    pub collision: collision::Scratch<S>,
    pub manifolds: Vec<Manifold<S>>,
    pub colliders: Vec<u32>,
}

thread_local! {
    /// One for each number type, and more if a predicate makes a query of its own.
    static SPARE: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn with_scratch<S: Scalar, T>(work: impl FnOnce(&mut Scratch<S>) -> T) -> T {
    let take = |spare: &RefCell<Vec<Box<dyn Any>>>| {
        let mut spare = spare.borrow_mut();
        let place = spare.iter().rposition(|scratch| scratch.is::<Scratch<S>>())?;
        spare.swap_remove(place).downcast::<Scratch<S>>().ok()
    };
    // A thread that is ending has no store any more, and makes do without.
    let mut scratch = SPARE.try_with(take).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    let _ = SPARE.try_with(|spare| spare.borrow_mut().push(scratch));
    result
}
