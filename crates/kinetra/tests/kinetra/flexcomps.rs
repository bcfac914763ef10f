//! Deformables from MJCF, against closed forms.

use std::f64::consts::PI;

use kinetra::prelude::*;

use crate::support::{assert_near, run};

const GRAVITY: f64 = 9.81;

/// Its vertices and `qpos` at rest, and how far each vertex has sunk.
struct Settled {
    vertices: Vec<Vec3<f64>>,
    sunk: Vec<f64>,
    qpos: Vec<f64>,
}

/// Runs the model under its own solver, with damping enough to bring it to rest.
fn settled(worldbody: &str) -> Settled {
    let text = format!("<mujoco><worldbody>{worldbody}</worldbody></mujoco>");
    let mut scene = kinetra::load_str(&text, "", &LoadOptions::new().with_strict(true)).unwrap();
    scene.deformables_mut()[0].linear_damping = 15.0;
    let (mut world, spawn) = World::<f64>::from_scene(&scene).unwrap();
    let flex = world.spawned(spawn).unwrap().deformable("flex").unwrap();
    let start: Vec<_> = world.deformable(flex).unwrap().vertices().collect();
    run(&mut world, 2.0, 0.002);
    let vertices: Vec<_> = world.deformable(flex).unwrap().vertices().collect();
    let sunk = start.iter().zip(&vertices).map(|(start, end)| start.z - end.z).collect();
    Settled { vertices, sunk, qpos: world.spawned(spawn).unwrap().qpos() }
}

/// How far the end sinks of `count` equal springs in a line, with an equal mass under each.
fn sag_of_springs(count: f64, mass: f64, stiffness: f64) -> f64 {
    count * (count + 1.0) / 2.0 * mass * GRAVITY / stiffness
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_rope_of_springs_hangs_from_a_sprung_body() {
    let Settled { sunk, qpos, .. } = settled(
        r#"<body name="hook"><joint type="slide" axis="0 0 1" stiffness="500" damping="40"/><geom size="0.01" mass="1" contype="0" conaffinity="0"/>
             <flexcomp name="flex" dim="1" count="6 1 1" spacing="0.1 1 1" euler="0 90 0" mass="0.6">
               <edge stiffness="400"/><pin id="0"/>
             </flexcomp>
           </body>"#,
    );
    assert_near(qpos[0] / (-1.6 * GRAVITY / 500.0), 1.0, 0.01);
    assert_near((sunk[5] - sunk[0]) / sag_of_springs(5.0, 0.1, 400.0), 1.0, 0.01);
}

#[test]
fn a_membrane_stretches_by_its_modulus_and_thickness() {
    let Settled { sunk, .. } = settled(
        r#"<flexcomp name="flex" count="11 5 1" spacing="0.05 0.05 1" euler="0 90 0" mass="0.11">
             <elasticity young="1e5" thickness="0.002" elastic2d="stretch"/><pin gridrange="0 0 0 4"/>
           </flexcomp>"#,
    );
    let row_stiffness = 1e5 * 0.002 * 0.2 / 0.05;
    assert_near(mean(sunk[50..].iter().copied()) / sag_of_springs(10.0, 0.01, row_stiffness), 1.0, 0.05);
}

#[test]
fn a_hanging_bar_stretches_by_its_modulus() {
    let Settled { sunk, .. } = settled(
        r#"<flexcomp name="flex" dim="3" count="3 3 9" spacing="0.05 0.05 0.05" mass="3.6">
             <elasticity young="1e5"/><pin gridrange="0 0 8 2 2 8"/>
           </flexcomp>"#,
    );
    assert_near(mean(sunk.into_iter().step_by(9)) / sag_of_springs(8.0, 0.4, 1e5 * 0.01 / 0.05), 1.0, 0.05);
}

#[test]
fn a_rod_with_its_first_edge_pinned_is_a_cantilever() {
    let Settled { sunk, .. } = settled(
        r#"<flexcomp name="flex" dim="1" count="12 1 1" spacing="0.05 1 1" radius="0.01" mass="0.12">
             <edge equality="true"/><elasticity young="1e8"/><pin id="0 1"/>
           </flexcomp>"#,
    );
    // Each joint turns by its moment times the spacing over E I. The one that is n edges from the tip bears n masses.
    let rigidity = 1e8 * PI * 1e-8 / 4.0;
    let drop_at_joint = |n: f64| n * (n + 1.0) / 2.0 * 0.01 * GRAVITY * 0.05 * (0.05 / rigidity) * n * 0.05;
    assert_near(sunk[11] / (1..=10).map(f64::from).map(drop_at_joint).sum::<f64>(), 1.0, 0.05);
}

#[test]
fn each_kind_rests_on_a_floor_that_its_filter_accepts() {
    let forms = [
        r#"dim="1" count="4 1 1"><edge equality="true"/>"#,
        r#"count="4 4 1"><edge equality="true"/>"#,
        r#"type="box" dim="3" count="3 3 3"><elasticity young="1e5"/>"#,
    ];
    for form in forms {
        let lowest = |contype: u32| {
            let Settled { vertices, .. } = settled(&format!(
                r#"<geom type="plane" size="1 1 1"/>
                   <flexcomp name="flex" spacing="0.1 0.1 0.1" pos="0 0 0.2" radius="0.01" {form}
                     <contact contype="{contype}" conaffinity="0"/>
                   </flexcomp>"#
            ));
            vertices.iter().map(|vertex| vertex.z).fold(f64::MAX, f64::min)
        };
        assert_near(lowest(1), 0.01, 5e-4);
        assert!(lowest(2) < -0.5);
    }
}
