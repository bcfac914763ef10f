//! Dragging. A body is pulled by a sprung constraint and a vertex by a pin, so the solver keeps both stable.

use std::collections::BTreeMap;

use kinetra::draw::Owner;
use kinetra::math::{Pose, Vec3};
use kinetra::{BodyHandle, BodyKind, Constraint, ConstraintAxis, ConstraintHandle, Motor, Number, World, WorldError};

use crate::subject::{Grip, Pull};

/// The natural frequency of what is held, which is critically damped (rad/s).
const FREQUENCY: f64 = 20.0;
/// The most force along an axis, over the mass that is held (m/s²).
const STRENGTH: f64 = 100.0;
/// Of a held vertex (m/s).
const TOP_SPEED: f64 = 3.0;
/// Keeps a body from swinging about the grip for ever (1/s).
const SPIN_DAMPING: f64 = 4.0;
const AXES: [ConstraintAxis; 3] = [ConstraintAxis::X, ConstraintAxis::Y, ConstraintAxis::Z];

#[derive(Clone, Default)]
pub struct Hand {
    grip: Option<Grip>,
    /// With the mass that hangs from it (kg).
    spring: Option<(ConstraintHandle, f64)>,
}

/// A grip on a body that can move and is no character, or on the nearest vertex that has no pin.
pub fn grip<S: Number>(world: &World<S>, owner: Owner, point: Vec3<f64>) -> Option<Grip> {
    let body = match owner {
        Owner::Body(body) => body,
        Owner::Wheel(vehicle, _) => world.vehicle(vehicle).ok()?.chassis(),
        Owner::Deformable(handle) => {
            let deformable = world.deformable(handle).ok()?;
            let gaps = (0..).zip(deformable.vertices().map(|vertex| (vertex.cast() - point).length()));
            let loose = gaps.filter(|&(vertex, _)| matches!(deformable.pin_force(vertex), Ok(None)));
            return loose.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(vertex, _)| Grip::Vertex(handle, vertex));
        }
        _ => return None,
    };
    let is_character = world.characters().any(|it| it.body() == body);
    let view = world.body(body).ok().filter(|it| it.kind() != BodyKind::Fixed && !is_character)?;
    Some(Grip::Body(body, view.pose().cast().inverse_point(point)))
}

impl Hand {
    /// Acts for the coming step of `dt` seconds.
    pub fn pull<S: Number>(&mut self, world: &mut World<S>, pull: Option<Pull>, dt: f64) -> Result<(), WorldError> {
        if self.grip != pull.map(|it| it.grip) {
            self.let_go(world)?;
            pull.map_or(Ok(()), |it| self.take_hold(world, it.grip))?;
        }
        let Some(Pull { grip, target }) = pull else { return Ok(()) };
        let share = (0.5 * FREQUENCY * dt).min(1.0);
        match (grip, self.spring) {
            (Grip::Body(body, _), Some((spring, mass))) => {
                for (axis, place) in AXES.into_iter().zip(target.to_array()) {
                    let motor = Motor::position(place, mass * FREQUENCY * FREQUENCY, 2.0 * mass * FREQUENCY);
                    world.constraint_mut(spring)?.set_motor(axis, motor.with_force_limit(mass * STRENGTH))?;
                }
                let mut body = world.body_mut(body)?;
                if body.get().kind() == BodyKind::Dynamic {
                    body.set_angular_velocity(body.get().angular_velocity() / S::from_f64(1.0 + SPIN_DAMPING * dt))?;
                }
                Ok(())
            }
            (Grip::Body(body, point), None) => {
                let pose: Pose<f64> = world.body(body)?.pose().cast();
                world.body_mut(body)?.move_to((Pose::from_translation((target - pose * point) * share) * pose).cast())
            }
            (Grip::Vertex(handle, vertex), _) => {
                let deformable = world.deformable(handle)?;
                let (place, mass) = (deformable.vertex(vertex)?.cast::<f64>(), deformable.mass().to_f64());
                let (way, force) = (target - place, deformable.pin_force(vertex)?.unwrap_or(Vec3::ZERO).cast::<f64>());
                // A pin has no limit of its own, so it stalls as what it holds gets taut.
                let resistance = way.normalized().map_or(0.0, |direction| -force.dot(direction));
                let ease = (1.0 - resistance / (mass * STRENGTH)).clamp(0.0, 1.0);
                let stride = (share * way.length()).min(TOP_SPEED * dt) * ease;
                let next = place + way.normalized().unwrap_or(Vec3::ZERO) * stride;
                world.deformable_mut(handle)?.move_pin(vertex, next.cast::<S>())
            }
        }
    }

    fn take_hold<S: Number>(&mut self, world: &mut World<S>, grip: Grip) -> Result<(), WorldError> {
        match grip {
            Grip::Body(body, _) if world.body(body)?.kind() == BodyKind::Kinematic => {}
            Grip::Body(body, point) => {
                let mut spring = Constraint::six_axis().with_anchors(Vec3::ZERO, point);
                spring.collide_connected = true;
                let mass = mechanisms(world).into_iter().find(|it| it.0.contains(&body)).map_or(1.0, |it| it.1);
                self.spring = Some((world.add_constraint(None, body, &spring)?, mass));
            }
            Grip::Vertex(deformable, vertex) => world.deformable_mut(deformable)?.pin(vertex, None)?,
        }
        self.grip = Some(grip);
        Ok(())
    }

    fn let_go<S: Number>(&mut self, world: &mut World<S>) -> Result<(), WorldError> {
        match (self.grip.take(), self.spring.take()) {
            (_, Some((spring, _))) => world.remove_constraint(spring),
            (Some(Grip::Vertex(deformable, vertex)), _) => world.deformable_mut(deformable)?.unpin(vertex),
            _ => Ok(()),
        }
    }
}

/// Each set of movable bodies that joints and constraints connect, with its mass (kg).
pub fn mechanisms<S: Number>(world: &World<S>) -> Vec<(Vec<BodyHandle>, f64)> {
    let mut joined: Vec<_> = world.constraints().map(|it| it.bodies()).collect();
    for spawned in world.spawns() {
        let (scene, handles) = (spawned.scene(), spawned.bodies().map(|it| it.1));
        let handles: BTreeMap<_, _> = scene.bodies().map(|it| it.0).zip(handles).collect();
        let parent = |id| handles.get(&scene.parent(id).ok()??).copied();
        joined.extend(handles.iter().map(|(&id, &handle)| [parent(id), Some(handle)]));
    }
    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for (a, b) in joined.into_iter().filter_map(|[a, b]| a.zip(b)) {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }

    let movable = world.bodies().filter(|it| matches!(it.kind(), BodyKind::Dynamic | BodyKind::Link));
    let mut unvisited: BTreeMap<_, _> = movable.map(|it| (it.handle(), it.mass_properties().mass.to_f64())).collect();
    let mut mechanisms = Vec::new();
    while let Some((&first, _)) = unvisited.first_key_value() {
        let (mut members, mut total, mut waiting) = (Vec::new(), 0.0, vec![first]);
        while let Some(body) = waiting.pop() {
            let Some(mass) = unvisited.remove(&body) else { continue };
            members.push(body);
            total += mass;
            waiting.extend(neighbours.get(&body).into_iter().flatten());
        }
        mechanisms.push((members, total));
    }
    mechanisms
}
