//! A checked game: what it is made of, its typed rules, and what its formulas mean.

pub mod board;
mod build;
pub mod design;
pub mod eval;
pub mod example;
mod expr;
pub mod fingerprint;
pub mod ids;
pub mod meaning;
pub mod network;
mod onlooker;
mod position;
mod prim;
pub mod reading;
pub mod rules;
pub mod secrecy;
pub mod stats;
pub mod strategy;
pub mod trials;
pub mod types;
pub mod world;

pub use board::Board;
pub use expr::{Expr, Local, Node};
pub use ids::{CardId, PlaceId, PlayerId, VariableId, ZoneId};
pub use position::Position;
pub use prim::{Area, Fold, Prim};
pub use rules::{Block, Model, Stmt, StmtKind};
pub use types::{Kind, NONE, Type, Value};
pub use world::World;
