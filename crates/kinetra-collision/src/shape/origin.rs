//! What a shape was built from, so that a file need hold nothing else to give the same bits.

use kinetra_math::Scalar;

/// Shapes are built in `f64`, and then rounded.
#[derive(Clone)]
pub(super) struct Origin<T> {
    pub given: T,
    /// The name of each other number type that the shape has been in.
    pub roundings: Vec<String>,
}

impl<T: Clone> Origin<T> {
    pub fn new(given: T) -> Self {
        Self { given, roundings: Vec::new() }
    }

    pub fn rounded_to<S: Scalar>(&self) -> Self {
        let mut rounded = self.clone();
        if S::NAME != f64::NAME && self.roundings.last().is_none_or(|last| last != S::NAME) {
            rounded.roundings.push(S::NAME.into());
        }
        rounded
    }
}

/// Equal shapes may have come about in different ways.
impl<T> PartialEq for Origin<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Origin<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Origin").finish_non_exhaustive()
    }
}
