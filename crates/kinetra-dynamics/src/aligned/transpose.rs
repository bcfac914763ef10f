//! Moving numbers between instances and lanes. Spare lanes repeat the last instance, and are not written back.

use kinetra_math::{Lanes, Mat3, Row, Vec3};

/// Two vectors and two numbers as a row.
#[inline(always)]
pub(super) fn pack<T: Copy>(a: Vec3<T>, b: Vec3<T>, c: T, d: T) -> Row<T> {
    [a.x, a.y, a.z, b.x, b.y, b.z, c, d]
}

#[inline(always)]
pub(super) fn unpack<T: Copy>([a, b, c, d, e, f, g, h]: Row<T>) -> (Vec3<T>, Vec3<T>, T, T) {
    (Vec3::new(a, b, c), Vec3::new(d, e, f), g, h)
}

/// All of a rotation but its last number.
#[inline(always)]
pub(super) fn most_of<T: Copy>(rotation: &Mat3<T>) -> Row<T> {
    pack(rotation.x, rotation.y, rotation.z.x, rotation.z.y)
}

/// The inverse of [`most_of`].
#[inline(always)]
pub(super) fn rotation_from<T: Copy>(most: Row<T>, last: T) -> Mat3<T> {
    let (x, y, zx, zy) = unpack(most);
    Mat3 { x, y, z: Vec3::new(zx, zy, last) }
}

/// Gathers a row from each of `$instances`.
macro_rules! gather {
    ($zero:expr, $instances:expr, |$instance:ident| $row:expr) => {
        $zero.gather(
            #[inline(always)]
            |lane| {
                let $instance = &$instances[lane.min($instances.len() - 1)];
                $row
            },
        )
    };
}
pub(super) use gather;

/// Gives each of `$instances` its row of `$columns`.
macro_rules! scatter {
    ($columns:expr, $instances:expr, |$instance:ident, $row:ident| $put:expr) => {
        Lanes::scatter(
            $columns,
            #[inline(always)]
            |lane, $row| {
                if let Some($instance) = $instances.get_mut(lane) {
                    $put;
                }
            },
        )
    };
}
pub(super) use scatter;

/// Makes `columns` hold the vector that `own` finds in each instance.
#[inline(always)]
pub(super) fn gather_vector<L: Lanes, T>(
    columns: &mut Vec<L>,
    instances: &[T],
    zero: L,
    own: impl Fn(&T) -> &[L::Scalar],
) {
    columns.resize(own(&instances[0]).len(), zero);
    fill_lanes(columns, instances, own);
}

/// The same, for columns that are there. A vector that is too short leaves its lane as it is.
#[inline(always)]
pub(super) fn fill_lanes<L: Lanes, T>(columns: &mut [L], instances: &[T], own: impl Fn(&T) -> &[L::Scalar]) {
    for lane in 0..L::LANES {
        for (column, &value) in columns.iter_mut().zip(own(&instances[lane.min(instances.len() - 1)])) {
            column.as_mut_slice()[lane] = value;
        }
    }
}

/// Copies one lane of `columns`.
#[inline(always)]
pub(super) fn copy_lane<L: Lanes>(columns: &[L], lane: usize, values: &mut [L::Scalar]) {
    for (value, column) in values.iter_mut().zip(columns) {
        *value = column.as_slice()[lane % L::LANES];
    }
}
