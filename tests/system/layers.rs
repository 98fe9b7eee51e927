//! The crates depend on each other as `docs/architecture.md` says, and on nothing that they don't use.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;
use wavetap_tests::{Run, repo};

/// Any crate below them in the table may use these without saying so.
const COMMON: [&str; 3] = ["link", "abi", "preload"];

fn packages() -> Vec<Value> {
    let run = Run::on_host(env!("CARGO")).args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let outcome = run.arg("--manifest-path").arg(repo().join("Cargo.toml")).succeed();
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["packages"].as_array().unwrap().clone()
}

fn name(item: &Value) -> &str {
    item["name"].as_str().unwrap()
}

fn folder(package: &Value) -> &Path {
    Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap()
}

fn dependencies(package: &Value) -> impl Iterator<Item = &Value> {
    package["dependencies"].as_array().unwrap().iter()
}

/// Each row's crate, and those in its last column.
fn table(page: &str) -> Vec<(&str, BTreeSet<&str>)> {
    let lines = page.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    let rows = lines.take_while(|line| line.starts_with('|')).map(|line| {
        let [_, name, _, used, _] = line.split('|').collect::<Vec<_>>()[..] else { panic!("{line}") };
        (name.trim_matches([' ', '`']), used.split('`').skip(1).step_by(2).collect())
    });
    rows.collect()
}

#[test]
fn each_crate_uses_the_crates_that_its_row_names_and_only_earlier_ones() {
    let (packages, page) = (packages(), fs::read_to_string(repo().join("docs/architecture.md")).unwrap());
    let mut actual = BTreeMap::new();
    for package in packages.iter().filter(|package| folder(package).starts_with(repo().join("crates"))) {
        let used = dependencies(package).filter(|dependency| dependency["kind"] != "dev");
        let used: BTreeSet<_> = used.filter_map(|used| name(used).strip_prefix("wavetap-")).collect();
        actual.insert(name(package).strip_prefix("wavetap-").unwrap(), used);
    }
    let mut earlier = BTreeSet::new();
    for (name, stated) in table(&page) {
        let mut used = actual.remove(name).unwrap_or_else(|| panic!("the row of {name} is one too many"));
        assert!(used.is_subset(&earlier), "{name} uses a crate of a later row: {used:?}");
        used.retain(|used| !COMMON.contains(used));
        assert_eq!(used, stated, "what {name} uses, and what its row in docs/architecture.md says");
        earlier.insert(name);
    }
    assert!(actual.is_empty(), "docs/architecture.md has no row for {:?}", actual.keys());
}

fn rust_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| rust_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|end| end == "rs") => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

#[test]
fn every_dependency_is_used() {
    let mut unused = Vec::new();
    for package in packages() {
        let source = rust_under(folder(&package));
        for dependency in dependencies(&package) {
            let word = name(dependency).replace('-', "_");
            if !source.contains(&format!("{word}::")) && !source.contains(&format!("use {word} as ")) {
                unused.push(format!("{} does not use {word}", name(&package)));
            }
        }
    }
    assert!(unused.is_empty(), "{unused:#?}");
}
