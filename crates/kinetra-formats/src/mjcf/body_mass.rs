//! A body's mass: from `<inertial>` or from its geoms, and then as `<compiler>` adjusts it.

use kinetra_collision::ShapeView;
use kinetra_math::{MassProperties, Pose, Sym3, Vec3};
use kinetra_scene::internal::check_body;
use kinetra_scene::{ColliderMass, Scene};

use super::body::Part;
use super::compiler::Compiler;
use super::defaults::Styled;
use super::geom::Geom;
use super::{Context, placement};
use crate::error::Loaded;
use crate::inertia;
use crate::xml::Element;

pub struct BodyMass {
    given: Option<MassProperties<f64>>,
    of_geoms: Option<MassProperties<f64>>,
    from_geoms: bool,
    /// The inertial frame of what has been added so far.
    frame: Option<Pose<f64>>,
    /// Whether the colliders by themselves add up to `of_geoms`.
    colliders_suffice: bool,
}

impl BodyMass {
    pub fn new(context: &Context, body: Element, parts: &[Part]) -> Loaded<Self> {
        let mut inertials = parts.iter().filter(|part| part.element.tag() == "inertial");
        let (given, frame) = inertials.next().map(|part| inertial(part, &context.compiler)).transpose()?.unzip();
        if let Some(second) = inertials.next() {
            return Err(second.element.broken_rule("its body already has one; keep one"));
        }
        let from_geoms = context.compiler.of(body).inertia_from_geoms.unwrap_or(given.is_none());
        Ok(Self { given, of_geoms: None, frame, from_geoms, colliders_suffice: from_geoms })
    }

    pub fn comes_from_geoms(&self) -> bool {
        self.from_geoms
    }

    pub fn add(&mut self, geom: &Geom) {
        // A height field weighs nothing, and the scene would visit all of its cells to find that.
        self.colliders_suffice &= !geom.collider.iter().any(|it| matches!(it.shape.view(), ShapeView::HeightField(_)));
        if let Some(mass) = geom.mass {
            let sum = self.of_geoms.map(|sum| sum.combined(mass));
            (self.of_geoms, self.frame) = (sum.or(Some(mass)), Some(sum.map_or(geom.frame, inertia::principal_frame)));
            self.colliders_suffice &= geom.is_plain_solid;
        }
    }

    /// MuJoCo's inertial frame in the body's: that of its `<inertial>`, of its one geom, or of its principal axes.
    pub fn frame(&self) -> Option<Pose<f64>> {
        self.frame
    }

    /// `None` leaves the sum to the scene, so that it follows edits of the colliders.
    pub fn finish(self, body: Element, compiler: &Compiler) -> Loaded<Option<MassProperties<f64>>> {
        // MuJoCo gives an empty body its `pos` as its centre, and `boundmass` then puts mass there.
        let empty = MassProperties { center: body.array_or("pos", [0.0; 3])?.into(), ..MassProperties::ZERO };
        let written = self.of_geoms.or(self.given).unwrap_or(empty);
        let adjusted = adjusted(written, compiler.of(body));
        if let Some(flaw) = self.given.filter(|_| self.of_geoms.is_none()).and_then(|_| inertia::flaw(adjusted.inertia))
        {
            body.doubt_by_name(format_args!("its inertia {flaw}, and is used as written"));
        }
        let is_sum = self.colliders_suffice && (self.of_geoms.is_some() || self.given.is_none());
        Ok(Some(adjusted).filter(|_| !is_sum || adjusted != written))
    }
}

fn inertial(
    &Part { element, body_from_frame, .. }: &Part,
    compiler: &Compiler,
) -> Loaded<(MassProperties<f64>, Pose<f64>)> {
    let pose = placement::pose(&Styled::plain(element), compiler)?;
    let inertia = match element.get("fullinertia") {
        Some(full) => {
            element.require(element.get("diaginertia").is_none(), "it gives its inertia in two ways; keep one")?;
            let [xx, yy, zz, xy, xz, yz] = full.array()?;
            Sym3 { xx, yy, zz, xy, xz, yz }
        }
        None => Sym3::from_diagonal(element.array_or("diaginertia", [0.0; 3])?.into()),
    };
    let mass = element.required("mass")?.not_negative()?;
    let (own, pose) = (MassProperties { mass, center: Vec3::ZERO, inertia }, body_from_frame * pose);
    let frame = if element.peek("fullinertia").is_some() { pose * inertia::principal_frame(own) } else { pose };
    Ok((own.in_parent(pose), frame))
}

/// After `boundmass`, `boundinertia` and `balanceinertia`.
fn adjusted(mut body: MassProperties<f64>, compiler: &Compiler) -> MassProperties<f64> {
    body.mass = body.mass.max(compiler.least_mass);
    if compiler.least_inertia > 0.0 || compiler.balance_inertia {
        let (written, axes) = body.inertia.principal_axes();
        let mut moments = written.max(Vec3::repeat(compiler.least_inertia));
        let sum = moments.x + moments.y + moments.z;
        if compiler.balance_inertia && 2.0 * moments.max_component() > sum {
            moments = Vec3::repeat(sum / 3.0);
        }
        if moments != written {
            body.inertia = Sym3::from_diagonal(moments).rotated(axes.to_matrix());
        }
    }
    body
}

/// Applies `settotalmass`.
pub fn set_total(context: &Context, scene: &mut Scene) -> Loaded {
    let Some(attribute) = context.compiler.total_mass else { return Ok(()) };
    let (wanted, mut total) = (attribute.number()?, 0.0);
    for (_, body) in scene.bodies() {
        total += check_body(body).map_err(|error| attribute.element.error(error))?.1.mass;
    }
    if wanted <= 0.0 || total <= 0.0 {
        return Ok(());
    }
    for body in scene.bodies_mut() {
        body.mass_properties = body.mass_properties.map(|mass| mass.scaled(wanted / total));
        for collider in &mut body.colliders {
            if let ColliderMass::Density(amount) | ColliderMass::Total(amount) = &mut collider.mass {
                *amount *= wanted / total;
            }
        }
    }
    Ok(())
}
