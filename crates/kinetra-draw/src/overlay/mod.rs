//! Lines and points that show what the physics sees.

mod pen;

use kinetra_collision::{Aabb, ShapeView};
use kinetra_math::Vec3;
use kinetra_scene::ConstraintAxis;
use kinetra_world::{BodyKind, ColliderRef, Number, World};
use pen::Pen;

use crate::{Color, piece};

const FIXED: Color = [0.55, 0.58, 0.6, 1.0];
const KINEMATIC: Color = [0.3, 0.6, 1.0, 1.0];
const MOVING: Color = [1.0, 0.6, 0.2, 1.0];
const TRIGGER: Color = [0.95, 0.9, 0.3, 1.0];
const AWAKE: Color = [0.3, 0.95, 0.35, 1.0];
const ASLEEP: Color = [0.35, 0.35, 0.85, 1.0];
const CONTACT: Color = [1.0, 0.9, 0.1, 1.0];
const FORCE: Color = [1.0, 0.2, 0.2, 1.0];
const JOINT: Color = [0.1, 0.85, 0.9, 1.0];
const BOUNDS: Color = [0.85, 0.4, 0.9, 1.0];

/// Takes the lines and points of [`Overlays`], in the world's frame (m). Every number is finite.
pub trait Painter {
    /// Draws a line.
    fn line(&mut self, from: Vec3<f64>, to: Vec3<f64>, color: Color);

    /// Draws a dot.
    fn point(&mut self, at: Vec3<f64>, color: Color);
}

/// Which debug drawing to do. By default, none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlays {
    /// Each collider's outline: grey if fixed, blue if kinematic, orange if forces move it, and yellow for a trigger.
    pub shapes: bool,
    /// The points and normals of contacts between colliders.
    pub contacts: bool,
    /// An arrow for the force of each contact on its second party, and for that of the ground on each tyre.
    pub forces: bool,
    /// Articulations' joints with their axes, constraints' two frames, and compliant distances.
    pub joints: bool,
    /// The box around each collider, but for planes, and around each deformable.
    pub bounding_boxes: bool,
    /// The outline of all that can sleep: green if it is awake, and blue if it is asleep.
    pub sleep: bool,
    /// Each character's capsule, its velocity over a quarter of a second, its ground and what it met.
    pub characters: bool,
    /// Each wheel's rims, and where it presses on the ground: in red if it skids.
    pub wheels: bool,
    /// The edges of cloth and of solids' surfaces, and the segments of rope and rods.
    pub deformables: bool,
    /// The length of axes and other marks (m). The default is 0.1.
    pub marker_size: f64,
    /// The length of an arrow for each newton (m/N). The default is 0.002.
    pub force_scale: f64,
}

impl Default for Overlays {
    fn default() -> Self {
        Self::NONE
    }
}

impl Overlays {
    /// With everything off.
    pub const NONE: Self = Self::with_all(false);
    /// With everything on.
    pub const ALL: Self = Self::with_all(true);

    const fn with_all(on: bool) -> Self {
        Self {
            shapes: on,
            contacts: on,
            forces: on,
            joints: on,
            bounding_boxes: on,
            sleep: on,
            characters: on,
            wheels: on,
            deformables: on,
            marker_size: 0.1,
            force_scale: 0.002,
        }
    }

    /// Gives a painter the lines and points of all that is switched on.
    pub fn draw<S: Number>(&self, world: &World<S>, painter: &mut dyn Painter) {
        let pen = &mut Pen { painter, size: self.marker_size };
        if self.shapes || self.sleep || self.bounding_boxes {
            self.draw_colliders(world, pen);
        }
        if self.contacts || self.forces {
            self.draw_contacts(world, pen);
        }
        if self.joints {
            draw_joints(world, pen);
        }
        if self.characters {
            draw_characters(world, pen);
        }
        self.draw_wheels(world, pen);
        self.draw_deformables(world, pen);
    }

    fn sleep_color(&self, asleep: bool) -> Option<Color> {
        self.sleep.then_some(if asleep { ASLEEP } else { AWAKE })
    }

    fn draw_colliders<S: Number>(&self, world: &World<S>, pen: &mut Pen) {
        for collider in world.colliders() {
            let Some(body) = world.body(collider.body()).ok().filter(|body| body.is_enabled()) else { continue };
            let (plain, of_sleep) = match body.kind() {
                _ if collider.is_trigger() => (TRIGGER, None),
                BodyKind::Dynamic | BodyKind::Link => (MOVING, self.sleep_color(body.is_asleep())),
                BodyKind::Kinematic => (KINEMATIC, None),
                _ => (FIXED, None),
            };
            if let Some(color) = of_sleep.or(self.shapes.then_some(plain)) {
                draw_outline(collider, color, pen);
            }
            if self.bounding_boxes && !matches!(collider.shape().view(), ShapeView::Plane) {
                pen.bounds(widened(collider.aabb()), BOUNDS);
            }
        }
    }

    fn draw_contacts<S: Number>(&self, world: &World<S>, pen: &mut Pen) {
        for contact in world.contacts() {
            let (mut moment, mut load) = (Vec3::ZERO, 0.0);
            for point in contact.points() {
                let (position, force) = (point.position.cast(), point.force.to_f64());
                (moment, load) = (moment + position * force, load + force);
                if self.contacts {
                    pen.normal(position, contact.normal().cast(), CONTACT);
                }
            }
            if self.forces && load > 0.0 {
                pen.arrow(moment / load, contact.force().cast() * self.force_scale, FORCE);
            }
        }
    }

    fn draw_wheels<S: Number>(&self, world: &World<S>, pen: &mut Pen) {
        let vehicles = world.vehicles().filter(|it| world.body(it.chassis()).is_ok_and(|body| body.is_enabled()));
        for wheel in vehicles.flat_map(|vehicle| vehicle.wheels()) {
            let pose = wheel.pose().cast();
            if self.wheels {
                pen.wheel(pose, wheel.description().radius, wheel.description().width, MOVING);
            }
            let Some(it) = wheel.contact() else { continue };
            let (point, normal) = (it.point.cast(), it.normal.cast());
            if self.wheels {
                pen.normal(point, normal, if it.combined_slip > S::ONE { FORCE } else { CONTACT });
            }
            if let Some(forward) = (pose.rotation * Vec3::Y).cross(normal).normalized().filter(|_| self.forces) {
                let grip = forward * it.forward_force.to_f64() + normal.cross(forward) * it.side_force.to_f64();
                pen.arrow(point, (grip + normal * it.load.to_f64()) * self.force_scale, FORCE);
            }
        }
    }

    fn draw_deformables<S: Number>(&self, world: &World<S>, pen: &mut Pen) {
        for it in world.deformables().filter(|it| it.is_enabled()) {
            if let Some(color) = self.sleep_color(it.is_asleep()).or(self.deformables.then_some(MOVING)) {
                let vertices: Vec<_> = it.vertices().map(Vec3::cast).collect();
                pen.elements(&vertices, it.triangles(), it.segments(), color);
            }
            if self.bounding_boxes {
                pen.bounds(widened(it.aabb()), BOUNDS);
            }
        }
    }
}

fn widened<S: Number>(bounds: Aabb<S>) -> Aabb<f64> {
    Aabb::new(bounds.min.cast(), bounds.max.cast())
}

fn draw_outline<S: Number>(collider: ColliderRef<S>, color: Color, pen: &mut Pen) {
    piece::of_shape(collider.shape(), collider.pose().cast(), &mut |pose, piece| pen.outline(pose, piece, color));
}

fn draw_joints<S: Number>(world: &World<S>, pen: &mut Pen) {
    for (kind, frame) in world.spawns().flat_map(|spawn| spawn.joint_frames()) {
        pen.joint(kind, frame.cast(), JOINT);
    }
    for constraint in world.constraints().filter(|constraint| constraint.is_enabled()) {
        let [a, b] = constraint.world_frames().map(|frame| frame.cast());
        pen.axes(a);
        pen.axes(b);
        pen.line(a.translation, b.translation, JOINT);
        pen.point(b.translation, JOINT);
        if constraint.main_axis() == Some(ConstraintAxis::Twist) {
            pen.circle(a, pen.size / 2.0, JOINT);
        }
    }
    for [a, b] in world.compliant_distances().map(|distance| distance.ends().map(Vec3::cast)) {
        pen.line(a, b, JOINT);
        [a, b].into_iter().for_each(|end| pen.point(end, JOINT));
    }
}

fn draw_characters<S: Number>(world: &World<S>, pen: &mut Pen) {
    for character in world.characters() {
        let Ok(capsule) = world.collider(character.collider()) else { continue };
        draw_outline(capsule, KINEMATIC, pen);
        pen.arrow(capsule.pose().translation.cast(), character.velocity().cast() * 0.25, AWAKE);
        if let Some(ground) = character.ground() {
            pen.normal(ground.point.cast(), ground.normal.cast(), CONTACT);
        }
        character.hits().iter().for_each(|hit| pen.normal(hit.point.cast(), hit.normal.cast(), FORCE));
    }
}
