#![no_main]

use std::io::{Cursor, Read, Write};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fuzz_target!(|bytes: &[u8]| houserule::fuzzing::workbook(bytes));

// A change to packed bytes only breaks a checksum, so most changes are to one file inside.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    match repacked(&bytes[..size], seed as usize).filter(|changed| changed.len() <= most && !seed.is_multiple_of(10)) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});

fn repacked(bytes: &[u8], seed: usize) -> Option<Vec<u8>> {
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(bytes)).ok()?, ZipWriter::new(Cursor::new(Vec::new())));
    let chosen = (seed / 10).checked_rem(old.len())?;
    for index in 0..old.len() {
        let (mut file, mut contents) = (old.by_index(index).ok()?, Vec::new());
        if index != chosen {
            new.raw_copy_file(file).ok()?;
            continue;
        }
        let size = file.by_ref().take(1 << 20).read_to_end(&mut contents).ok()?;
        contents.resize(size + 64, 0);
        let size = fuzzer_mutate(&mut contents, size, size + 64);
        new.start_file(file.name().ok()?, SimpleFileOptions::default()).ok()?;
        new.write_all(&contents[..size]).ok()?;
    }
    Some(new.finish().ok()?.into_inner())
}
