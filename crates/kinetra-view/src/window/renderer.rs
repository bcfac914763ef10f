//! Drawing the scene: a call for each mesh however many parts have it, the sun's shadows, the ground and lines.
//!
//! Positions are taken from the camera's target before they become `f32`, so a far place is drawn as well as the origin.

use std::collections::BTreeMap;

use anyhow::Result;
use kinetra::draw::{Color, Mesh, Owner, Painter};
use kinetra::math::{Pose, Quat, Vec3, log10, pow};
use three_d::{
    Blend, ClearState, Context, CoreError, Cull, DepthTest, DepthTexture2D, ElementBuffer, InstanceBuffer, Mat4,
    Program, RenderStates, VertexBuffer, Viewport, Wrapping, WriteMask,
};

use crate::camera::{Camera, HALF_VIEW};
use crate::layers::Layer;
use crate::viewer::Viewer;

const SKY_COLOR: [f32; 3] = [0.76, 0.83, 0.9];
pub const SKY: ClearState = ClearState::color_and_depth(SKY_COLOR[0], SKY_COLOR[1], SKY_COLOR[2], 1.0, 1.0);
const ASLEEP_COLOR: [f32; 3] = [0.45, 0.48, 0.55];
/// Towards the sun, in the level frame.
const SUN: Vec3<f64> = Vec3::new(0.2, -0.55, 0.81);
/// The side of the shadow map, in texels.
const SHADOW_SIZE: u32 = 2048;
/// The nearest and the farthest that is drawn, as multiples of the camera's distance.
const DEPTHS: [f64; 2] = [0.02, 100.0];
/// In points.
const LINE_WIDTH: f32 = 1.6;
const POINT_WIDTH: f32 = 6.0;

pub struct Renderer {
    context: Context,
    solid: Program,
    shadow: Program,
    ground: Program,
    line: Program,
    shadow_map: DepthTexture2D,
    /// A square from −1 to 1, as two triangles.
    square: VertexBuffer<[f32; 2]>,
    /// By whether they are see-through, and their mesh's id.
    batches: BTreeMap<(bool, u64), Batch>,
    planes: Vec<(Pose<f64>, Color)>,
    strokes: Strokes,
}

/// A mesh, and the parts that have it.
struct Batch {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    triangles: ElementBuffer<u32>,
    /// Translation, rotation and colour.
    instances: Instances,
}

/// Three rows of four numbers for each instance, as they are gathered and as they were uploaded.
struct Instances {
    rows: [Vec<[f32; 4]>; 3],
    buffers: [InstanceBuffer<[f32; 4]>; 3],
}

/// Lines and points, each as its start and width, its end, and its colour.
struct Strokes {
    origin: Vec3<f64>,
    instances: Instances,
}

impl Renderer {
    pub fn new(context: &Context) -> Result<Self> {
        let program = |vertex: &str, fragment: &str| Program::from_source(context, vertex, fragment);
        let lit = |fragment: &str| [include_str!("shaders/light.glsl"), fragment].concat();
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let edge = Wrapping::ClampToEdge;
        Ok(Self {
            context: context.clone(),
            solid: program(include_str!("shaders/solid.vert"), &lit(include_str!("shaders/solid.frag")))?,
            shadow: program(include_str!("shaders/solid.vert"), "void main() {}")?,
            ground: program(include_str!("shaders/ground.vert"), &lit(include_str!("shaders/ground.frag")))?,
            line: program(include_str!("shaders/line.vert"), include_str!("shaders/line.frag"))?,
            shadow_map: DepthTexture2D::new::<f32>(context, SHADOW_SIZE, SHADOW_SIZE, edge, edge),
            square: VertexBuffer::new_with_data(context, &square),
            batches: BTreeMap::new(),
            planes: Vec::new(),
            strokes: Strokes { origin: Vec3::ZERO, instances: Instances::new(context) },
        })
    }

    /// Uploads what has changed, and draws the shadow map.
    pub fn prepare(&mut self, viewer: &Viewer) {
        self.gather_parts(viewer);
        self.strokes.origin = viewer.camera.target;
        self.strokes.instances.clear();
        viewer.draw_lines(&mut self.strokes);
        self.strokes.instances.upload();

        let states = RenderStates { write_mask: WriteMask::DEPTH, ..Default::default() };
        let _ = self.shadow_map.as_depth_target().clear(ClearState::depth(1.0)).write::<CoreError>(|| {
            self.shadow.use_uniform("clip_from_scene", sun_view(&viewer.camera));
            self.draw_batches(&self.shadow, false, states, Viewport::new_at_origo(SHADOW_SIZE, SHADOW_SIZE));
            Ok(())
        });
    }

    /// With `scale` pixels to a point.
    pub fn draw(&self, viewer: &Viewer, view: Viewport, scale: f32) {
        let (camera, clip_from_scene) = (&viewer.camera, camera_view(&viewer.camera, view.aspect()));
        let blended = RenderStates { write_mask: WriteMask::COLOR, blend: Blend::TRANSPARENCY, ..Default::default() };

        self.light(&self.solid, camera, clip_from_scene);
        self.draw_batches(&self.solid, false, RenderStates::default(), view);
        self.light(&self.ground, camera, clip_from_scene);
        for &(pose, color) in &self.planes {
            let states = RenderStates { cull: Cull::Back, ..if color[3] < 1.0 { blended } else { Default::default() } };
            self.draw_ground(viewer, pose, Some(color), states, view);
        }
        if self.planes.is_empty() {
            let level = camera.world_from_level;
            let under_all = Pose::new(level * Vec3::Z * (viewer.lowest - 1e-3 * viewer.scale), level);
            self.draw_ground(viewer, under_all, None, RenderStates { cull: Cull::Back, ..blended }, view);
        }
        self.light(&self.solid, camera, clip_from_scene);
        self.draw_batches(&self.solid, true, RenderStates { cull: Cull::Back, ..blended }, view);

        if self.strokes.instances.count() > 0 {
            self.line.use_uniform("clip_from_scene", clip_from_scene);
            self.line.use_uniform("view_size", three_d::vec2(view.width as f32, view.height as f32) / scale);
            self.line.use_vertex_attribute("corner", &self.square);
            self.strokes.instances.bind(&self.line, ["start", "end", "color"]);
            let on_top = RenderStates { depth_test: DepthTest::Always, ..blended };
            self.line.draw_arrays_instanced(on_top, view, 6, self.strokes.instances.count());
        }
    }

    fn gather_parts(&mut self, viewer: &Viewer) {
        self.planes.clear();
        self.batches.values_mut().for_each(|batch| batch.instances.clear());
        for figure in viewer.subject.figures() {
            let is_dimmed = figure.is_asleep() && viewer.layers.has(Layer::Sleep);
            for part in figure.parts().iter().filter(|part| part.color()[3] > 0.0) {
                let (pose, mesh, mut color) = (figure.pose() * part.pose(), part.mesh(), part.color());
                if part.is_plane() {
                    self.planes.push((pose, color));
                    continue;
                }
                if is_dimmed {
                    color.iter_mut().zip(ASLEEP_COLOR).for_each(|(it, grey)| *it += 0.8 * (grey - *it));
                }
                let batch = self.batches.entry((color[3] < 1.0, mesh.id()));
                let batch = batch.or_insert_with(|| Batch::new(&self.context, mesh));
                if matches!(figure.owner(), Owner::Deformable(_)) {
                    batch.positions.fill(mesh.positions());
                    batch.normals.fill(mesh.normals());
                }
                let rotation = row(pose.rotation.vector(), pose.rotation.w as f32);
                batch.instances.push([row(pose.translation - viewer.camera.target, 0.0), rotation, color]);
            }
        }
        self.batches.retain(|_, batch| batch.instances.count() > 0);
        self.batches.values_mut().for_each(|batch| batch.instances.upload());
    }

    fn light(&self, program: &Program, camera: &Camera, clip_from_scene: Mat4) {
        program.use_uniform("clip_from_scene", clip_from_scene);
        program.use_uniform("shadow_from_scene", sun_view(camera));
        program.use_depth_texture("shadow_map", &self.shadow_map);
        program.use_uniform("shadow_texel", shadow_texel(camera) as f32);
        program.use_uniform("eye", narrowed(camera.pose().translation - camera.target));
        program.use_uniform("sun", narrowed(sun_rotation(camera) * Vec3::Z));
        program.use_uniform("up", narrowed(camera.world_from_level * Vec3::Z));
        program.use_uniform("sky", three_d::Vec3::from(SKY_COLOR));
    }

    fn draw_batches(&self, program: &Program, see_through: bool, states: RenderStates, view: Viewport) {
        for (_, batch) in self.batches.range((see_through, 0)..=(see_through, u64::MAX)) {
            program.use_vertex_attribute("position", &batch.positions);
            if program.requires_attribute("normal") {
                program.use_vertex_attribute("normal", &batch.normals);
            }
            batch.instances.bind(program, ["translation", "rotation", "color"]);
            program.draw_elements_instanced(states, view, &batch.triangles, batch.instances.count());
        }
    }

    /// A plane is chequered. Without a colour there is only a grid, since nothing would land on it.
    fn draw_ground(
        &self,
        viewer: &Viewer,
        pose: Pose<f64>,
        color: Option<Color>,
        states: RenderStates,
        view: Viewport,
    ) {
        let (camera, ground) = (&viewer.camera, &self.ground);
        let cell = cell_size(viewer.scale);
        let target = pose.inverse_point(camera.target);
        let center = pose.rotation * Vec3::Z * -target.z;
        let [x, y] = [target.x, target.y].map(|it| (it / cell).rem_euclid(2.0) as f32);
        let reach = 0.5 * DEPTHS[1] * camera.distance;
        ground.use_uniform("center", narrowed(center));
        ground.use_uniform("x_axis", narrowed(pose.rotation * Vec3::X));
        ground.use_uniform("y_axis", narrowed(pose.rotation * Vec3::Y));
        ground.use_uniform("reach", reach as f32);
        ground.use_uniform("cells", three_d::vec3(x, y, cell as f32));
        ground.use_uniform("color", three_d::Vec4::from(color.unwrap_or([0.0; 4])));
        ground.use_vertex_attribute("corner", &self.square);
        ground.draw_arrays(states, view, 6);
    }
}

impl Batch {
    fn new(context: &Context, mesh: &Mesh) -> Self {
        Self {
            positions: VertexBuffer::new_with_data(context, mesh.positions()),
            normals: VertexBuffer::new_with_data(context, mesh.normals()),
            triangles: ElementBuffer::new_with_data(context, mesh.triangles().as_flattened()),
            instances: Instances::new(context),
        }
    }
}

impl Instances {
    fn new(context: &Context) -> Self {
        Self { rows: Default::default(), buffers: std::array::from_fn(|_| InstanceBuffer::new(context)) }
    }

    fn count(&self) -> u32 {
        self.rows[0].len() as u32
    }

    fn clear(&mut self) {
        self.rows.iter_mut().for_each(Vec::clear);
    }

    fn push(&mut self, instance: [[f32; 4]; 3]) {
        self.rows.iter_mut().zip(instance).for_each(|(rows, row)| rows.push(row));
    }

    fn upload(&mut self) {
        self.buffers.iter_mut().zip(&self.rows).for_each(|(buffer, rows)| buffer.fill(rows));
    }

    fn bind(&self, program: &Program, names: [&str; 3]) {
        for (name, buffer) in names.into_iter().zip(&self.buffers).filter(|it| program.requires_attribute(it.0)) {
            program.use_instance_attribute(name, buffer);
        }
    }
}

impl Painter for Strokes {
    fn line(&mut self, from: Vec3<f64>, to: Vec3<f64>, color: Color) {
        self.instances.push([row(from - self.origin, LINE_WIDTH), row(to - self.origin, 0.0), color]);
    }

    fn point(&mut self, at: Vec3<f64>, color: Color) {
        let at = row(at - self.origin, POINT_WIDTH);
        self.instances.push([at, at, color]);
    }
}

/// The side of the ground's squares, which is 1, 2 or 5 times a power of ten (m).
fn cell_size(camera_distance: f64) -> f64 {
    let wanted = camera_distance / 5.0;
    let decade = pow(10.0, log10(wanted).floor());
    [5.0, 2.0].map(|it| it * decade).into_iter().find(|&size| size <= wanted).unwrap_or(decade)
}

fn camera_view(camera: &Camera, aspect: f32) -> Mat4 {
    let pose = camera.pose();
    let [near, far] = DEPTHS.map(|it| (it * camera.distance) as f32);
    let (top, [left, up, forward]) =
        (near * HALF_VIEW as f32, [Vec3::Y, Vec3::Z, Vec3::X].map(|it| pose.rotation * it));
    let projection = three_d::frustum(-top * aspect, top * aspect, -top, top, near, far);
    projection * view_matrix([-left, up, -forward], pose.translation - camera.target)
}

/// A box about the camera's target. It moves by whole texels, so that shadows do not crawl.
fn sun_view(camera: &Camera) -> Mat4 {
    let (rotation, texel) = (sun_rotation(camera), shadow_texel(camera));
    let past_texel = (rotation.inverse() * camera.target).to_array().map(|it| it.rem_euclid(texel));
    let half = (texel * f64::from(SHADOW_SIZE / 2)) as f32;
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| rotation * axis);
    three_d::ortho(-half, half, -half, half, -4.0 * half, 4.0 * half)
        * view_matrix(axes, -(rotation * Vec3::from(past_texel)))
}

/// Its z is towards the sun.
fn sun_rotation(camera: &Camera) -> Quat<f64> {
    camera.world_from_level * Quat::between(Vec3::Z, SUN / SUN.length())
}

/// In metres.
fn shadow_texel(camera: &Camera) -> f64 {
    2.6 * camera.distance / f64::from(SHADOW_SIZE)
}

/// Into the frame with these axes and this origin.
fn view_matrix(axes: [Vec3<f64>; 3], origin: Vec3<f64>) -> Mat4 {
    let [x, y, z] = axes.map(|axis| row(axis, -axis.dot(origin) as f32));
    three_d::Matrix::transpose(&Mat4::from([x, y, z, [0.0, 0.0, 0.0, 1.0]]))
}

fn row(vector: Vec3<f64>, last: f32) -> [f32; 4] {
    [vector.x as f32, vector.y as f32, vector.z as f32, last]
}

fn narrowed(vector: Vec3<f64>) -> three_d::Vec3 {
    vector.cast::<f32>().to_array().into()
}
