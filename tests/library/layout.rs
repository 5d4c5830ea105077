//! The table of modules in `docs/architecture.md` is true: it has them all, and each imports only from those before it.

use std::path::{Path, PathBuf};

fn files_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(folder) => folder.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|&end| end == "rs").map(|_| path.to_path_buf()).into_iter().collect(),
    }
}

/// The modules that a text names after `crate::`, alone or in braces.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths
        .filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .filter(|name| !name.is_empty())
}

#[test]
fn imports_point_one_way() {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows = page.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("| `"));
    let order: Vec<&str> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let mut faults = Vec::new();
    for file in files_in(Path::new("src")) {
        let module = Path::new(file.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let place =
            order.iter().position(|known| *known == module).unwrap_or_else(|| panic!("`{module}` is not in the table"));
        let text = std::fs::read_to_string(&file).unwrap();
        let wrong = imports(&text).filter(|import| !order[..=place].contains(import));
        faults.extend(wrong.map(|import| format!("{} imports `{import}`", file.display())));
    }
    assert_eq!(faults, [""; 0]);
}
