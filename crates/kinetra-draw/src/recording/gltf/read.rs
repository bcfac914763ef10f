//! From a glTF document to the recording that it was written from.

use std::sync::Arc;

use kinetra_math::{Quat, Vec3};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::accessors::{ArrayReader, whole};
use super::{container, label, owner_from_json, to_srgb};
use crate::id::new_id;
use crate::mesh::{Form, MeshBuilder, unit};
use crate::piece::Piece;
use crate::recording::Recording;
use crate::recording::error::{Checked, damaged, ensure};
use crate::recording::track::{Keys, Track, narrowed_pose};
use crate::{Figure, Mesh, Part, Pose};

struct Reader<'a> {
    arrays: ArrayReader<'a>,
    times: Vec<f32>,
    /// By node and path.
    samplers: FxHashMap<(usize, &'a str), &'a Value>,
    /// By the accessor of their positions. The plane is under none.
    meshes: FxHashMap<(Option<usize>, Form), Arc<Mesh>>,
    /// By node. None is read twice, which bounds the work by the file's size.
    is_read: Vec<bool>,
}

pub fn read(file: &[u8]) -> Checked<Recording> {
    let (document, numbers) = container::unpack(file)?;
    let (root, animation) = (&document["nodes"][0], &document["animations"][0]);
    let (times, samplers, meshes) = Default::default();
    let is_read = vec![false; list(&document["nodes"]).len()];
    let mut reader = Reader { arrays: ArrayReader::new(&document, numbers), times, samplers, meshes, is_read };
    for channel in list(&animation["channels"]) {
        let target = (whole(&channel["target"]["node"])?, text(&channel["target"]["path"]));
        reader.samplers.insert(target, &animation["samplers"][whole(&channel["sampler"])?]);
    }
    if let Some(sampler) = reader.samplers.get(&(0, "translation")) {
        reader.times = reader.arrays.floats::<1>(&sampler["input"])?.into_flattened();
        ensure(reader.times.is_sorted_by(|a, b| a < b), "its times do not ascend")?;
    }
    let rate = root["extras"]["frames_per_second"].as_f64().and_then(|rate| Recording::new(rate).ok());
    let mut recording = rate.ok_or_else(|| damaged("it has no frame rate"))?;
    let up = Vec3::from(numbers_of(&root["extras"]["up"])?).normalized();
    recording.up = up.ok_or_else(|| damaged("its up axis is zero"))?;
    recording.tracks = list(&root["children"]).iter().map(|node| reader.track(node)).collect::<Checked<_>>()?;
    recording.tracks.sort_by_key(|track| track.frames.start);
    recording.bytes = recording.tracks.iter().map(Track::bytes).sum();
    recording.times = reader.times.into_iter().map(f64::from).collect();
    Ok(recording)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn numbers_of<const N: usize>(value: &Value) -> Checked<[f64; N]> {
    let numbers = list(value).iter().map(Value::as_f64).collect::<Option<Vec<_>>>();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| damaged(format!("a list is not of {N} numbers")))
}

fn pose_from(translation: [f64; 3], [x, y, z, w]: [f64; 4]) -> Checked<kinetra_math::Pose<f32>> {
    let pose = Pose::new(translation.into(), Quat::new(w, x, y, z));
    narrowed_pose(pose).ok_or_else(|| damaged("a pose is not finite, or its quaternion is zero"))
}

fn pose_of(node: &Value) -> Checked<kinetra_math::Pose<f32>> {
    pose_from(numbers_of(&node["translation"])?, numbers_of(&node["rotation"])?)
}

fn displaced(base: &[[f32; 3]], by: Vec<[f32; 3]>) -> Checked<Vec<[f32; 3]>> {
    ensure(by.len() == base.len(), "a morph target has the wrong number of vertices")?;
    let add = |(base, by): (&[f32; 3], [f32; 3])| [0, 1, 2].map(|i| (base[i] + by[i]).clamp(f32::MIN, f32::MAX));
    Ok(base.iter().zip(by).map(add).collect())
}

fn units(normals: Vec<[f32; 3]>) -> Vec<[f32; 3]> {
    normals.into_iter().map(|normal| unit(Vec3::from(normal).cast())).collect()
}

impl<'a> Reader<'a> {
    fn node(&mut self, index: &Value) -> Checked<&'a Value> {
        let node = self.arrays.item("nodes", index)?;
        ensure(!std::mem::replace(&mut self.is_read[whole(index)?], true), "a node has two parents").map(|()| node)
    }

    fn track(&mut self, index: &Value) -> Checked<Track> {
        let (node, index) = (self.node(index)?, whole(index)?);
        let owner = owner_from_json(&node["extras"]["owner"]).ok_or_else(|| damaged("a node has no owner"))?;
        let frames = whole(&node["extras"]["frames"][0])?..whole(&node["extras"]["frames"][1])?;
        ensure(!frames.is_empty() && frames.end <= self.times.len(), "a node's frames are not the recording's")?;
        let mut parts = Vec::new();
        for child in list(&node["children"]) {
            let child = self.node(child)?;
            parts.push(self.part(text(&child["name"]), &child["mesh"], pose_of(child)?.cast())?);
        }
        if parts.is_empty() {
            parts.push(self.part("", &node["mesh"], Pose::IDENTITY)?);
        }
        let name = Some(text(&node["name"])).filter(|&name| name != label(owner)).unwrap_or_default();
        let mut track = Track { frames, ..Track::new(Figure::new(owner, name, parts), 0) };
        track.poses = self.poses(index, &track)?.unwrap_or(Keys(vec![(track.frames.start, pose_of(node)?)]));
        if track.deforms() {
            track.meshes = self.morphs(index, &node["mesh"], &track)?;
        }
        Ok(track)
    }

    /// The frames of a sampler's keys.
    fn frames(&mut self, sampler: &Value, track: &Track) -> Checked<Vec<usize>> {
        let times = self.arrays.floats::<1>(&sampler["input"])?.into_flattened();
        let frames: Vec<_> = times.iter().map(|time| self.times.partition_point(|other| other < time)).collect();
        let fits = frames[0] == track.frames.start && frames.iter().all(|frame| track.frames.contains(frame));
        ensure(fits && frames.is_sorted_by(|a, b| a < b), "a node's keys are not at its frames").map(|()| frames)
    }

    fn poses(&mut self, node: usize, track: &Track) -> Checked<Option<Keys<kinetra_math::Pose<f32>>>> {
        let sampler = |path| self.samplers.get(&(node, path)).copied();
        let Some((moves, turns)) = sampler("translation").zip(sampler("rotation")) else { return Ok(None) };
        let frames = self.frames(moves, track)?;
        let (moves, turns) = (self.arrays.floats(&moves["output"])?, self.arrays.floats(&turns["output"])?);
        ensure([moves.len(), turns.len()] == [frames.len(); 2], "a node has not one pose for each key")?;
        let poses = moves.into_iter().zip(turns).map(|(to, turn)| pose_from(to.map(f64::from), turn.map(f64::from)));
        Ok(Some(Keys(frames.into_iter().zip(poses.collect::<Checked<Vec<_>>>()?).collect())))
    }

    fn morphs(&mut self, node: usize, mesh: &Value, track: &Track) -> Checked<Keys<Arc<Mesh>>> {
        let base = &track.figure.parts[0].mesh;
        let mut keys = vec![(track.frames.start, base.clone())];
        let Some(&sampler) = self.samplers.get(&(node, "weights")) else { return Ok(Keys(keys)) };
        let targets = list(&self.arrays.item("meshes", mesh)?["primitives"][0]["targets"]);
        let frames = self.frames(sampler, track)?;
        ensure(!targets.is_empty(), "a mesh has weights and no morph targets")?;
        for place in self.arrays.sparse_ones(&sampler["output"])? {
            let (row, target) = (place as usize / targets.len(), place as usize % targets.len());
            // Targets come in order, and one that lasts comes twice.
            if target + 2 != keys.len() {
                let frame = frames.get(row).filter(|&&frame| target + 1 == keys.len() && frame > keys[target].0);
                let &frame = frame.ok_or_else(|| damaged("a mesh's morph targets are out of order"))?;
                let positions = displaced(&base.positions, self.arrays.floats(&targets[target]["POSITION"])?)?;
                let normals = units(displaced(&base.normals, self.arrays.floats(&targets[target]["NORMAL"])?)?);
                keys.push((frame, Arc::new(Mesh { positions, normals, triangles: base.triangles.clone(), ..**base })));
            }
        }
        Ok(Keys(keys))
    }

    fn part(&mut self, name: &str, mesh: &Value, pose: Pose) -> Checked<Part> {
        let mesh = self.arrays.item("meshes", mesh)?;
        let primitive = &mesh["primitives"][0];
        let material = self.arrays.item("materials", &primitive["material"])?;
        let [red, green, blue, opacity] = numbers_of(&material["pbrMetallicRoughness"]["baseColorFactor"])?;
        let color = [to_srgb(red), to_srgb(green), to_srgb(blue), opacity].map(|channel| channel as f32);
        let positions = Some(whole(&primitive["attributes"]["POSITION"])?);
        let key = match (mesh["extras"]["plane"] == true, material["doubleSided"] == true) {
            (true, _) => (None, Form::Plane),
            (_, true) => (positions, Form::Sheet),
            _ => (positions, Form::Closed),
        };
        if !self.meshes.contains_key(&key) {
            let mesh = self.mesh(primitive, key.1)?;
            self.meshes.insert(key, mesh);
        }
        Ok(Part::new(name, self.meshes[&key].clone(), pose, color))
    }

    fn mesh(&mut self, primitive: &Value, form: Form) -> Checked<Arc<Mesh>> {
        if form == Form::Plane {
            let mut square = MeshBuilder::default();
            square.add(Pose::IDENTITY, Piece::Plane);
            return Ok(square.finish().expect("a square has triangles"));
        }
        let positions = self.arrays.floats(&primitive["attributes"]["POSITION"])?;
        let normals = units(self.arrays.floats(&primitive["attributes"]["NORMAL"])?);
        let indices = self.arrays.indices(&primitive["indices"])?;
        let (triangles, rest) = indices.as_chunks();
        let in_range = indices.iter().all(|&index| (index as usize) < positions.len());
        ensure(rest.is_empty() && in_range && normals.len() == positions.len(), "a mesh's lists do not match")?;
        Ok(Arc::new(Mesh { id: new_id(), form, positions, normals, triangles: triangles.into() }))
    }
}
