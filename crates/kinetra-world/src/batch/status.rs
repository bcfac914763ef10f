//! What has gone wrong in one world of a batch.

use kinetra_record::variants;

use crate::{Event, Number, Quantity, World};

/// How a world of a batch has fared since it was made, reset or restored. The other worlds feel none of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// Nothing has gone wrong.
    #[default]
    Sound,
    /// A row for it was refused, and it goes on with the values that it had. This is the first such row.
    #[non_exhaustive]
    Refused {
        /// What the row was for.
        quantity: Quantity,
        /// What was wrong with it.
        reason: String,
    },
    /// A body's state stopped being finite, so that it was [frozen](Event::Frozen). This is the first such body.
    #[non_exhaustive]
    Frozen {
        /// Its name, or `body N` with its index in the world if it has none.
        body: String,
        /// The world's time after that step (s).
        time: f64,
    },
}

variants!(Status { Sound, Refused { quantity, reason }, Frozen { body, time } });

impl Status {
    /// Whether nothing has gone wrong.
    pub fn is_sound(&self) -> bool {
        *self == Self::Sound
    }

    /// That of a world whose last step froze a body.
    pub(super) fn if_frozen<S: Number>(world: &World<S>) -> Option<Self> {
        let frozen = world.events().iter().filter_map(|event| match event {
            Event::Frozen(body) => world.state.bodies.find(body.0),
            _ => None,
        });
        let named = |body| Some(world.state.body_name(body)).filter(|name| !name.is_empty()).map(String::from);
        let body = frozen.clone().find_map(named).or_else(|| frozen.min().map(|body| format!("body {body}")));
        let deformable = |event: &Event<S>| match event {
            &Event::DeformableFrozen(handle) => Some(world.deformable(handle).ok()?.description().name.as_str()),
            _ => None,
        };
        let name = || world.events().iter().find_map(deformable);
        let body = body.or_else(|| name().map(|name| if name.is_empty() { "a deformable" } else { name }.into()))?;
        Some(Self::Frozen { body, time: world.time() })
    }

    /// Keeps the graver of two, or else the earlier.
    pub(super) fn worsen(&mut self, new: Self) {
        if matches!((&*self, &new), (Self::Sound, _) | (Self::Refused { .. }, Self::Frozen { .. })) {
            *self = new;
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Sound => formatter.write_str("sound"),
            Self::Refused { quantity, reason } => write!(formatter, "a row of {quantity} was refused: {reason}"),
            Self::Frozen { body, time } => {
                write!(formatter, "{body:?} stopped being finite at {time} s, and is frozen")
            }
        }
    }
}
