//! The scene file that `scenes.py` writes for the peers. `scene_files.py` gives its units and frames.

use serde::Deserialize;

use crate::Result;

pub type V3 = [f32; 3];
/// (w, x, y, z)
pub type Quat = [f32; 4];

#[derive(Deserialize)]
pub struct Scene {
    pub name: String,
    pub gravity: V3,
    pub dt: f32,
    pub steps: usize,
    pub bin: Option<Bin>,
    pub hulls: Vec<Vec<V3>>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

#[derive(Deserialize)]
pub struct Bin {
    pub half: f32,
    pub height: f32,
}

#[derive(Deserialize)]
pub struct Body {
    #[serde(rename = "static")]
    pub fixed: bool,
    pub shape: Shape,
    pub pos: V3,
    pub quat: Quat,
    pub density: f32,
    pub friction: f32,
    pub hinge: Option<Hinge>,
}

/// Makes its body a link of an articulation. It starts turned as its parent is.
#[derive(Deserialize)]
pub struct Hinge {
    pub parent: usize,
    /// In the frames of the parent and of the link (m).
    pub anchors: [V3; 2],
    /// In either frame.
    pub axis: V3,
    pub range: [f32; 2],
    pub damping: f32,
    pub armature: f32,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Shape {
    Box { half: V3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, half_length: f32 },
    Hull { index: usize },
}

#[derive(Deserialize)]
pub struct Joint {
    pub a: usize,
    pub b: usize,
    pub anchor: V3,
}

impl Scene {
    pub fn read(path: &str) -> Result<Self> {
        let scene: Self = serde_json::from_slice(&std::fs::read(path)?)?;
        if scene.bodies.iter().any(|body| matches!(body.shape, Shape::Hull { index } if index >= scene.hulls.len())) {
            return Err("a body names a hull that does not exist".into());
        }
        if scene.joints.iter().any(|joint| joint.a.max(joint.b) >= scene.bodies.len()) {
            return Err("a joint names a body that does not exist".into());
        }
        if (0..).zip(&scene.bodies).any(|(index, body)| body.hinge.as_ref().is_some_and(|it| it.parent >= index)) {
            return Err("a link comes before its parent".into());
        }
        Ok(scene)
    }

    pub fn has_articulations(&self) -> bool {
        self.bodies.iter().any(|body| body.hinge.is_some())
    }

    /// The anchor of a joint in the frames of its two bodies.
    pub fn local_anchors(&self, joint: &Joint) -> [V3; 2] {
        [joint.a, joint.b].map(|i| {
            let Body { pos, quat: [w, x, y, z], .. } = self.bodies[i];
            rotate([w, -x, -y, -z], sub(joint.anchor, pos))
        })
    }
}

pub fn add(a: V3, b: V3) -> V3 {
    [0, 1, 2].map(|i| a[i] + b[i])
}

pub fn sub(a: V3, b: V3) -> V3 {
    [0, 1, 2].map(|i| a[i] - b[i])
}

pub fn length(a: V3) -> f32 {
    a.iter().map(|x| x * x).sum::<f32>().sqrt()
}

pub fn rotate([w, x, y, z]: Quat, v: V3) -> V3 {
    let cross = |b: V3| [y * b[2] - z * b[1], z * b[0] - x * b[2], x * b[1] - y * b[0]];
    let t = cross(v).map(|c| 2.0 * c);
    add(add(v, t.map(|c| w * c)), cross(t))
}
