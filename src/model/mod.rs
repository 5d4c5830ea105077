//! A checked game: what it is made of, its typed rules, and what its formulas mean.

pub mod board;
pub mod eval;
pub mod example;
pub mod expr;
pub mod position;
pub mod rules;
pub mod types;
pub mod world;

pub use board::Board;
pub use expr::{Area, Expr, Fold, Local, Node, Prim};
pub use position::Position;
pub use rules::{Block, Model, Stmt, StmtKind};
pub use types::{Kind, NONE, Type, Value};
pub use world::World;
