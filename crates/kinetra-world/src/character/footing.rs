//! What holds a character up.

use kinetra_math::Vec3;

use super::mover::Mover;
use super::planes::Planes;
use crate::Number;
use crate::nearby::Touch;

/// A surface within this many skins can hold it.
const SUPPORT_REACH: f64 = 1.25;
/// An edge holds it only if their normal has at least this cosine to the up axis.
const LEAST_PERCH: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Support<S> {
    /// Where it stands. At the edge of a step, the normal is that of the step's top.
    pub touch: Touch<S>,
    /// The normal of the plane in which it sets off.
    pub floor: Vec3<S>,
    /// How far it must rise to have its skin beneath it (m).
    pub sunk: S,
}

impl<S: Number> Mover<'_, S> {
    /// What it stands on where it is: walkable ground, else the edge of a step, else a cleft between steep faces.
    pub fn support(&mut self) -> Option<Support<S>> {
        let (up, skin) = (self.up, self.physique.skin);
        self.feel(skin * S::from_f64(SUPPORT_REACH));
        let touches = &self.scratch.touches;
        // The most level, or of two that are as level, the nearer.
        let merit = |touch: &Touch<S>| touch.normal.dot(up) - touch.distance / skin * S::from_f64(0.1);
        let better = |a: Touch<S>, b: Touch<S>| if merit(&b) > merit(&a) { b } else { a };
        if let Some(touch) = touches.iter().copied().filter(|it| self.is_walkable(it.normal)).reduce(better) {
            let sunk = ((skin - touch.distance) / touch.normal.dot(up)).clamped(S::ZERO, skin * S::HALF);
            return Some(Support { touch, floor: touch.normal, sunk });
        }

        let mut below = touches.iter().filter(|touch| touch.normal.dot(up) > S::from_f64(LEAST_PERCH));
        let best = below.clone().copied().reduce(better)?;
        let edge = below.find_map(|touch| Some(Touch { normal: self.ledge(touch)?.normal, ..*touch }));
        if let Some(touch) = edge.filter(|_| self.is_over_a_step()) {
            return Some(Support { touch, floor: up, sunk: S::ZERO });
        }

        // The length of a unit fall that the surfaces leave is the sine of the slope down which it would go.
        let fall = touches.iter().map(|touch| touch.normal).collect::<Planes<S>>().clip(-up);
        let floor = (up + fall).normalized().filter(|_| fall.length() < self.physique.slope_sine)?;
        Some(Support { touch: Touch { normal: floor, ..best }, floor, sunk: S::ZERO })
    }

    /// The walkable top just behind a touch of something steep, if there is one.
    pub fn ledge(&self, touch: &Touch<S>) -> Option<Touch<S>> {
        let (up, physique) = (self.up, self.physique);
        let inward = (up * touch.normal.dot(up) - touch.normal).normalized()?;
        let above = physique.step_height + physique.skin;
        // The first is for sharp edges and thin boards, the second for bevels and pipes.
        [physique.skin * S::from_f64(0.25), physique.radius / S::from_int(3)].into_iter().find_map(|inset| {
            let length =
                above + inset * physique.slope_sine / physique.slope_cosine + physique.skin * S::from_f64(0.25);
            let top = self.scratch.nearby.ray(self.state, touch.point + inward * inset + up * above, -up, length)?;
            (top.distance > S::ZERO && self.is_walkable(top.normal)).then_some(top)
        })
    }

    /// Whether there is ground within a step below its feet. Off the edge of a cliff there is none.
    fn is_over_a_step(&self) -> bool {
        let physique = self.physique;
        let (origin, depth) =
            (self.pose.translation + self.up * physique.skin, physique.step_height + physique.skin * S::TWO);
        self.scratch.nearby.ray(self.state, origin, -self.up, depth).is_some()
    }
}
