//! Finding places on what is drawn, which may have no collider.

use kinetra::Aabb;
use kinetra::draw::{Figure, Mesh, Owner};
use kinetra::math::{Pose, Vec3};

/// The first figure on a ray, and the point. Endless planes are left out.
pub fn first_hit(figures: &[Figure], origin: Vec3<f64>, direction: Vec3<f64>) -> Option<(Owner, Vec3<f64>)> {
    let hits = figures.iter().flat_map(|figure| {
        placed_meshes(figure).filter_map(move |(pose, mesh)| {
            let (origin, direction) = (pose.inverse_point(origin), pose.rotation.inverse() * direction);
            let corners = mesh.triangles().iter().map(|it| it.map(|index| widened(mesh.positions()[index as usize])));
            let travel = corners.filter_map(|corners| travel_to(corners, origin, direction)).reduce(f64::min)?;
            Some((figure.owner(), travel))
        })
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(owner, travel)| (owner, origin + direction * travel))
}

/// The box around some figures, without their endless planes.
pub fn bounds<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Option<Aabb<f64>> {
    let meshes = figures.into_iter().flat_map(placed_meshes);
    let points = meshes.flat_map(|(pose, mesh)| mesh.positions().iter().map(move |&it| pose * widened(it)));
    points.filter(|point| point.is_finite()).map(|point| Aabb::new(point, point)).reduce(Aabb::union)
}

fn placed_meshes(figure: &Figure) -> impl Iterator<Item = (Pose<f64>, &Mesh)> {
    let visible = figure.parts().iter().filter(|part| !part.is_plane() && part.color()[3] > 0.0);
    visible.map(|part| (figure.pose() * part.pose(), &**part.mesh()))
}

fn widened(point: [f32; 3]) -> Vec3<f64> {
    point.map(f64::from).into()
}

/// The multiple of `direction` at which a ray meets either side of a triangle.
fn travel_to(corners: [Vec3<f64>; 3], origin: Vec3<f64>, direction: Vec3<f64>) -> Option<f64> {
    // The ray's line passes all three edges in the same sense only if it goes through the triangle.
    let [a, b, c] = corners.map(|corner| corner - origin);
    let sides = Vec3::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    if sides.min_component() < 0.0 && sides.max_component() > 0.0 {
        return None;
    }
    let normal = (b - a).cross(c - a);
    Some(a.dot(normal) / direction.dot(normal)).filter(|&travel| travel > 0.0 && travel.is_finite())
}
