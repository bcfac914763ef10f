//! Plays a binary glTF file as the glTF 2.0 specification says, with none of the library's own reading.

use serde_json::Value;

pub struct Player {
    pub document: Value,
    numbers: Vec<u8>,
}

type Point = [f64; 3];

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn rotated([x, y, z]: Point, quaternion: &[f64]) -> Point {
    let &[i, j, k, w] = quaternion else { panic!() };
    [
        x * (1.0 - 2.0 * (j * j + k * k)) + y * 2.0 * (i * j - k * w) + z * 2.0 * (i * k + j * w),
        x * 2.0 * (i * j + k * w) + y * (1.0 - 2.0 * (i * i + k * k)) + z * 2.0 * (j * k - i * w),
        x * 2.0 * (i * k - j * w) + y * 2.0 * (j * k + i * w) + z * (1.0 - 2.0 * (i * i + j * j)),
    ]
}

impl Player {
    pub fn new(file: &[u8]) -> Self {
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((&file[..4], word(4), word(8)), (&b"glTF"[..], 2, file.len()));
        let end = 20 + word(12);
        Self { document: serde_json::from_slice(&file[20..end]).unwrap(), numbers: file[end + 8..].to_vec() }
    }

    /// When the animation ends (s).
    pub fn duration(&self) -> f64 {
        let samplers = list(&self.document["animations"][0]["samplers"]).iter();
        samplers.flat_map(|sampler| self.accessor(&sampler["input"])).fold(0.0, f64::max)
    }

    /// The vertices, in the scene's frame, of the root's child with this name and of its children.
    pub fn vertices(&self, name: &str, time: f64) -> Vec<Point> {
        let root = index(&self.document["scenes"][0]["nodes"][0]);
        let children = list(&self.document["nodes"][root]["children"]).iter().map(index);
        let named = children.filter(|&node| self.document["nodes"][node]["name"] == name);
        let shown = named.filter(|&node| self.property(node, "scale", time, &[1.0; 3]) != [0.0; 3]);
        self.in_parent(root, time, shown.flat_map(|node| self.subtree(node, time)).collect())
    }

    fn subtree(&self, node: usize, time: f64) -> Vec<Point> {
        let (description, mut points) = (&self.document["nodes"][node], Vec::new());
        if let Some(mesh) = description.get("mesh") {
            let primitive = &self.document["meshes"][index(mesh)]["primitives"][0];
            let mut numbers = self.accessor(&primitive["attributes"]["POSITION"]);
            for (target, weight) in list(&primitive["targets"]).iter().zip(self.property(node, "weights", time, &[])) {
                numbers.iter_mut().zip(self.accessor(&target["POSITION"])).for_each(|(sum, by)| *sum += weight * by);
            }
            points.extend(numbers.as_chunks::<3>().0);
        }
        points.extend(list(&description["children"]).iter().flat_map(|child| self.subtree(index(child), time)));
        self.in_parent(node, time, points)
    }

    fn in_parent(&self, node: usize, time: f64, points: Vec<Point>) -> Vec<Point> {
        let shift = self.property(node, "translation", time, &[0.0; 3]);
        let turn = self.property(node, "rotation", time, &[0.0, 0.0, 0.0, 1.0]);
        let scale = self.property(node, "scale", time, &[1.0; 3]);
        let turned = points.into_iter().map(|point| rotated([0, 1, 2].map(|i| point[i] * scale[i]), &turn));
        turned.map(|point| [0, 1, 2].map(|i| point[i] + shift[i])).collect()
    }

    /// Each component is interpolated alone, which for a rotation is right only at keys and between equal ones.
    fn property(&self, node: usize, path: &str, time: f64, default: &[f64]) -> Vec<f64> {
        let animation = &self.document["animations"][0];
        let is_target = |channel: &&Value| channel["target"]["node"] == node && channel["target"]["path"] == path;
        let Some(channel) = list(&animation["channels"]).iter().find(is_target) else {
            let own = self.document["nodes"][node].get(path);
            return own.map_or(default.to_vec(), |own| list(own).iter().map(|it| it.as_f64().unwrap()).collect());
        };
        let sampler = &animation["samplers"][index(&channel["sampler"])];
        let (times, values) = (self.accessor(&sampler["input"]), self.accessor(&sampler["output"]));
        let keys: Vec<_> = values.chunks(values.len() / times.len()).collect();
        let next = times.partition_point(|&other| other <= time);
        if next == 0 || next == times.len() || sampler["interpolation"] == "STEP" {
            return keys[next.saturating_sub(1)].to_vec();
        }
        let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
        keys[next - 1].iter().zip(keys[next]).map(|(from, to)| from + (to - from) * share).collect()
    }

    fn words(&self, holder: &Value) -> impl Iterator<Item = [u8; 4]> {
        let view = &self.document["bufferViews"][index(&holder["bufferView"])];
        let bytes = &self.numbers[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        bytes.as_chunks().0.iter().copied()
    }

    fn accessor(&self, accessor: &Value) -> Vec<f64> {
        let accessor = &self.document["accessors"][index(accessor)];
        let floats = |holder| self.words(holder).map(|word| f64::from(f32::from_le_bytes(word)));
        let Some(sparse) = accessor.get("sparse") else { return floats(accessor).collect() };
        let mut values = vec![0.0; index(&accessor["count"])];
        let places = self.words(&sparse["indices"]).map(u32::from_le_bytes);
        places.zip(floats(&sparse["values"])).for_each(|(place, value)| values[place as usize] = value);
        values
    }
}
