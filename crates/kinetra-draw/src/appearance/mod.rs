//! A world as coloured meshes.

mod key;
mod library;
mod palette;
mod skin;

use std::sync::Arc;

use key::{Key, Tag};
use kinetra_math::Vec3;
use kinetra_scene::{Deformable, Warning};
use kinetra_world::{BodyRef, DeformableHandle, Number, World};
use library::Library;
use rustc_hash::FxHashMap;
use skin::Skin;

use crate::{Figure, Owner, Part, Point, Pose};

/// What a world looks like: a [`Figure`] for each body, link, character, wheel and deformable that shows.
///
/// A body shows its visuals and those of its colliders that have a colour, or all its colliders if it has no visuals.
/// What is disabled or wholly transparent is left out. Mesh files are read when they are first needed.
#[derive(Default)]
pub struct Appearance {
    only_colliders: bool,
    up: Option<Point>,
    figures: Vec<Figure>,
    known: FxHashMap<Owner, Known>,
    library: Library,
    /// Counts the updates.
    round: u64,
    /// Whether a figure has gone in this round.
    has_lost: bool,
    /// What the figure in hand is made of, and its vertices if it deforms.
    key: Key,
    vertices: Vec<Point>,
}

struct Known {
    key: Key,
    /// It may have no parts.
    figure: Figure,
    round: u64,
    soft: Option<Soft>,
}

struct Soft {
    skin: Skin,
    vertices: Vec<Point>,
}

impl std::fmt::Debug for Appearance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Appearance").field("figures", &self.figures.len()).finish_non_exhaustive()
    }
}

impl Appearance {
    /// One that is empty until it is [updated](Self::update).
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, but it shows every collider and no visual.
    pub fn of_colliders() -> Self {
        Self { only_colliders: true, ..Self::default() }
    }

    /// Catches up with a world. It may have been stepped, edited or restored, or be another than the last time.
    pub fn update<S: Number>(&mut self, world: &World<S>) {
        self.begin(world.settings().gravity);
        world.bodies().filter(|body| body.is_enabled()).for_each(|body| self.add_body(world, body));
        for vehicle in world.vehicles() {
            let Some(chassis) = world.body(vehicle.chassis()).ok().filter(|body| body.is_enabled()) else { continue };
            for (index, wheel) in vehicle.wheels().enumerate() {
                let (owner, size) = (Owner::Wheel(vehicle.handle(), index), wheel.description());
                self.add_wheel(owner, [size.radius, size.width], wheel.pose().cast(), chassis.is_asleep());
            }
        }
        for it in world.deformables().filter(|it| it.is_enabled()) {
            self.vertices.clear();
            self.vertices.extend(it.local_vertices().map(|vertex| it.origin().cast() + vertex.cast::<f64>()));
            self.add_deformable(it.handle(), it.description(), it.triangles(), it.segments(), it.is_asleep());
        }
        self.end();
    }

    /// Bodies, then wheels, then deformables, as of the last update.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// The axis that is nearest to opposing gravity; z where there is none.
    pub fn up(&self) -> Vec3<f64> {
        self.up.unwrap_or(Vec3::Z)
    }

    /// Why any visuals are not drawn, such as a mesh file that cannot be read. The list only grows.
    pub fn warnings(&self) -> &[Warning] {
        &self.library.warnings
    }

    fn begin(&mut self, gravity: Point) {
        let axes = [Vec3::Z, Vec3::Y, Vec3::X, -Vec3::Z, -Vec3::Y, -Vec3::X].into_iter();
        self.up = axes.reduce(|best, axis| if axis.dot(gravity) < best.dot(gravity) { axis } else { best });
        self.round += 1;
        self.figures.clear();
    }

    fn end(&mut self) {
        let count = self.known.len();
        self.known.retain(|_, known| known.round == self.round);
        if std::mem::take(&mut self.has_lost) || self.known.len() < count {
            self.library.forget_unused();
        }
    }

    fn add_body<S: Number>(&mut self, world: &World<S>, body: BodyRef<S>) {
        let (owner, plain) = (Owner::Body(body.handle()), palette::of_body(body.kind(), body.handle().to_bits()));
        let visuals = if self.only_colliders { &[] } else { body.visuals() };
        let colliders = || body.colliders().filter_map(|collider| world.collider(collider).ok());
        self.key.clear().text(body.name().as_bytes()).color(Some(plain)).visuals(visuals);
        for it in colliders() {
            self.key.shape(it.shape()).pose(it.local_pose().cast()).color(it.color()).text(&[it.is_trigger().into()]);
        }
        if !self.is_known(owner) {
            let parts = self.library.visuals(body.name(), visuals, plain);
            let (has_visuals, mut parts) = (parts.is_some(), parts.unwrap_or_default());
            // Hidden colliders stand in for visuals that cannot be drawn.
            let shows_all = self.only_colliders || !(has_visuals || visuals.is_empty());
            for it in colliders() {
                let plain = if it.is_trigger() { palette::TRIGGER } else { plain };
                let own = it.color().filter(|color| color[3] > 0.0 || !shows_all);
                if let Some(color) = own.or((!has_visuals).then_some(plain)).filter(|color| color[3] > 0.0) {
                    let mesh = self.library.shape(it.shape());
                    parts.extend(mesh.map(|mesh| Part::new("", mesh, it.local_pose().cast(), color)));
                }
            }
            self.learn(owner, body.name(), parts, None);
        }
        self.show(owner, body.pose().cast(), body.is_asleep());
    }

    fn add_wheel(&mut self, owner: Owner, [radius, width]: [f64; 2], pose: Pose, asleep: bool) {
        self.key.clear().sized(Tag::Tyre, Vec3::new(radius, radius, width));
        if !self.is_known(owner) {
            let parts = self.library.wheel(radius, width);
            self.learn(owner, "", parts, None);
        }
        self.show(owner, pose, asleep);
    }

    fn add_deformable(
        &mut self,
        handle: DeformableHandle,
        source: &Deformable,
        triangles: &[[u32; 3]],
        segments: &[[u32; 2]],
        asleep: bool,
    ) {
        let owner = Owner::Deformable(handle);
        self.key
            .clear()
            .text(source.name.as_bytes())
            .color(source.color)
            .sized(Tag::Sphere, Vec3::repeat(source.radius));
        self.key.indices(triangles.as_flattened()).indices(segments.as_flattened());
        if !self.is_known(owner) {
            let (skin, mesh) = Skin::new(source, triangles, segments);
            let color = source.color.unwrap_or(palette::varied(handle.to_bits()));
            let mesh = Some(mesh).filter(|mesh| !mesh.triangles.is_empty());
            let parts = mesh.map(|mesh| Part::new("", Arc::new(mesh), Pose::IDENTITY, color)).into_iter().collect();
            self.learn(owner, &source.name, parts, Some(Soft { skin, vertices: Vec::new() }));
        }
        self.show(owner, Pose::IDENTITY, asleep);
    }

    fn is_known(&self, owner: Owner) -> bool {
        self.known.get(&owner).is_some_and(|known| known.key == self.key)
    }

    fn learn(&mut self, owner: Owner, name: &str, mut parts: Vec<Part>, soft: Option<Soft>) {
        parts.retain(|part| part.color[3] > 0.0);
        let known = Known { key: self.key.clone(), figure: Figure::new(owner, name, parts), round: 0, soft };
        self.has_lost |= self.known.insert(owner, known).is_some();
    }

    fn show(&mut self, owner: Owner, pose: Pose, asleep: bool) {
        let Some(Known { figure, round, soft, .. }) = self.known.get_mut(&owner) else { return };
        (*round, figure.pose, figure.asleep) = (self.round, pose, asleep);
        if figure.parts.is_empty() {
            return;
        }
        if let Some(soft) = soft.as_mut().filter(|soft| soft.vertices != self.vertices) {
            soft.vertices.clone_from(&self.vertices);
            soft.skin.pose(&soft.vertices, Arc::make_mut(&mut Arc::make_mut(&mut figure.parts)[0].mesh));
        }
        self.figures.push(figure.clone());
    }
}
