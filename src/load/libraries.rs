//! Which shipped library declares a name, for a designer who forgot to `use` it.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::store::{Disk, SHIPPED_ROOT, Store, shipped_libraries};
use crate::syntax::{self, ast::Change};

pub fn library_declaring(name: &str) -> Option<&'static str> {
    static LIBRARIES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let mut by_name = HashMap::new();
        for library in shipped_libraries() {
            let bytes = Disk.read(&format!("{SHIPPED_ROOT}lib/{library}.rules")).unwrap_or_default();
            for change in syntax::parse(0, &super::text::decode(&bytes).0).unwrap_or_default().changes {
                if let Change::Add(item) = change {
                    by_name.entry(item.name.text).or_insert(library);
                }
            }
        }
        by_name
    });
    LIBRARIES.get(name).copied()
}
