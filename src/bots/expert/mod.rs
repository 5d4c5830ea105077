//! `expert`: learns a game by playing itself, and then plays it with or without search.

mod brain;
mod cache;
mod curiosity;
mod kernels;
mod layer;
mod network;
mod player;
mod playouts;
mod school;
mod self_play;
mod training;
mod tree;
mod vocabulary;

pub use player::Expert;
pub use school::{Schooling, Studied};
pub use training::Progress;

#[inline]
pub fn tune(name: &'static str, usual: f32) -> f32 {
    static ALL: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::var("T").unwrap_or_default().split(',').filter_map(|pair| pair.split_once('=')).map(|(a, b)| (a.to_string(), b.parse().unwrap())).collect()
    });
    ALL.iter().find(|one| one.0 == name).map_or(usual, |one| one.1)
}
