//! Positions, the five spellings of an orientation, and `fromto`.

use std::f64::consts::PI;

use kinetra_math::{Mat3, Pose, Quat, Vec3};

use super::compiler::Compiler;
use super::defaults::Styled;
use crate::error::Loaded;
use crate::xml::Attribute;

const SPELLINGS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];

/// From `pos` and the orientation of the innermost layer that has one.
pub fn pose(styled: &Styled, compiler: &Compiler) -> Loaded<Pose<f64>> {
    let mut rotation = Quat::IDENTITY;
    for layer in &styled.layers {
        let mut given = SPELLINGS.into_iter().filter_map(|spelling| Some((spelling, layer.get(spelling)?)));
        if let Some((spelling, attribute)) = given.next() {
            layer.require(given.next().is_none(), "it gives its orientation in two ways; keep one")?;
            let turn = orientation(spelling, attribute, compiler.of(*layer))?;
            rotation = turn.ok_or_else(|| attribute.invalid("directions that are neither zero nor parallel"))?;
        }
    }
    Ok(Pose::new(styled.array("pos", [0.0; 3])?.into(), rotation))
}

/// The pose of a geom or a site, with half the length of its `fromto` if it has one.
pub fn pose_or_segment(styled: &Styled, compiler: &Compiler) -> Loaded<(Pose<f64>, Option<f64>)> {
    let pose = pose(styled, compiler)?;
    let Some(attribute) = styled.get("fromto") else { return Ok((pose, None)) };
    let [from, to] = two_vectors(attribute)?;
    // MuJoCo points z at the first end, though its manual says the second.
    let rotation = z_toward(from - to).ok_or_else(|| attribute.invalid("two different points"))?;
    Ok((Pose::new((from + to) / 2.0, rotation), Some((from - to).length() / 2.0)))
}

fn orientation(spelling: &str, attribute: Attribute, compiler: &Compiler) -> Loaded<Option<Quat<f64>>> {
    Ok(match spelling {
        "quat" => Some(quaternion(attribute)?),
        "axisangle" => {
            let [x, y, z, angle] = attribute.array()?;
            Vec3::new(x, y, z).normalized().map(|axis| Quat::from_axis_angle(axis, angle * compiler.angle_unit))
        }
        "euler" => Some(euler(attribute.array()?.map(|angle| angle * compiler.angle_unit), compiler.euler_sequence)),
        "xyaxes" => {
            let [x, y] = two_vectors(attribute)?;
            let axes = x.normalized().and_then(|x| Some((x, (y - x * x.dot(y)).normalized()?)));
            axes.map(|(x, y)| Quat::from_matrix(Mat3::from_columns(x, y, x.cross(y))))
        }
        _ => z_toward(attribute.array()?.into()),
    })
}

pub fn quaternion(attribute: Attribute) -> Loaded<Quat<f64>> {
    Quat::from(attribute.array()?).normalized().ok_or_else(|| attribute.invalid("a quaternion that is not zero"))
}

/// From angles (rad) about the axes that `sequence` names.
pub fn euler(angles: [f64; 3], sequence: [u8; 3]) -> Quat<f64> {
    sequence.iter().zip(angles).fold(Quat::IDENTITY, |so_far, (letter, angle)| {
        let axis = [Vec3::X, Vec3::Y, Vec3::Z][usize::from(letter.to_ascii_lowercase() - b'x')];
        let turn = Quat::from_axis_angle(axis, angle);
        if letter.is_ascii_lowercase() { so_far * turn } else { turn * so_far }
    })
}

/// The shortest turn that takes z to a direction; about x, if that is −z.
fn z_toward(direction: Vec3<f64>) -> Option<Quat<f64>> {
    let direction = direction.normalized()?;
    let normal = Vec3::Z.cross(direction);
    Some(match normal.length() {
        sine if sine > 1e-10 => Quat::from_axis_angle(normal / sine, libm::atan2(sine, direction.z)),
        _ if direction.z < 0.0 => Quat::from_axis_angle(Vec3::X, PI),
        _ => Quat::IDENTITY,
    })
}

fn two_vectors(attribute: Attribute) -> Loaded<[Vec3<f64>; 2]> {
    let [a, b, c, d, e, f] = attribute.array()?;
    Ok([Vec3::new(a, b, c), Vec3::new(d, e, f)])
}
