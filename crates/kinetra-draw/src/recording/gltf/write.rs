//! From a recording to a glTF document.

use std::sync::Arc;

use kinetra_math::Vec3;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::accessors::{ArrayWriter, Usage, push};
use super::{container, label, owner_to_json, to_linear, upright, xyzw};
use crate::mesh::narrowed;
use crate::recording::Recording;
use crate::recording::error::{Checked, RecordingError};
use crate::recording::track::{Track, narrowed_pose};
use crate::{Mesh, Part, Point, Pose};

/// A colour's bits, and whether it is on both sides.
type Finish = ([u32; 4], bool);

#[derive(Default)]
struct Writer {
    /// Of the frames, each after the last even in `f32`.
    times: Vec<f32>,
    /// The corners of the box around all that is not a plane, in all frames.
    extent: Vec<Point>,
    arrays: ArrayWriter,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    /// By a mesh's id, and the indices of what has been written.
    primitives: FxHashMap<u64, Value>,
    mesh_of: FxHashMap<(u64, usize), usize>,
    material_of: FxHashMap<Finish, usize>,
    input_of: FxHashMap<Vec<usize>, usize>,
}

pub fn write(recording: &Recording) -> Checked<Vec<u8>> {
    let times = recording.times.iter().scan(f32::MIN, |last, &time| {
        *last = (time as f32).max(last.next_up());
        Some(*last)
    });
    let mut writer = Writer { times: times.collect(), extent: extent(&recording.tracks), ..Writer::default() };
    if writer.times.last().is_some_and(|last| !last.is_finite()) {
        return Err(RecordingError::TooLarge);
    }
    let extras = json!({ "up": recording.up.to_array(), "frames_per_second": recording.frames_per_second });
    writer.nodes.push(json!({ "name": "kinetra", "rotation": xyzw(upright(recording.up)), "extras": extras }));
    // The root stands still in every frame, so that the animation lasts while all is at rest.
    if !writer.times.is_empty() {
        let still = writer.arrays.floats(&vec![[0.0; 3]; writer.times.len()], Usage::Motion);
        writer.animate(0, "translation", (0..writer.times.len()).collect(), still);
    }
    let children = recording.tracks.iter().map(|track| writer.add_track(track)).collect::<Checked<Vec<_>>>()?;
    if !children.is_empty() {
        writer.nodes[0]["children"] = children.into();
    }
    writer.finish()
}

fn extent(tracks: &[Track]) -> Vec<Point> {
    let mut bounds = None;
    for track in tracks {
        track.visit_extent(&mut |point| {
            let [min, max] = bounds.get_or_insert([point; 2]);
            (*min, *max) = (point.min(*min), point.max(*max));
        });
    }
    bounds.map(crate::mesh::box_corners).into_iter().flatten().collect()
}

fn placed_node(name: &str, pose: Pose) -> Value {
    let pose = narrowed_pose(pose).unwrap_or_default();
    let mut node = json!({ "translation": pose.translation.to_array(), "rotation": xyzw(pose.rotation) });
    if !name.is_empty() {
        node["name"] = name.into();
    }
    node
}

/// From `base`, and finite.
fn displacements(to: &[[f32; 3]], base: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let between = |(to, base): (&[f32; 3], &[f32; 3])| [0, 1, 2].map(|i| (to[i] - base[i]).clamp(f32::MIN, f32::MAX));
    to.iter().zip(base).map(between).collect()
}

impl Writer {
    fn finish(self) -> Checked<Vec<u8>> {
        let (bytes, mut buffers, mut animations) = (self.arrays.bytes, Vec::new(), Vec::new());
        if !self.channels.is_empty() {
            buffers.push(json!({ "byteLength": bytes.len() }));
            animations.push(json!({ "name": "motion" }));
            (animations[0]["channels"], animations[0]["samplers"]) = (self.channels.into(), self.samplers.into());
        }
        let mut document = json!({ "scene": 0, "scenes": [{ "nodes": [0] }] });
        let lists = [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("accessors", self.arrays.accessors),
            ("bufferViews", self.arrays.views),
            ("buffers", buffers),
            ("animations", animations),
        ];
        for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            document[name] = list.into();
        }
        container::pack(document, &bytes)
    }

    /// Returns its node.
    fn add_track(&mut self, track: &Track) -> Checked<usize> {
        let (figure, start) = (&track.figure, track.poses.0[0].1.cast());
        let name = if figure.name.is_empty() { label(figure.owner) } else { figure.name.to_string() };
        let node = push(&mut self.nodes, placed_node(&name, start));
        self.nodes[node]["extras"] =
            json!({ "owner": owner_to_json(figure.owner), "frames": [track.frames.start, track.frames.end] });
        match &*figure.parts {
            [part, ..] if track.deforms() => self.add_morphing_mesh(node, track, part)?,
            [part] if part.pose == Pose::IDENTITY && part.name.is_empty() => {
                self.nodes[node]["mesh"] = self.add_mesh(part, start).into();
            }
            parts => {
                let add_child = |part: &Part| {
                    let mut child = placed_node(&part.name, part.pose);
                    child["mesh"] = self.add_mesh(part, start * part.pose).into();
                    push(&mut self.nodes, child)
                };
                let children: Vec<_> = parts.iter().map(add_child).collect();
                self.nodes[node]["children"] = children.into();
            }
        }
        self.add_motion(node, track);
        self.add_lifetime(node, track);
        Ok(node)
    }

    fn add_motion(&mut self, node: usize, track: &Track) {
        if track.poses.0.len() > 1 {
            let (frames, poses): (Vec<_>, Vec<_>) =
                track.poses.held().into_iter().map(|(frame, key)| (frame, track.poses.0[key].1)).unzip();
            let translations: Vec<_> = poses.iter().map(|pose| pose.translation.to_array()).collect();
            let rotations: Vec<_> = poses.iter().map(|pose| xyzw(pose.rotation)).collect();
            let outputs =
                (self.arrays.floats(&translations, Usage::Motion), self.arrays.floats(&rotations, Usage::Motion));
            self.animate(node, "translation", frames.clone(), outputs.0);
            self.animate(node, "rotation", frames, outputs.1);
        }
    }

    fn add_lifetime(&mut self, node: usize, track: &Track) {
        let (start, end) = (track.frames.start, track.frames.end);
        let keys =
            [(start > 0).then_some((0, 0.0)), Some((start, 1.0)), (end < self.times.len()).then_some((end, 0.0))];
        let (frames, scales): (Vec<_>, Vec<_>) = keys.into_iter().flatten().map(|(at, scale)| (at, [scale; 3])).unzip();
        if frames.len() > 1 {
            self.nodes[node]["scale"] = scales[0][..].into();
            let output = self.arrays.floats(&scales, Usage::Motion);
            self.animate(node, "scale", frames, output);
        }
    }

    fn animate(&mut self, node: usize, path: &str, frames: Vec<usize>, output: usize) {
        let input = *self.input_of.entry(frames).or_insert_with_key(|frames| {
            self.arrays.floats(&frames.iter().map(|&frame| [self.times[frame]]).collect::<Vec<_>>(), Usage::Times)
        });
        let interpolation = if path == "scale" { "STEP" } else { "LINEAR" };
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(&mut self.samplers, sampler);
        self.channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    /// `pose` is the part's in the world.
    fn add_mesh(&mut self, part: &Part, pose: Pose) -> usize {
        let material = self.add_material(part);
        if part.is_plane() {
            let primitive = self.add_primitive(&self.fitted_plane(&part.mesh, pose));
            return self.add_painted(primitive, material, json!({ "extras": { "plane": true } }));
        } else if let Some(&mesh) = self.mesh_of.get(&(part.mesh.id, material)) {
            return mesh;
        }
        let primitive = self.primitives.get(&part.mesh.id).cloned().unwrap_or_else(|| self.add_primitive(&part.mesh));
        self.primitives.insert(part.mesh.id, primitive.clone());
        let mesh = self.add_painted(primitive, material, json!({}));
        self.mesh_of.insert((part.mesh.id, material), mesh);
        mesh
    }

    fn add_morphing_mesh(&mut self, node: usize, track: &Track, part: &Part) -> Checked {
        let (base, material) = (&track.meshes.0[0].1, self.add_material(part));
        let mut primitive = self.add_primitive(base);
        let add_target = |mesh: &Arc<Mesh>| {
            let positions = self.arrays.floats(&displacements(&mesh.positions, &base.positions), Usage::Positions);
            let normals = self.arrays.floats(&displacements(&mesh.normals, &base.normals), Usage::Normals);
            json!({ "POSITION": positions, "NORMAL": normals })
        };
        let targets: Vec<_> = track.meshes.values().skip(1).map(add_target).collect();
        if !targets.is_empty() {
            // Each key has a row of weights, with a one for its own target. The base has none.
            let (held, width) = (track.meshes.held(), targets.len());
            let count = held.len().saturating_mul(width);
            let ones = held.iter().enumerate().filter(|(_, key)| key.1 > 0);
            let ones: Vec<_> = ones.map(|(row, key)| row.saturating_mul(width).saturating_add(key.1 - 1)).collect();
            let weights = self.arrays.sparse_ones(count, &ones)?;
            self.animate(node, "weights", held.iter().map(|key| key.0).collect(), weights);
            primitive["targets"] = targets.into();
        }
        self.nodes[node]["mesh"] = self.add_painted(primitive, material, json!({})).into();
        Ok(())
    }

    fn add_primitive(&mut self, mesh: &Mesh) -> Value {
        let positions = self.arrays.floats(&mesh.positions, Usage::Positions);
        let normals = self.arrays.floats(&mesh.normals, Usage::Normals);
        let indices = self.arrays.indices(mesh.triangles.as_flattened());
        json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "indices": indices })
    }

    fn add_painted(&mut self, mut primitive: Value, material: usize, mut mesh: Value) -> usize {
        primitive["material"] = material.into();
        mesh["primitives"] = vec![primitive].into();
        push(&mut self.meshes, mesh)
    }

    fn add_material(&mut self, part: &Part) -> usize {
        *self.material_of.entry((part.color.map(f32::to_bits), part.is_double_sided())).or_insert_with(|| {
            let [red, green, blue, opacity] = part.color.map(f64::from);
            let color = [to_linear(red), to_linear(green), to_linear(blue), opacity];
            let material = json!({
                "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.6 },
                "alphaMode": if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
                "doubleSided": part.is_double_sided(),
            });
            push(&mut self.materials, material)
        })
    }

    /// A plane's square, cut to what moves over it, since a viewer zooms out until it sees everything.
    fn fitted_plane(&self, square: &Mesh, pose: Pose) -> Mesh {
        let over = || self.extent.iter().map(|&point| pose.inverse_point(point));
        let one = Vec3::repeat(1.0);
        let (min, max) = over().reduce(Vec3::min).zip(over().reduce(Vec3::max)).unwrap_or((-one, one));
        let margin = (max.x - min.x).max(max.y - min.y) / 2.0;
        let fitted = |&[x, y, _]: &[f32; 3]| {
            let side = |sign: f32, min: f64, max: f64| if sign < 0.0 { min - margin } else { max + margin };
            Some(narrowed(Vec3::new(side(x, min.x, max.x), side(y, min.y, max.y), 0.0)))
                .filter(|corner| corner.iter().all(|it| it.is_finite()))
        };
        let positions = square.positions.iter().map(fitted).collect::<Option<_>>();
        Mesh { positions: positions.unwrap_or_else(|| square.positions.clone()), ..square.clone() }
    }
}
