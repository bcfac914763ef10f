//! Which colliders may touch.

use kinetra_record::record;

/// Two sets of 32 bits that say which colliders may touch. By default, everything touches everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// MJCF's `contype` under its rule.
    layers: u32,
    /// MJCF's `conaffinity` under its rule.
    mask: u32,
    mjcf: bool,
}

record!(Filter { saved { layers, mask, mjcf } });

impl Filter {
    /// A collider that is on `layers` and accepts those on `mask`. Two collide if each accepts the other.
    pub const fn new(layers: u32, mask: u32) -> Self {
        Self { layers, mask, mjcf: false }
    }

    /// MJCF's rule: two such colliders collide if either's `contype` shares a bit with the other's `conaffinity`.
    ///
    /// Against a filter from [`Self::new`], only that one's mask is tested, against `contype | conaffinity`.
    pub const fn mjcf(contype: u32, conaffinity: u32) -> Self {
        Self { layers: contype, mask: conaffinity, mjcf: true }
    }

    /// The layers that other masks are tested against: `contype | conaffinity` under MJCF's rule.
    #[inline]
    pub const fn layers(self) -> u32 {
        if self.mjcf { self.layers | self.mask } else { self.layers }
    }

    /// The layers that it accepts: `conaffinity` under MJCF's rule.
    #[inline]
    pub const fn mask(self) -> u32 {
        self.mask
    }

    /// `contype` and `conaffinity`, if it follows MJCF's rule.
    pub const fn as_mjcf(self) -> Option<(u32, u32)> {
        if self.mjcf { Some((self.layers, self.mask)) } else { None }
    }

    /// Whether the two may touch. The order does not matter.
    #[inline]
    pub const fn collides_with(self, other: Self) -> bool {
        if self.mjcf && other.mjcf {
            return (self.layers & other.mask) | (other.layers & self.mask) != 0;
        }
        (self.mjcf || self.mask & other.layers() != 0) && (other.mjcf || other.mask & self.layers() != 0)
    }
}

/// On the first layer, and accepting all.
impl Default for Filter {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}
