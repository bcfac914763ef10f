//! Shapes on bodies.

mod view;

use std::mem::offset_of;

use kinetra_collision::internal::{ShapeConverter, Surface, inner_ball};
use kinetra_collision::{Filter, Shape, ShapeView};
use kinetra_math::{MassProperties, Pose, Scalar, Vec3, prefetch_start};
use kinetra_record::{Fault, Read, record};
use kinetra_scene::Collider;
use kinetra_scene::internal::check_collider;
pub use view::{ColliderMut, ColliderRef};

use crate::error::{Checked, applicable, valid_pose};
use crate::range::check_place;
use crate::rollback::ensure_pose;
use crate::state::State;
use crate::store::{NONE, Vacant};
use crate::{BodyHandle, ColliderHandle, Number, World, WorldError};

/// The narrow phase's fields come first, to share cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct ColliderData<S> {
    pub world_pose: Pose<S>,
    /// The radius of a ball about its origin that holds it (m).
    pub radius: S,
    /// How far its outline moves, at most, as it turns by a radian about its origin (m). A sphere's does not.
    pub swing: S,
    /// How far it may move against what it touches before their manifold is made afresh (m).
    pub play: S,
    /// The same against what forces do not move, where a curved shape could creep for ever.
    pub ground_play: S,
    pub body: u32,
    pub shape: Shape<S>,
    /// In its body's frame.
    pub pose: Pose<S>,
    pub surface: Surface<S>,
    /// From the point that its body turns about to its origin (m).
    pub reach: S,
    /// The radius of a ball inside it, or inside its thinnest child (m).
    pub core: S,
    /// The body's next collider, or [`NONE`].
    pub next: u32,
    pub filter: Filter,
    pub trigger: bool,
    pub hooked: bool,
    /// In its own frame.
    pub mass: MassProperties<S>,
    pub user_data: u64,
}

record!(ColliderData<S> {
    saved { body, next, shape, pose, surface as "material", filter, trigger, hooked, mass, user_data }
    cached { world_pose: Pose::IDENTITY, reach: S::ZERO }
    derived { radius: S::ZERO, swing: S::ZERO, play: S::ZERO, ground_play: S::ZERO, core: S::ZERO }
    check |it: &mut Self| {
        it.set_shape(it.shape.clone());
        ensure_pose(it.pose).and(ensure_pose(it.world_pose))
    }
});

impl<S: Scalar> Vacant for ColliderData<S> {
    fn vacant() -> Read<Self> {
        Self::new(&Collider::new(Shape::plane()), &mut ShapeConverter::default()).map_err(Fault::new)
    }
}

impl<S: Scalar> ColliderData<S> {
    /// Hints that its place and its shape are about to be used.
    #[inline(always)]
    pub fn prefetch_placement(&self) {
        prefetch_start(self, offset_of!(Self, pose));
    }

    /// Hints that what a patch needs of it is about to be used.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_start(&self.pose, offset_of!(Self, filter) - offset_of!(Self, pose));
    }

    /// Sliding, torsional and rolling.
    pub fn frictions(&self) -> [S; 3] {
        [self.surface.friction, self.surface.torsional_friction, self.surface.rolling_friction]
    }

    pub fn new(collider: &Collider, shapes: &mut ShapeConverter<f64, S>) -> Checked<Self> {
        let mut convert = || {
            let pose = collider.pose.normalized().unwrap_or_default();
            let mut data = Self {
                world_pose: Pose::IDENTITY,
                radius: S::ZERO,
                swing: S::ZERO,
                play: S::ZERO,
                ground_play: S::ZERO,
                body: NONE,
                shape: Shape::plane(),
                pose: valid_pose("the pose", pose.cast()).and_then(|it| check_place(it.translation).map(|()| it))?,
                surface: Surface::new(&collider.material)?,
                reach: S::ZERO,
                core: S::ZERO,
                next: NONE,
                filter: collider.filter,
                trigger: collider.trigger,
                hooked: collider.hooked,
                mass: collider.mass_properties().in_parent(pose.inverse()).cast(),
                user_data: collider.user_data,
            };
            data.set_shape(shapes.convert(&collider.shape)?);
            Ok(data)
        };
        convert().map_err(|error: WorldError| error.within("collider", &collider.name))
    }

    pub fn set_shape(&mut self, shape: Shape<S>) {
        self.radius = shape.outer_radius();
        self.swing = match shape.view() {
            ShapeView::Sphere { .. } => S::ZERO,
            ShapeView::Capsule { half_height, .. } => half_height,
            _ => self.radius,
        };
        (self.play, self.ground_play) = (play(&shape, S::from_f64(0.0001)), play(&shape, S::ZERO));
        self.core = inner_ball(&shape).1;
        self.shape = shape;
    }

    pub fn mass_in_body(&self) -> MassProperties<S> {
        self.mass.in_parent(self.pose)
    }

    /// Notes the point that its body turns about, and returns how far from that it extends (m).
    pub fn measure_from(&mut self, center: Vec3<S>) -> S {
        self.reach = (self.pose.translation - center).length();
        self.reach + self.radius
    }

    pub fn check_movable(&self) -> Checked {
        let plane = matches!(self.shape.view(), ShapeView::Plane);
        applicable(!plane, "a plane cannot be on a body that forces move", "use a box, or a fixed or kinematic body")
    }
}

/// A kept manifold acts as a flat spot on a curved surface, which then creeps by its play in each step. So those get
/// far less than faces do: `curved`, as a share of their inner radius.
fn play<S: Scalar>(shape: &Shape<S>, curved: S) -> S {
    match shape.view() {
        ShapeView::Plane | ShapeView::TriangleMesh(_) | ShapeView::HeightField(_) => S::MAX,
        ShapeView::Cuboid { .. } | ShapeView::ConvexHull(_) => inner_ball(shape).1 * S::from_f64(0.02),
        ShapeView::Compound(children) => {
            children.iter().fold(S::MAX, |least, (_, child)| least.smaller(play(child, curved)))
        }
        _ => inner_ball(shape).1 * curved,
    }
}

impl<S: Number> World<S> {
    /// Adds a collider to a body or a link. The body's mass follows, unless it was given outright.
    pub fn add_collider(&mut self, body: BodyHandle, collider: &Collider) -> Result<ColliderHandle, WorldError> {
        let state = &mut self.state;
        let body = body.find(&state.bodies)?;
        check_collider(collider)?;
        let data = ColliderData::new(collider, &mut ShapeConverter::default())?;
        if state.bodies[body].is_movable() {
            data.check_movable()?;
        }
        state.check_mass_with(body, &data, NONE)?;
        let last = state.colliders_of(body).last().unwrap_or(NONE);
        let index = state.insert_collider(body, last, data);
        state.looks.set_color(index, collider.color);
        state.recount_mass(body);
        state.show_collider(index);
        state.stir(body);
        Ok(ColliderHandle(state.colliders.key(index)))
    }

    /// Removes a collider, and wakes what it touched. A body that would be left without mass keeps what it had.
    pub fn remove_collider(&mut self, collider: ColliderHandle) -> Result<(), WorldError> {
        let index = collider.find(&self.state.colliders)?;
        let body = self.state.colliders[index].body;
        self.state.hide_collider(index);
        self.state.delete_collider(index);
        self.state.recount_mass(body);
        Ok(())
    }
}

impl<S: Number> State<S> {
    #[inline]
    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let some = |collider| (collider != NONE).then_some(collider);
        std::iter::successors(some(self.bodies[body].first_collider), move |&it| some(self.colliders[it].next))
    }

    /// Calls `visit` for each of a body's colliders, with the state to change.
    #[inline]
    pub fn for_colliders(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut collider = self.bodies[body].first_collider;
        while collider != NONE {
            visit(self, collider);
            collider = self.colliders[collider].next;
        }
    }

    /// Stores a collider after the body's `last`. It takes no part until it is [shown](Self::show_collider).
    pub fn insert_collider(&mut self, body: u32, last: u32, mut data: ColliderData<S>) -> u32 {
        (data.body, data.world_pose) = (body, self.bodies[body].pose * data.pose);
        let index = self.colliders.insert(data);
        *self.link_after(body, last) = index;
        self.contacts.add_collider(index);
        index
    }

    /// Frees a collider that is [hidden](Self::hide_collider).
    pub fn delete_collider(&mut self, collider: u32) {
        let ColliderData { body, next, .. } = self.colliders[collider];
        let previous = self.colliders_of(body).take_while(|&other| other != collider).last().unwrap_or(NONE);
        *self.link_after(body, previous) = next;
        self.rules.forget_collider(collider);
        self.looks.set_color(collider, None);
        // The slot lingers, and must not keep a mesh alive.
        self.colliders[collider].shape = Shape::plane();
        self.colliders.remove(collider);
    }

    fn link_after(&mut self, body: u32, collider: u32) -> &mut u32 {
        if collider == NONE { &mut self.bodies[body].first_collider } else { &mut self.colliders[collider].next }
    }
}
