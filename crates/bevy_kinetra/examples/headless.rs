//! A Bevy app without a window: a character pushes a stack of crates, and a robot arm falls limp.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_kinetra::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, KinetraPlugin::<f32>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, walk)
        .add_systems(Update, tell_of_impacts);
    for _ in 0..300 {
        app.update();
    }
    for (name, transform) in app.world_mut().query::<(&Name, &Transform)>().iter(app.world()) {
        println!("{name} is at {:.2}", transform.translation);
    }
}

fn set_up(mut commands: Commands) -> Result {
    commands.spawn((Name::new("floor"), PhysicsCollider::upright(Collider::plane())));
    commands.spawn((Name::new("hero"), PhysicsCharacter::default()));
    for level in 0..4 {
        commands.spawn((
            Name::new(format!("crate {level}")),
            PhysicsBody(Body::dynamic()),
            PhysicsCollider(Collider::cuboid([0.25; 3])?.with_mass(5.0)),
            Transform::from_xyz(0.1, 0.25 + 0.5 * level as f32, -2.0),
        ));
    }
    let arm = Robot::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../models/arm.urdf"), &LoadOptions::default())?;
    commands.spawn((arm, Transform::from_xyz(3.0, 0.0, 0.0)));
    Ok(())
}

fn walk(hero: Single<Entity, With<PhysicsCharacter>>, mut physics: ResMut<Physics>) -> Result {
    // It is not in the world until its first tick.
    if let Ok(mut hero) = physics.character_mut(*hero) {
        hero.walk([0.0, 0.0, -2.0])?;
    }
    Ok(())
}

fn tell_of_impacts(mut events: MessageReader<PhysicsEvent>, names: Query<&Name>) -> Result {
    for event in events.read() {
        if let PhysicsEventKind::Impact { parties: [a, b], speed, .. } = event.kind {
            println!("tick {}: {} and {} meet at {speed:.1} m/s", event.tick, names.get(a.body)?, names.get(b.body)?);
        }
    }
    Ok(())
}
