//! Rebuilds the binary when a shipped rule file is added or changed.

fn main() {
    println!("cargo::rerun-if-changed=rules");
}
