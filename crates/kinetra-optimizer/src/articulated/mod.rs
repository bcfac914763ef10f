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
use cone::Cone;
use constraints::{Constraints, Edge, Grip};
use kinetra_dynamics::internal::Posed;
use kinetra_math::{Chunk, InstructionSet, Motion, Scalar, Vec3, Wrench};
use linkage::{Linkage, Six, WORLD, six};
use posing::Load;
pub use posing::Loads;
use pyramid::Pyramid;
use recall::Key;

use crate::{Budget, Law, MOST_ROWS, Outcome};

#[derive(Clone, Copy, Debug)]
enum Term {
    Dof(usize, f64),
    Body(usize, Six),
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

    /// Adds a contact, which pushes the second body along the first axis and the first body against it. Body 0 stands
    /// for all that forces do not move. `arm` leads to the point from the origin of the second body, or else of the
    /// first.
    #[inline(always)]
    pub fn add_contact(
        &mut self,
        key: u32,
        (mut bodies, arm, mut axes): ([usize; 2], Vec3<f64>, [Vec3<f64>; 3]),
        law: Law<f64>,
        compliance: f64,
        offsets: &[f64],
    ) {
        if bodies[1] == WORLD {
            (bodies, axes) = ([WORLD, bodies[0]], [-axes[0], -axes[1], -axes[2]]);
        }
        let (rows, first_row) = (offsets.len().min(MOST_ROWS), self.rows);
        let body = match bodies {
            [WORLD, body] => body,
            _ => self.constraints.bridges.add_between(bodies, rows, &mut self.linkage),
        };
        let (point, stiffness, grip) =
            (self.linkage.bodies[bodies[1]].offset + arm, 1.0 / compliance, Grip::Body(body as u32));
        let (force, torque) = (|axis: Vec3<f64>| six(point.cross(axis), axis), |axis| six(axis, Vec3::ZERO));
        let (normal, sum) = (force(axes[0]), &mut self.linkage.bodies[body].stiffness);
        *sum += stiffness * rows as f64;
        if rows == 1 {
            return self.add_single(key, (grip, normal), law, stiffness, offsets[0]);
        }
        self.rows += rows;
        match law {
            Law::Pyramid { friction: [first, second, ..] } if rows == 3 => {
                let (wrenches, key) = ([normal, force(axes[1]), force(axes[2])], Key::new(key, 0));
                let pyramid = Pyramid { wrenches, friction: [first, second], body, first_row, key };
                self.constraints.add_pyramid(pyramid, stiffness, [offsets[0], offsets[1], offsets[2]]);
            }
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
                *sum += stiffness / ratio * (friction[0] * friction[0] + friction[1] * friction[1]);
                let wrenches =
                    [normal, force(axes[1]), force(axes[2]), torque(axes[0]), torque(axes[1]), torque(axes[2])];
                let place = (body, Key::new(key, 1), wrenches);
                self.constraints.cones.push(Cone::new(
                    place,
                    first_row,
                    &offsets[..rows],
                    &friction,
                    [stiffness, ratio],
                ));
            }
            _ => unreachable!("a constraint of several rows is a cone"),
        }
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
            let (count, Linkage { diagonal, forces, .. }) = (loads.implicit.len(), &mut self.linkage);
            let (diagonal, forces, armature) = (&mut diagonal[..count], &mut forces[..count], &loads.armature[..count]);
            for (dof, (implicit, plain)) in loads.implicit.iter().zip(&self.qacc[..count]).enumerate() {
                let implicit = implicit.to_f64();
                (diagonal[dof], forces[dof]) = (armature[dof].to_f64() + implicit, -(implicit * plain));
            }
            self.damp(set)?;
        }
        Some(outcome)
    }
}
