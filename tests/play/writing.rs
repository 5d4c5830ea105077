//! Where a game can be saved, and what becomes of what was there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::desk::{Desk, SKIRMISH, assert_says};

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_game() {
    let desk = Desk::with("folder/mine.rules", SKIRMISH);
    desk.write("locked.toml", "kept");
    fs::set_permissions(desk.path("locked.toml"), Permissions::from_mode(0o444)).unwrap();
    for (path, cause) in [
        ("folder", "it is a folder"),
        ("nowhere/saved.toml", "its folder does not exist"),
        ("locked.toml", "read-only"),
        ("folder/mine.rules", "would destroy a rule file"),
    ] {
        let reply = desk.call(&format!("run folder/mine.rules --record {path}"));
        assert_eq!((reply.status, reply.out.as_str()), (1, ""));
        assert_says(&reply.err, cause);
    }
    assert_eq!(desk.files(), ["folder", "locked.toml"]);
    assert_eq!(desk.call("run pig --games 2 --record saved.toml").status, 2);
}

#[test]
fn a_link_stays_a_link_and_permissions_are_kept() {
    let desk = Desk::with("real.toml", "old");
    fs::set_permissions(desk.path("real.toml"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.toml", desk.path("link.toml")).unwrap();
    desk.ok("run tic-tac-toe --record link.toml");
    assert!(desk.path("link.toml").is_symlink());
    assert_says(&desk.read("real.toml"), "format = 1");
    assert_eq!(desk.path("real.toml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(desk.files(), ["link.toml", "real.toml"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_device_is_written_to_and_not_replaced() {
    let desk = Desk::new();
    assert_says(&desk.ok("run tic-tac-toe --record /dev/stdout"), "format = 1");
    assert_says(&desk.refused("run tic-tac-toe --record /dev/full"), "the disk is full");
}

#[test]
fn the_whole_game_is_saved_though_nobody_reads_it() {
    let desk = Desk::new();
    let mut child = desk.spawn("run hearts --seed 1 --json --record unread.toml");
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    desk.ok("run hearts --seed 1 --record read.toml");
    assert_eq!(desk.read("unread.toml"), desk.read("read.toml"));
}
