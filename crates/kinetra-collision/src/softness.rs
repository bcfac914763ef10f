//! How a contact, a limit or an equality yields under the Newton and PGS solvers.

use kinetra_record::record;

/// The parameters of MuJoCo's soft constraints, under MJCF's names. The impulse solver ignores them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Softness {
    /// How a violation is undone: a time constant (s) and a damping ratio; or, if neither is positive, minus a
    /// stiffness (1/s²) and minus a damping (1/s). Default `[0.02, 1.0]`.
    pub solref: [f64; 2],
    /// How firmly, from 0 to 1: at no violation, and at a violation of the third number or more. The last two are the
    /// midpoint and the power of the curve between. Default `[0.9, 0.95, 0.001, 0.5, 2.0]`.
    pub solimp: [f64; 5],
    /// A contact or a limit acts from this far away (m or rad). Equalities and friction have none. Default 0.
    pub margin: f64,
}

record!(Softness { saved { solref, solimp, margin } });

impl Default for Softness {
    fn default() -> Self {
        Self { solref: [0.02, 1.0], solimp: [0.9, 0.95, 0.001, 0.5, 2.0], margin: 0.0 }
    }
}

impl Softness {
    /// With this [`solref`](Self::solref).
    #[must_use]
    pub fn with_solref(self, solref: [f64; 2]) -> Self {
        Self { solref, ..self }
    }

    /// With this [`solimp`](Self::solimp).
    #[must_use]
    pub fn with_solimp(self, solimp: [f64; 5]) -> Self {
        Self { solimp, ..self }
    }

    /// With this [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }
}
