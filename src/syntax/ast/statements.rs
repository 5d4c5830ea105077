//! Statements as they were written.

use super::*;

pub type Block = Vec<Stmt>;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Step(Box<Item>),
    Let(Name, Expr),
    /// Nobody sees its rolls.
    SecretLet(Name, Expr),
    Assign(Assignment, Option<Until>),
    Silence(Expr, Option<Until>),
    Call(Expr),
    /// One such as `stop` or `show(card)`, which is the call instead if an author has defined that word.
    CallOr(Expr, Box<Stmt>),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    While(Expr, Block),
    For {
        binder: Expr,
        start: Option<Expr>,
        body: Block,
    },
    Repeat(Option<Expr>, Block),
    Stop,
    Put {
        cards: Expr,
        place: Expr,
        under: bool,
        face_up: Option<bool>,
    },
    PutNew(NewCards),
    PutAway(Expr),
    /// Puts cards on the board as they are drawn.
    LayOut(Drawing),
    Deal {
        count: Expr,
        /// The cards to look for, if not those on top.
        only: Option<Expr>,
        from: Expr,
        to: Expr,
        face_up: Option<bool>,
    },
    Turn {
        cards: Expr,
        face_up: bool,
    },
    Shuffle(Expr),
    Show {
        cards: Expr,
        to: Option<Expr>,
    },
    Reveal(Expr),
    /// Tells the players which of some cards meet a condition.
    TellWhich {
        to: Expr,
        cards: Expr,
    },
    Ask {
        who: Expr,
        /// Each with the values that it is given.
        actions: Vec<(Name, Vec<Expr>)>,
        may_pass: bool,
        at_once: bool,
        otherwise: Option<Block>,
    },
    Choose(Choose),
    Announce(Name, Vec<Expr>),
    Cancel,
    Win(Expr, Name),
    Lose(Expr, Name),
    Draw(Name),
    LoseToTheGame(Name),
    KnockOut(Expr, Name),
    TakeTurn,
    /// Texts, with a formula between each and the next. Without `to`, they are for everyone.
    Say {
        texts: Vec<String>,
        values: Vec<Expr>,
        to: Option<Expr>,
    },
}

#[derive(Debug)]
pub struct Assignment {
    pub target: Expr,
    /// That of `+=` or `-=`.
    pub operator: Option<Operator>,
    pub value: Expr,
}

#[derive(Debug)]
pub enum Until {
    EndOfTurn,
    MyNextTurn(Span),
    Event(Name),
}

#[derive(Debug)]
pub struct NewCards {
    pub count: Option<Expr>,
    pub card: Name,
    pub place: Expr,
    pub under: bool,
    pub face_up: Option<bool>,
    pub owner: Option<Expr>,
}

/// A choice on the spot.
#[derive(Debug)]
pub struct Choose {
    /// Without one, `me` chooses.
    pub who: Option<Expr>,
    pub choices: Vec<Expr>,
    pub prompt: Name,
    pub may_pass: bool,
    pub body: Block,
    pub otherwise: Block,
}

/// Visits each statement in the block, however deep.
pub fn each_statement<'a>(block: &'a Block, visit: &mut dyn FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        statement.blocks().into_iter().for_each(|inner| each_statement(inner, visit));
    }
}

impl Stmt {
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StmtKind::Step(step) => step.body().into_iter().collect(),
            StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
            StmtKind::While(_, body) | StmtKind::For { body, .. } | StmtKind::Repeat(_, body) => vec![body],
            StmtKind::Ask { otherwise, .. } => otherwise.iter().collect(),
            StmtKind::Choose(choose) => vec![&choose.body, &choose.otherwise],
            _ => Vec::new(),
        }
    }
}
