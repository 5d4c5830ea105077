//! Reads files of bounded size, and writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::diagnostic::Diagnostic;

/// The bytes of a file that is no larger than `most_bytes`.
pub fn read(path: &Path, most_bytes: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let cause = match File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length <= most_bytes => return Ok(bytes),
        Ok(_) => format!("it is larger than {most_bytes} bytes"),
        Err(error) if error.kind() == ErrorKind::NotFound => "there is no such file".to_string(),
        Err(error) => cause(&error),
    };
    Err(Diagnostic::unplaced(format!("cannot read `{}`: {cause}", path.display())))
}

/// The next line without its end, or `None` after the last. Of a line that is too long, one byte too many is read.
pub fn read_line(input: &mut impl BufRead, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input.take(most_bytes as u64 + 1).read_until(b'\n', &mut line)?;
    line.pop_if(|last| *last == b'\n');
    Ok((length > 0).then_some(line))
}

/// Replaces the file, or leaves it as it was. It keeps its permissions, and a link to it stays a link.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = draft(path).and_then(|draft| match draft {
        Draft::Descriptor(mut file) => file.write_all(bytes),
        Draft::Device => File::options().append(true).open(path)?.write_all(bytes),
        Draft::Beside { mut file, target } => {
            fill(&mut file, bytes)?;
            file.persist(&target).map_err(|failure| failure.error)?;
            sync_folder_of(&target)
        }
    });
    written.map_err(|error| unwritable(path, &error))
}

/// Writes a file that gets its name only once it is whole, and only if nothing has that name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = scratch_beside(path)?;
    fill(&mut file, bytes)?;
    file.persist_noclobber(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

fn fill(file: &mut NamedTempFile, bytes: &[u8]) -> io::Result<()> {
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()
}

/// A new name is on the disk only once its folder is. Some systems cannot open a folder, and some cannot sync one.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    let Ok(folder) = File::open(folder_of(path)) else { return Ok(()) };
    folder.sync_all().or_else(|error| match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported | ErrorKind::PermissionDenied => Ok(()),
        _ => Err(error),
    })
}

/// Whether writing to one path would replace what is, or will be, at the other.
pub fn are_one(path: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let target = links(path).last()?;
        Some(folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
    };
    let existing = |path: &Path| path.canonicalize().ok().or_else(|| place(path));
    !is_device(path) && existing(path).is_some_and(|found| Some(found) == existing(other))
}

/// Finds out whether [`write()`] could begin, and would spare rule files and the `inputs`. Changes nothing.
pub fn check_destination(path: &Path, inputs: &[&Path]) -> Result<(), Diagnostic> {
    let is_rules = path.extension().is_some_and(|end| end == "rules") && path.is_file();
    if is_rules || inputs.iter().any(|input| are_one(path, input)) {
        let what = if is_rules { "a rule file" } else { "a file that this command reads" };
        return Err(Diagnostic::unplaced(format!("writing `{}` would destroy {what}", path.display()))
            .hint("choose another name"));
    }
    let tried = draft(path).and_then(|draft| match draft {
        Draft::Descriptor(mut file) => file.write(&[]).map(drop),
        // Opening a pipe would wait for its reader, and closing it would send the reader away.
        Draft::Device if !fs::metadata(path).is_ok_and(|found| is_character_device(&found)) => Ok(()),
        Draft::Device => File::options().append(true).open(path)?.write(&[]).map(drop),
        // A full disk still has room for an empty file.
        Draft::Beside { mut file, .. } => file.as_file_mut().write_all(&[0]),
    });
    tried.map_err(|error| unwritable(path, &error))
}

fn is_character_device(found: &fs::Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::FileTypeExt::is_char_device(&found.file_type()),
        _ => !found.is_file(),
    }
}

/// Whether the path is a terminal, a pipe or an open stream such as `/dev/stdout`, where each write adds to the last.
pub fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) || descriptor_at(path).is_some()
}

/// The file descriptor of this process that the path leads to, as `/dev/stdout` leads to 1.
fn descriptor_at(path: &Path) -> Option<i32> {
    let own = ["/dev/fd", "/proc/self/fd"].map(|folder| Path::new(folder).canonicalize().ok());
    links(path).find_map(|link| {
        let number: u16 = link.file_name()?.to_str()?.parse().ok()?;
        own.contains(&Some(folder_of(&link).canonicalize().ok()?)).then_some(number.into())
    })
}

/// Opening its path afresh would give a second offset in the file, and what is written at one would overwrite the other's.
#[cfg(unix)]
fn duplicate(descriptor: i32) -> io::Result<File> {
    use rustix::fs::{OFlags, fcntl_getfl};
    use rustix::io::{FdFlags, fcntl_getfd};
    // SAFETY: it is not -1, and only its flags are read until they show that it was inherited. Nothing closes those.
    let borrowed = unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) };
    let is_inherited = fcntl_getfd(borrowed).is_ok_and(|flags| !flags.contains(FdFlags::CLOEXEC));
    if !is_inherited || !fcntl_getfl(borrowed)?.intersects(OFlags::WRONLY | OFlags::RDWR) {
        return Err(io::Error::other("it is not open for writing"));
    }
    Ok(borrowed.try_clone_to_owned()?.into())
}

enum Draft {
    #[cfg_attr(not(unix), allow(dead_code))]
    Descriptor(File),
    Device,
    /// An empty file in the target's folder, so that renaming it cannot fail halfway.
    Beside {
        file: NamedTempFile,
        target: PathBuf,
    },
}

/// The path, and each that its chain of links leads to.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const LONGEST_CHAIN: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_path_buf()), next).take(LONGEST_CHAIN)
}

fn draft(path: &Path) -> io::Result<Draft> {
    #[cfg(unix)]
    if let Some(descriptor) = descriptor_at(path) {
        return duplicate(descriptor).map(Draft::Descriptor);
    }
    if is_device(path) {
        return Ok(Draft::Device);
    }
    let permissions = match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is marked read-only")),
        Ok(found) => Some(found.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("that is not the name of a file"));
    }
    let target = links(path).last().unwrap_or_default();
    let file = scratch_beside(&target)?;
    permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
    Ok(Draft::Beside { file, target })
}

/// Where things are kept that can be made again.
pub fn cache_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("houserule"));
    std::env::var_os("HOUSERULE_CACHE").filter(|name| !name.is_empty()).map(PathBuf::from).or_else(usual)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made like any other file, since the library's own would be for its owner's eyes only.
fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".houserule-").make_in(folder_of(path), |path| File::create_new(path))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::unplaced(format!("cannot write `{}`: {}", path.display(), cause(error)))
}

/// Why a file could not be read or written, in plain words.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "its folder does not exist",
        ErrorKind::IsADirectory => "it is a folder, not a file",
        ErrorKind::PermissionDenied => "permission is denied",
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full",
        ErrorKind::FileTooLarge => "it would be larger than a file may be here",
        _ => return error.to_string(),
    }
    .to_string()
}
