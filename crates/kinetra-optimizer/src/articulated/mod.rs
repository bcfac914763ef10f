//! Newton's method for one articulation, in time proportional to its size and without a Jacobian.
//!
//! A constraint between a link and the fixed world adds its curvature to the link's inertia, and one on a joint adds it
//! to the armature. So the Hessian `M + Jᵀ C J` is the mass matrix of a heavier tree, and a Newton step is one run of
//! the articulated-body algorithm. It works in `f64` whatever the world's number type, and gives up on a problem for
//! which that has too few digits.

mod bridges;
mod cone;
mod constraints;
mod linkage;
mod posing;
mod pyramid;
mod recall;
mod solving;

use bridges::MOST_SPRINGS;
use constraints::{Constraints, Edge, Grip};
use kinetra_dynamics::internal::Posed;
use kinetra_math::{Chunk, InstructionSet, Motion, Scalar, Vec3, Wrench};
use linkage::{Linkage, Six, WORLD, six};
use posing::Load;
pub use posing::Loads;
use recall::Key;

use crate::{Budget, Law, MOST_ROWS, Outcome};

#[derive(Clone, Copy, Debug)]
enum Term {
    Dof(usize, f64),
    Body(usize, Six),
}

/// Where a contact is. It pushes the second body along the first axis, and the first body against it.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Body 0 stands for all that forces do not move.
    pub bodies: [usize; 2],
    /// To the point from the origin of the second body, or else of the first (m).
    pub arm: Vec3<f64>,
    /// The normal and two tangents.
    pub axes: [Vec3<f64>; 3],
}

/// Constraints on one articulation. It keeps its memory from one use to the next.
///
/// Bodies are numbered as in [`Posed`]. A row's offset is its acceleration less its reference while `qacc` is zero. A
/// constraint's `key` should be the same in the next solve, and unlike the others' in its last 26 bits.
#[derive(Clone, Debug, Default)]
pub struct ArticulatedProblem {
    /// After a solve, the acceleration.
    pub qacc: Vec<f64>,
    /// If there is implicit inertia `B`, the solution of `(M + B) damped = M qacc`.
    pub damped: Vec<f64>,
    /// By row.
    pub forces: Vec<f64>,
    /// For the next solve's [`Loads::zones`].
    pub zones: Vec<u32>,
    rows: usize,
    linkage: Linkage,
    constraints: Constraints,
    terms: Vec<Term>,
    accelerations: Vec<Motion<f64>>,
}

impl ArticulatedProblem {
    /// Takes the shape of a tree, for any number of solves.
    pub fn fit<S>(&mut self, posed: Posed<S>) {
        self.linkage.fit(posed.branches, &mut posed.segments());
    }

    /// Starts without constraints, on the tree that it fits.
    #[inline(always)]
    pub fn begin<S: Scalar>(&mut self, posed: Posed<S>) {
        self.linkage.pose(posed);
        self.constraints.clear(self.linkage.freedoms.len());
        self.rows = 0;
    }

    /// How many rows it has. The next constraint's forces begin at this index.
    #[inline(always)]
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// Makes the next row apply `force` to a degree of freedom.
    pub fn push_on_dof(&mut self, dof: usize, force: f64) {
        self.terms.push(Term::Dof(dof, force));
    }

    /// Makes the next row apply a wrench about a body's origin.
    pub fn push_on_body(&mut self, body: usize, wrench: Wrench<f64>) {
        let Wrench { torque, force } = wrench.at(-self.linkage.bodies[body].offset);
        self.terms.push(Term::Body(body, six(torque, force)));
    }

    /// Adds a constraint of one row, which pushes as it has been told to.
    pub fn add_row(&mut self, law: Law<f64>, compliance: f64, offset: f64) {
        let (mut terms, stiffness, key) = (std::mem::take(&mut self.terms), 1.0 / compliance, !(self.rows as u32));
        match terms[..] {
            [Term::Dof(dof, force)] => self.add_on_dof(key, (dof, force), law, compliance, offset),
            [Term::Body(body, wrench)] => {
                self.linkage.bodies[body].stiffness += stiffness;
                self.add_single(key, (Grip::Body(body as u32), wrench), law, stiffness, offset);
            }
            _ => {
                let (index, row) = self.constraints.bridges.add_row();
                for term in &terms {
                    match term {
                        &Term::Dof(dof, force) => row[dof] += force,
                        Term::Body(body, wrench) => self.linkage.add_joint_forces([WORLD, *body], wrench, row),
                    }
                }
                self.add_single(key, (Grip::Bridge(index as u32), Chunk::ZERO), law, stiffness, offset);
            }
        }
        terms.clear();
        self.terms = terms;
    }

    /// Adds a constraint of one row, which applies `force` to a degree of freedom.
    #[inline(always)]
    pub fn add_on_dof(&mut self, key: u32, (dof, force): (usize, f64), law: Law<f64>, compliance: f64, offset: f64) {
        let wrench = six(Vec3::new(force, 0.0, 0.0), Vec3::ZERO);
        self.add_single(key, (Grip::Dof(dof as u32), wrench), law, 1.0 / compliance, offset);
    }

    /// Adds a contact.
    #[inline(always)]
    pub fn add_contact(&mut self, key: u32, touch: Touch, law: Law<f64>, compliance: f64, offsets: &[f64]) {
        let (rows, first_row, stiffness) = (offsets.len().min(MOST_ROWS), self.rows, 1.0 / compliance);
        let (body, point, axes) = self.seat(touch, rows, stiffness);
        let (force, torque) = (|axis: Vec3<f64>| six(point.cross(axis), axis), |axis| six(axis, Vec3::ZERO));
        let (normal, grip) = (force(axes[0]), Grip::Body(body as u32));
        if rows == 1 {
            return self.add_single(key, (grip, normal), law, stiffness, offsets[0]);
        }
        self.rows += rows;
        match law {
            Law::Pyramid { friction } => {
                let (own, Chunk(normal)) = (first_row as u32, normal);
                for row in 1..rows {
                    let Chunk(across) = if row < 3 { force(axes[row]) } else { torque(axes[row - 3]) };
                    for (part, slope) in [(2 * row, friction[row - 1]), (2 * row + 1, -friction[row - 1])] {
                        let wrench = std::array::from_fn(|it| normal[it] + across[it] * slope);
                        let edge =
                            Edge { grip, key: Key::new(key, part), row: own, across: own + row as u32, slope, wrench };
                        self.constraints.add_edge(edge, stiffness, [0.0, f64::MAX], offsets[0] + slope * offsets[row]);
                    }
                }
            }
            Law::Ellipse { friction, ratio } => {
                let across = stiffness / ratio * (friction[0] * friction[0] + friction[1] * friction[1]);
                self.linkage.bodies[body].stiffness += across;
                let cone = self.constraints.add_cone();
                cone.start((body, Key::new(key, 1), first_row), &offsets[..rows], &friction, [stiffness, ratio]);
                cone.wrenches[..3].copy_from_slice(&[normal, force(axes[1]), force(axes[2])]);
                if rows > 3 {
                    cone.wrenches[3..].copy_from_slice(&[torque(axes[0]), torque(axes[1]), torque(axes[2])]);
                }
            }
            _ => unreachable!("a constraint of several rows is a cone"),
        }
    }

    /// A quicker [`Self::add_contact`], for a [`Law::Pyramid`] of three rows.
    #[inline(always)]
    pub fn add_pyramid(&mut self, key: u32, touch: Touch, friction: [f64; 2], compliance: f64, offsets: [f64; 3]) {
        let stiffness = 1.0 / compliance;
        let (body, point, [normal, first, second]) = self.seat(touch, 3, stiffness);
        let pyramid = self.constraints.add_pyramid(friction, stiffness, offsets);
        (pyramid.body, pyramid.first_row, pyramid.key) = (body, self.rows, Key::new(key, 0));
        pyramid.wrenches[0] = six(point.cross(normal), normal);
        pyramid.wrenches[1] = six(point.cross(first), first);
        pyramid.wrenches[2] = six(point.cross(second), second);
        self.rows += 3;
    }

    /// Counts a contact's rows at the body or the pair that they act on. Returns that, the point from the common origin,
    /// and the axes of the forces on it.
    #[inline(always)]
    fn seat(&mut self, touch: Touch, rows: usize, stiffness: f64) -> (usize, Vec3<f64>, [Vec3<f64>; 3]) {
        let Touch { bodies, arm, axes: [normal, first, second] } = touch;
        let (body, carrier, sign) = match bodies {
            [WORLD, body] => (body, body, 1.0),
            [body, WORLD] => (body, body, -1.0),
            [_, second] => (self.constraints.bridges.add_between(bodies, rows, &mut self.linkage), second, 1.0),
        };
        self.linkage.bodies[body].stiffness += stiffness * rows as f64;
        (body, self.linkage.bodies[carrier].offset + arm, [normal * sign, first * sign, second * sign])
    }

    #[inline(always)]
    fn add_single(&mut self, key: u32, (grip, Chunk(wrench)): (Grip, Six), law: Law<f64>, stiffness: f64, offset: f64) {
        let (row, key) = (self.rows as u32, Key::new(key, 0));
        self.constraints.add_edge(
            Edge { grip, key, row, across: row, slope: 0.0, wrench },
            stiffness,
            law.bounds(),
            offset,
        );
        self.rows += 1;
    }

    /// Finds the acceleration and the forces. Every instruction set gives the same bits.
    ///
    /// `None` if a [`Problem`](crate::Problem) should take it instead: if it is singular, not finite or very stiff, has
    /// many rows between bodies, or finds no way downhill at once. It may take three iterations whatever the budget.
    pub fn solve<S: Scalar>(
        &mut self,
        loads: &Loads<S>,
        budget: &Budget<f64>,
        set: InstructionSet,
    ) -> Option<Outcome<f64>> {
        if self.constraints.bridges.rank() > MOST_SPRINGS {
            return None;
        }
        let guess = if self.constraints.recall(loads.zones) { &[] } else { loads.guess };
        f64::dispatch(set, Load { linkage: &mut self.linkage, accelerations: &mut self.accelerations, loads, guess });
        let outcome = self.minimise(!guess.is_empty(), budget, set)?;
        self.damped.resize(loads.implicit.len(), 0.0);
        if !loads.implicit.is_empty() {
            let Linkage { diagonal, forces, .. } = &mut self.linkage;
            load_implicitly(diagonal, forces, loads.armature, loads.implicit, &self.qacc);
            self.damp(set)?;
        }
        Some(outcome)
    }
}

/// Writes the diagonal and the forces that [`ArticulatedProblem::damp`] needs.
#[inline]
fn load_implicitly<S: Scalar>(diagonal: &mut [f64], forces: &mut [f64], armature: &[S], implicit: &[S], qacc: &[f64]) {
    let count = implicit.len();
    let (diagonal, forces, armature, qacc) =
        (&mut diagonal[..count], &mut forces[..count], &armature[..count], &qacc[..count]);
    for (dof, implicit) in implicit.iter().map(|it| it.to_f64()).enumerate() {
        (diagonal[dof], forces[dof]) = (armature[dof].to_f64() + implicit, -(implicit * qacc[dof]));
    }
}
