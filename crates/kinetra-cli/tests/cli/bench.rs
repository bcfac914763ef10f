//! `kinetra bench`: the shape of its result, not the speed.

use crate::support::Folder;

#[test]
fn every_algorithm_gets_a_time() {
    let result = Folder::new().json("bench arm.urdf --floating-base");
    let times = result["ns"].as_object().unwrap();
    let keys = ["aba", "aba_batch", "aba_derivatives", "crba", "rnea", "rnea_batch", "rnea_derivatives"];
    assert!(times.keys().eq(keys), "{result}");
    assert!(times.values().all(|time| time.as_f64().unwrap() > 0.0), "{result}");
}

#[test]
fn a_model_without_joints_has_nothing_to_time() {
    let folder = Folder::new();
    folder.write("rock.urdf", "<robot name='rock'><link name='rock'/></robot>");
    folder.assert_refuses("bench rock.urdf", "rock.urdf: it has no joints");
}
