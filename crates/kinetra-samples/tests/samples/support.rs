use kinetra_math::Vec3;
use kinetra_samples::Sample;
use kinetra_world::{BodyHandle, Event, Number, Settings};

pub const GRAVITY: f64 = 9.81;

pub fn awake() -> Settings {
    Settings::default().with_sleep(false)
}

/// Takes steps, in which nothing may freeze, and returns their events.
pub fn run<S: Number>(sample: &mut Sample<S>, steps: usize) -> Vec<Event<S>> {
    let mut events = Vec::new();
    for _ in 0..steps {
        assert_eq!(sample.step().unwrap().frozen, 0);
        events.extend(sample.world.events());
    }
    events
}

pub fn position<S: Number>(sample: &Sample<S>, body: BodyHandle) -> Vec3<f64> {
    sample.world.body(body).unwrap().position().cast()
}

/// Of every body but the floor, from `origin`.
pub fn positions<S: Number>(sample: &Sample<S>, origin: Vec3<f64>) -> Vec<Vec3<f64>> {
    sample.world.bodies().skip(1).map(|body| (body.position() - origin.cast()).cast()).collect()
}

pub fn farthest_apart(a: &[Vec3<f64>], b: &[Vec3<f64>]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(&a, &b)| (a - b).length()).fold(0.0, f64::max)
}
