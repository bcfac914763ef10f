//! Structures kept as rows of numbers, so that lanes can take one structure each by transposition.

use kinetra_math::{Lanes, Mat3, Motion, Real, RigidInertia, Row, Scalar, Sym3, Transform, Vec3, Wrench};

/// Room for a structure of up to `8 × ROWS` numbers.
pub(super) type Record<S, const ROWS: usize> = [Row<S>; ROWS];

/// A structure of numbers. Both methods start at `numbers[*next]`, and advance `next`.
pub(super) trait Flat<R>: Copy {
    fn read(numbers: &[R], next: &mut usize) -> Self;
    fn write(self, numbers: &mut [R], next: &mut usize);
}

impl<R: Real> Flat<R> for R {
    #[inline(always)]
    fn read(numbers: &[R], next: &mut usize) -> R {
        *next += 1;
        numbers[*next - 1]
    }

    #[inline(always)]
    fn write(self, numbers: &mut [R], next: &mut usize) {
        numbers[*next] = self;
        *next += 1;
    }
}

macro_rules! flat {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl<R: Real> Flat<R> for $type<R> {
            #[inline(always)]
            fn read(numbers: &[R], next: &mut usize) -> Self {
                Self { $($field: Flat::read(numbers, next)),* }
            }

            #[inline(always)]
            fn write(self, numbers: &mut [R], next: &mut usize) {
                $(self.$field.write(numbers, next);)*
            }
        }
    )*};
}

pub(super) use flat;

flat! {
    Vec3 { x, y, z }
    Mat3 { x, y, z }
    Sym3 { xx, yy, zz, xy, xz, yz }
    Motion { angular, linear }
    Wrench { torque, force }
    Transform { rotation, translation }
    RigidInertia { mass, moment, rotational }
}

#[inline(always)]
pub(super) fn pack<S: Scalar, const ROWS: usize>(value: impl Flat<S>, record: &mut Record<S, ROWS>) {
    value.write(record.as_flattened_mut(), &mut 0);
}

#[inline(always)]
pub(super) fn unpack<S: Scalar, T: Flat<S>, const ROWS: usize>(record: &Record<S, ROWS>) -> T {
    T::read(record.as_flattened(), &mut 0)
}

/// Puts `records[index(lane)]` in each lane.
#[inline(always)]
pub(super) fn gather<L: Lanes, T: Flat<L>, const ROWS: usize>(
    zero: L,
    records: &[Record<L::Scalar, ROWS>],
    index: impl Fn(usize) -> usize,
) -> T {
    let mut table = [[zero; 8]; ROWS];
    for (row, columns) in table.iter_mut().enumerate() {
        *columns = zero.gather(
            #[inline(always)]
            |lane| records[index(lane)][row],
        );
    }
    T::read(table.as_flattened(), &mut 0)
}

/// Writes each lane to `records[lane]`.
#[inline(always)]
pub(super) fn scatter<L: Lanes, const ROWS: usize>(
    zero: L,
    value: impl Flat<L>,
    records: &mut [Record<L::Scalar, ROWS>],
) {
    let (mut table, records) = ([[zero; 8]; ROWS], &mut records[..L::LANES]);
    value.write(table.as_flattened_mut(), &mut 0);
    for (row, columns) in table.iter().enumerate() {
        L::scatter(
            *columns,
            #[inline(always)]
            |lane, numbers| records[lane][row] = numbers,
        );
    }
}
