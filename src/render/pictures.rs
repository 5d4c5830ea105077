//! The pictures on cards. Nothing else reads a file that a rule file names for showing.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::model::design::{Design, PathPiece};
use crate::model::world::Face;
use crate::model::{CardId, World};
use crate::{files, limits};

/// How each kind begins, with `?` for any byte. None of them can hold a script, as SVG can.
const KINDS: [(&[u8], &str); 4] = [
    (b"\x89PNG\r\n\x1a\n", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"GIF8", "image/gif"),
    (b"RIFF????WEBP", "image/webp"),
];

pub struct Picture {
    /// A hash of its bytes.
    pub id: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Pictures {
    pub by_face: BTreeMap<usize, Arc<Picture>>,
    /// For each that could not be read. Its card goes without.
    pub warnings: Vec<Diagnostic>,
}

/// The one that counts for a card.
pub fn design_of(world: &World, card: CardId) -> Option<&Design> {
    world.designs.iter().rfind(|design| design.cards.contains(card))
}

impl Pictures {
    pub fn load(game: &Game) -> Self {
        let (world, mut pictures) = (&game.model().world, Self::default());
        let (mut known, mut room) = (HashMap::<PathBuf, Option<Arc<Picture>>>::new(), limits::ALL_PICTURE_BYTES);
        for (card, face) in world.cards.iter_enumerated().map(|(card, one)| (card, one.face)) {
            let Some(written) = design_of(world, card).and_then(|design| design.picture.as_ref()) else { continue };
            let folder = files::folder_of(Path::new(&game.sources.file(written.span).path));
            let paths = paths(&world.faces[face], &written.pieces);
            let Some(path) = paths.iter().find(|path| folder.join(path).exists()).or(paths.first()) else { continue };
            let picture = known.entry(folder.join(path)).or_insert_with(|| {
                let read = read(folder, path, room).inspect(|picture| room -= picture.bytes.len());
                let warning = |cause: String| {
                    Diagnostic::warning(written.span, format!("`{}` goes without its picture", world.card_name(card)))
                        .label(cause)
                };
                read.map_err(|cause| pictures.warnings.push(warning(cause))).ok().map(Arc::new)
            });
            pictures.by_face.extend(picture.clone().map(|picture| (face, picture)));
        }
        pictures
    }
}

/// The path with the name as it was typed, and as rules write it. A card with a blank cell has none.
fn paths(face: &Face, pieces: &[PathPiece]) -> Vec<String> {
    let path = |name: &String| {
        let piece = |piece: &PathPiece| match piece {
            PathPiece::Text(text) => Some(text.replace('\\', "/")),
            PathPiece::Name => Some(name.clone()),
            PathPiece::Cell(property) => {
                Some(face.printed.iter().find(|cell| cell.property == *property)?.typed.replace('\\', "/"))
            }
        };
        pieces.iter().map(piece).collect::<Option<String>>()
    };
    face.title.iter().chain(&face.spellings[..1]).filter_map(path).collect()
}

fn read(folder: &Path, path: &str, room: usize) -> Result<Picture, String> {
    let outside = || format!("`{path}` is outside the folder of this rule file");
    if Path::new(path).has_root() {
        return Err(outside());
    }
    // Links are followed first, so that none can lead out.
    let (Ok(folder), Ok(file)) = (folder.canonicalize(), folder.join(path).canonicalize()) else {
        return Err(format!("there is no file `{path}`"));
    };
    if !file.starts_with(folder) {
        return Err(outside());
    } else if !file.is_file() {
        return Err(format!("`{path}` is not a file"));
    }
    let bytes = files::read(&file, limits::PICTURE_BYTES).map_err(|error| error.message)?;
    if bytes.len() > room {
        return Err(format!("a game's pictures can have at most {} bytes in all", limits::ALL_PICTURE_BYTES));
    }
    let begins_so = |start: &[u8]| {
        bytes.len() >= start.len() && start.iter().zip(&bytes).all(|(wanted, byte)| wanted == byte || *wanted == b'?')
    };
    let kind = KINDS.iter().find(|(start, _)| begins_so(start));
    let (_, media_type) = kind.ok_or_else(|| format!("`{path}` is not a PNG, JPEG, GIF or WebP picture"))?;
    let id = Sha256::digest(&bytes)[..12].iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(Picture { id, media_type, bytes })
}
