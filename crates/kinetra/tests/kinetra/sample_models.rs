//! The models in `models/`.

use kinetra::prelude::*;

pub fn load(file: &str) -> Scene {
    kinetra::load(format!("{}/../../models/{file}", env!("CARGO_MANIFEST_DIR")), &LoadOptions::default()).unwrap()
}

#[test]
fn the_sample_models_load_without_warnings_and_weigh_what_they_say() {
    for (file, dofs, mass) in
        [("arm.urdf", 8, 12.67), ("humanoid.xml", 27, 66.0), ("quadruped.xml", 18, 14.0), ("car.xml", 16, 1200.0)]
    {
        let scene = load(file);
        assert_eq!(scene.warnings, [], "{file}");
        let model: Model<f64> = scene.to_model().unwrap();
        assert_eq!(model.dof_count(), dofs);
        assert!((model.link_masses().iter().map(|link| link.mass).sum::<f64>() - mass).abs() < 1e-12, "{file}");
    }
}
