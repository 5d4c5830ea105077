//! Rebuilds the binary when a shipped rule file, or a file of the browser table, is added or changed.

fn main() {
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=src/web/page");
}
