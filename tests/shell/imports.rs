//! No files import each other in a circle. A folder's `mod.rs` and the files under it count as one
//! whole, since they may share a type; the circles that matter are between neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Name = Vec<String>;

/// Every module under `folder`, with the full name of each thing that it imports.
fn read(folder: &Path, name: &[String], modules: &mut BTreeMap<Name, Vec<Name>>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if stem == "mod" {
            name.to_vec()
        } else {
            [name, std::slice::from_ref(&stem)].concat()
        };
        if path.is_dir() {
            read(&path, &own, modules);
        } else if stem != "tests" {
            let text = std::fs::read_to_string(&path).unwrap();
            let uses = ["\nuse ", "\npub use ", "\npub(crate) use "]
                .iter()
                .flat_map(|it| text.split(it).skip(1));
            let names = uses.flat_map(|rest| imported(&own, rest.split(';').next().unwrap()));
            modules.insert(own.clone(), names.collect());
        }
    }
}

fn imported(module: &[String], statement: &str) -> Vec<Name> {
    let (stem, items) = statement.split_once('{').unwrap_or((statement, ""));
    let name = |item: &str| {
        let (mut name, path) = (module.to_vec(), format!("{stem}{}", item.trim()));
        for part in path.split("::").map(|part| part.split(' ').next().unwrap()) {
            match part {
                "crate" => name.clear(),
                "super" => drop(name.pop()),
                "self" | "" => {}
                _ => name.push(part.into()),
            }
        }
        name
    };
    items.trim_end_matches('}').split(',').map(name).collect()
}

/// The module that defines `name`, following re-exports.
fn home(name: &[String], modules: &BTreeMap<Name, Vec<Name>>) -> Option<Name> {
    let depth = (1..=name.len()).rfind(|&depth| modules.contains_key(&name[..depth]))?;
    let is_it = |it: &&Name| it.last() == name.get(depth) && **it != name;
    match modules[&name[..depth]].iter().find(is_it) {
        Some(source) => home(source, modules),
        None => Some(name[..depth].to_vec()),
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut modules = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for layer in
        source.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_dir())
    {
        read(&layer, &[layer.file_name().unwrap().to_str().unwrap().into()], &mut modules);
    }
    let neighbours = |module: &Name| -> BTreeSet<Name> {
        let homes = modules[module].iter().filter_map(|name| home(name, &modules));
        homes.filter(|home| !home.starts_with(module)).collect()
    };
    let mut graph: BTreeMap<_, _> = modules.keys().map(|it| (it.clone(), neighbours(it))).collect();
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 300, "the imports were not found");
    // What imports nothing that is left, or is imported by nothing that is left, is in no circle.
    while let Some(free) = graph.iter().find_map(|(module, imports)| {
        let is_imported = graph.values().any(|it| it.contains(module));
        (!is_imported || !imports.iter().any(|it| graph.contains_key(it))).then(|| module.clone())
    }) {
        graph.remove(&free);
    }
    assert!(graph.is_empty(), "{:?}", Vec::from_iter(graph.keys().map(|it| it.join("/"))));
}
