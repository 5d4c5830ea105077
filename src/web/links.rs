//! The private links of a table that friends are invited to. Whoever has a seat's link has that seat.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, PoisonError, RwLock};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use qrcode::{EcLevel, QrCode};
use rand::TryRng;
use sha2::{Digest, Sha256};

use crate::bits::Bits;
use crate::model::PlayerId;

const TOKEN_BYTES: usize = 16;

/// Its clones share the tokens, so that the server can turn a stranger away without troubling the room.
#[derive(Clone)]
pub struct Links {
    /// How every link begins, such as `http://192.168.1.20:7420`.
    origin: String,
    tokens: Arc<RwLock<BTreeMap<PlayerId, String>>>,
}

impl Links {
    pub fn new(origin: String) -> Self {
        Self { origin, tokens: Arc::default() }
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Gives each of these players a link if they have none, and takes away all others.
    pub fn keep_for(&self, players: Bits) -> io::Result<()> {
        let mut tokens = self.tokens.write().unwrap_or_else(PoisonError::into_inner);
        tokens.retain(|&player, _| players.contains(player));
        for player in players.players() {
            let mut secret = [0; TOKEN_BYTES];
            rand::rngs::SysRng.try_fill_bytes(&mut secret).map_err(io::Error::other)?;
            tokens.entry(player).or_insert_with(|| BASE64_URL_SAFE_NO_PAD.encode(secret));
        }
        Ok(())
    }

    pub fn revoke(&self, player: PlayerId) {
        self.tokens.write().unwrap_or_else(PoisonError::into_inner).remove(&player);
    }

    /// Hashes are compared, so that the time taken says nothing of a token.
    pub fn seat_of(&self, token: &str) -> Option<PlayerId> {
        let (tokens, wanted) = (self.tokens.read().unwrap_or_else(PoisonError::into_inner), Sha256::digest(token));
        tokens.iter().find(|(_, own)| Sha256::digest(own) == wanted).map(|(&player, _)| player)
    }

    pub fn all(&self) -> Vec<(PlayerId, String)> {
        let tokens = self.tokens.read().unwrap_or_else(PoisonError::into_inner);
        tokens.iter().map(|(&player, token)| (player, format!("{}/seat/{token}/", self.origin))).collect()
    }
}

/// The rows of the link's QR code, each true where it is dark. They have the margin that a reader needs.
pub fn qr_code(link: &str) -> Vec<Vec<bool>> {
    const MARGIN: usize = 3;
    let Ok(code) = QrCode::with_error_correction_level(link, EcLevel::L) else { return Vec::new() };
    let is_dark = |x: usize, y: usize| {
        let inside = |at: usize| at.checked_sub(MARGIN).filter(|&at| at < code.width());
        inside(x).zip(inside(y)).is_some_and(|at| code[at] == qrcode::Color::Dark)
    };
    let across = || 0..code.width() + 2 * MARGIN;
    across().map(|y| across().map(|x| is_dark(x, y)).collect()).collect()
}
