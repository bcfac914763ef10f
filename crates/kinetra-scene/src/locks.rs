//! Axes that a rigid body may not move along or about.

use kinetra_record::{ensure, stored_as};

/// A set of the world's axes, for translation and for rotation. Combine sets with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LockedAxes(u8);

stored_as!(LockedAxes: u8, into |it| it.0, from |bits| ensure(bits < 64, "there are six axes").map(|()| Self(bits)));

impl LockedAxes {
    /// Free to move.
    pub const NONE: Self = Self(0);
    /// No motion along x.
    pub const X: Self = Self(1);
    /// No motion along y.
    pub const Y: Self = Self(2);
    /// No motion along z.
    pub const Z: Self = Self(4);
    /// No turning about x.
    pub const TURN_X: Self = Self(8);
    /// No turning about y.
    pub const TURN_Y: Self = Self(16);
    /// No turning about z.
    pub const TURN_Z: Self = Self(32);
    /// The centre of mass stays put.
    pub const TRANSLATION: Self = Self(7);
    /// No turning at all.
    pub const ROTATION: Self = Self(56);
    /// No motion at all.
    pub const ALL: Self = Self(63);
    /// Motion within the xy plane alone.
    pub const PLANAR_XY: Self = Self(Self::Z.0 | Self::TURN_X.0 | Self::TURN_Y.0);
    /// Motion within the xz plane alone.
    pub const PLANAR_XZ: Self = Self(Self::Y.0 | Self::TURN_X.0 | Self::TURN_Z.0);
    /// Motion within the yz plane alone.
    pub const PLANAR_YZ: Self = Self(Self::X.0 | Self::TURN_Y.0 | Self::TURN_Z.0);

    /// Whether motion along x, y and z is locked.
    #[inline]
    pub const fn translation(self) -> [bool; 3] {
        [self.0 & Self::X.0 != 0, self.0 & Self::Y.0 != 0, self.0 & Self::Z.0 != 0]
    }

    /// Whether turning about x, y and z is locked.
    #[inline]
    pub const fn rotation(self) -> [bool; 3] {
        Self(self.0 >> 3).translation()
    }
}

impl std::ops::BitOr for LockedAxes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
