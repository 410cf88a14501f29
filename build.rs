//! Builds every YAML file of `heuristics/` into the library.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=heuristics");
    let mut names: Vec<String> = Vec::new();
    for entry in fs::read_dir(Path::new("heuristics"))? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")));
    }
    names.sort();
    let entry = |name: &String| {
        format!(r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/heuristics/{name}")))"#)
    };
    let list = names.iter().map(entry).collect::<Vec<_>>().join(",");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("heuristics.rs"), format!("&[{list}]"))
}
