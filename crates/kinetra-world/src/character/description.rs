//! What a character is like.

use kinetra_collision::{Filter, Shape};
use kinetra_math::{Pose, Real, Scalar, Vec3};

use crate::error::{Checked, not_negative, positive, require};
use crate::settings::setters;

/// A description of a character: an upright capsule that walks where it is told. The default is an adult person.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Where its feet are (m).
    pub position: Vec3<f64>,
    /// Which way its head points. Default: against the world's gravity, or along z if there is none.
    pub up: Option<Vec3<f64>>,
    /// Of its capsule (m). Default 0.3.
    pub radius: f64,
    /// From its feet to the top of its head (m). Default 1.8.
    pub height: f64,
    /// Its height while it crouches (m). Default: two thirds of its height, if its radius allows.
    pub crouched_height: Option<f64>,
    /// The room that it keeps around its capsule (m). Default 0.02.
    pub skin: f64,
    /// The highest step that it walks up (m). Default 0.3.
    pub step_height: f64,
    /// The steepest slope that it stands on (rad). Default 45°.
    pub max_slope: f64,
    /// It keeps to ground that falls away by this much in a step (m). Default 0.3.
    pub snap_distance: f64,
    /// What it weighs on its ground with, and what resists a blow (kg). Default 80.
    pub mass: f64,
    /// The largest force with which it pushes bodies, and stands against them (N). Default 500.
    pub strength: f64,
    /// Its acceleration as it falls, against its up axis (m/s²). Default: the size of the world's gravity.
    pub gravity: Option<f64>,
    /// What it meets.
    pub filter: Filter,
    /// The user data of its body and of its collider.
    pub user_data: u64,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            up: None,
            radius: 0.3,
            height: 1.8,
            crouched_height: None,
            skin: 0.02,
            step_height: 0.3,
            max_slope: std::f64::consts::FRAC_PI_4,
            snap_distance: 0.3,
            mass: 80.0,
            strength: 500.0,
            gravity: None,
            filter: Filter::default(),
            user_data: 0,
        }
    }
}

impl Character {
    /// The default character, with its feet at `position`.
    pub fn at(position: impl Into<Vec3<f64>>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    setters!(
        with_radius radius: f64,
        with_height height: f64,
        with_skin skin: f64,
        with_step_height step_height: f64,
        with_max_slope max_slope: f64,
        with_snap_distance snap_distance: f64,
        with_mass mass: f64,
        with_strength strength: f64,
        with_filter filter: Filter,
        with_user_data user_data: u64,
    );

    /// With this [`up`](Self::up).
    #[must_use]
    pub fn with_up(self, up: impl Into<Vec3<f64>>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    /// With this [`crouched_height`](Self::crouched_height).
    #[must_use]
    pub fn with_crouched_height(self, height: f64) -> Self {
        Self { crouched_height: Some(height), ..self }
    }

    /// With this [`gravity`](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: f64) -> Self {
        Self { gravity: Some(gravity), ..self }
    }
}

/// A [`Character`], checked and in the world's number type.
#[derive(Clone, Debug)]
pub(super) struct Physique<S> {
    pub description: Character,
    /// Standing, then crouched.
    pub postures: [Posture<S>; 2],
    pub radius: S,
    pub skin: S,
    pub step_height: S,
    /// Of the steepest slope.
    pub slope_sine: S,
    pub slope_cosine: S,
    pub snap_distance: S,
    pub mass: S,
    pub strength: S,
}

#[derive(Clone, Debug)]
pub(super) struct Posture<S> {
    pub capsule: Shape<S>,
    /// The capsule in the body's frame, whose origin is at the feet.
    pub pose: Pose<S>,
    pub height: S,
}

impl<S: Scalar> Physique<S> {
    pub fn new(character: &Character) -> Checked<Self> {
        let Character { radius, skin, height, max_slope, .. } = *character;
        let (own_radius, own_skin) = (positive("the radius", radius.cast())?, positive("the skin", skin.cast())?);
        require(skin <= radius / 2.0, "the skin", "at most half the radius")?;
        let least = 2.0 * radius + skin;
        require(height >= least, "the height", "at least twice the radius, plus the skin")?;
        let crouched = character.crouched_height.unwrap_or((height / 1.5).larger(least));
        let requirement = "at least twice the radius, plus the skin, and at most the height";
        require((least..=height).contains(&crouched), "the crouched height", requirement)?;
        require((0.0..=1.5).contains(&max_slope), "the steepest slope", "from 0 to 1.5 rad")?;
        let posture = |height: f64| -> Checked<_> {
            Ok(Posture {
                capsule: Shape::capsule(own_radius, ((height - least) / 2.0).cast())?,
                pose: Pose::from_translation([0.0, 0.0, (height + skin) / 2.0]).cast(),
                height: height.cast(),
            })
        };
        // A slope that is built at the limit must count as within it, however its normal is rounded.
        let (slope_sine, slope_cosine) = S::from_f64(max_slope + 2e-3).sine_cosine();
        Ok(Self {
            description: *character,
            postures: [posture(height)?, posture(crouched)?],
            radius: own_radius,
            skin: own_skin,
            step_height: not_negative("the step height", character.step_height.cast())?,
            slope_sine,
            slope_cosine,
            snap_distance: not_negative("the snap distance", character.snap_distance.cast())?,
            mass: positive("the mass", character.mass.cast())?,
            strength: not_negative("the strength", character.strength.cast())?,
        })
    }
}
