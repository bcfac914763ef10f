//! Vectors, poses and the like.

use kinetra_math::{MassProperties, Motion, Pose, Quat, Sym3, Vec3, Wrench};

use crate::{Part, Read, Reader, Record, Stored, Value, Writer, plain_part, record};

/// Each is a list of its components.
macro_rules! components {
    ($($name:ident [$($field:ident),*])*) => {$(
        impl<S: Stored> Part for $name<S> {
            plain_part!();

            #[inline(never)]
            fn write_to(&self, out: &mut Writer) {
                out.items(&[$(self.$field),*]);
            }
        }

        impl<S: Stored> Record for $name<S> {
            #[inline(never)]
            fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
                Record::read_from(value, reader).map(|[$($field),*]: [S; _]| Self { $($field),* })
            }
        }
    )*};
}

components!(Vec3[x, y, z] Quat[w, x, y, z] Sym3[xx, yy, zz, xy, xz, yz]);
record!(Pose<S> { saved { translation, rotation } });
record!(Motion<S> { saved { linear, angular } });
record!(Wrench<S> { saved { force, torque } });
record!(MassProperties<S> { saved { mass, center, inertia } });
