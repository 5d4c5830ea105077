//! Builds statements and blocks.

use pest::Parser;

use super::ast::*;
use super::reader::{Parts, Reader};
use super::{Grammar, Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

impl Reader<'_> {
    pub fn body(&mut self, pair: Pair) -> Parsed<Block> {
        self.nested(1, self.span(&pair), |reader| {
            let (mut block, mut parts) = (Block::new(), Parts::of(pair));
            parts.has(Rule::colon);
            while let Some((description, statement)) = parts.described() {
                let statement = Parts::of(statement).part();
                match description {
                    _ if statement.as_rule() == Rule::step => reader.note_declaration(description, &statement),
                    Some(text) => return Err(undescribable(reader.span(&Parts::of(text).part()))),
                    None => {}
                }
                let statement = reader.statement(statement)?;
                if let Some(above) = block.last() {
                    reader.refuse_misleading_indent(above, &statement)?;
                }
                block.push(statement);
            }
            Ok(block)
        })
    }

    /// A colon takes one statement, so a second one indented below it would silently fall outside.
    fn refuse_misleading_indent(&self, above: &Stmt, next: &Stmt) -> Parsed<()> {
        let indent = |span: Span| width(self.line_before(span));
        let ends_in_colon_body = !above.blocks().is_empty() && !self.text[..above.span.end as usize].ends_with('}');
        if ends_in_colon_body && indent(next.span) > indent(above.span) {
            return Err(Diagnostic::error(
                next.span,
                "this line is indented as if it belonged to the one above, but does not",
            )
            .also(Span { end: above.span.start + 1, ..above.span }, "the `:` here takes only one statement")
            .hint("to group several statements, put `{` in place of the `:` and `}` after the last"));
        }
        Ok(())
    }

    /// An `else` joins the nearest `if`, so one that is lined up with an outer `if` would mislead.
    fn refuse_misleading_else(&self, own_if: Span, word: Span) -> Parsed<()> {
        let indent = |span: Span| {
            let line = self.line_before(span);
            width(&line[..line.len() - line.trim_start().len()])
        };
        let line_start = |span: Span| span.start as usize - self.line_before(span).len();
        let seems_its_own = |outer: &&Span| {
            indent(**outer) == indent(word)
                && (indent(own_if) != indent(word) || line_start(own_if) == line_start(**outer))
        };
        match self.open_ifs.iter().rfind(seems_its_own).filter(|_| self.line_before(word).trim().is_empty()) {
            Some(outer) => {
                Err(Diagnostic::error(word, "this `else` is lined up with one `if`, but belongs to another")
                    .also(*outer, "it is lined up with this one")
                    .also(own_if, "but it belongs to this, the nearest")
                    .hint(
                        "put `{` and `}` round the body of the outer `if`, with the `else` inside them or after them",
                    ))
            }
            None => Ok(()),
        }
    }

    fn line_before(&self, span: Span) -> &str {
        self.text[..span.start as usize].rsplit('\n').next().unwrap_or_default()
    }

    fn if_else(&mut self, keyword: Span, parts: &mut Parts) -> Parsed<StmtKind> {
        let condition = self.next_formula(parts)?;
        self.open_ifs.push(keyword);
        let then = self.body(parts.part())?;
        self.open_ifs.pop();
        let Some(word) = parts.optional(Rule::k_else) else {
            return Ok(StmtKind::If { condition, then, otherwise: Block::new() });
        };
        self.refuse_misleading_else(keyword, self.span(&word))?;
        let otherwise = match parts.optional(Rule::if_else) {
            Some(chained) => vec![self.nested(1, keyword, |reader| reader.statement(chained))?],
            None => self.body(parts.part())?,
        };
        Ok(StmtKind::If { condition, then, otherwise })
    }

    pub fn binding(&mut self, pair: Pair) -> Parsed<(Name, Expr)> {
        let mut parts = Parts::of(pair);
        Ok((self.name(parts.part()), self.next_formula(&mut parts)?))
    }

    pub fn next_formula(&mut self, parts: &mut Parts) -> Parsed<Expr> {
        self.formula(parts.required(Rule::formula))
    }

    fn statement(&mut self, pair: Pair) -> Parsed<Stmt> {
        let statement = self.plain_statement(pair.clone())?;
        let span = statement.span;
        Ok(match self.as_call(pair)? {
            Some(kind) => Stmt { kind: StmtKind::CallOr(Expr { kind, span }, Box::new(statement)), span },
            None => statement,
        })
    }

    /// A keyword, alone or with something in brackets, read as the use of a definition of that name.
    fn as_call(&mut self, statement: Pair) -> Parsed<Option<ExprKind>> {
        if statement.as_rule() == Rule::assignment_or_call {
            return Ok(None);
        }
        Ok(match &Parts::of(statement).collect::<Vec<_>>()[..] {
            [word] => Some(ExprKind::Name(self.name(word.clone()))),
            [word, value] if is_bracketed(value) => {
                Some(ExprKind::Call(self.name(word.clone()), vec![self.formula(value.clone())?]))
            }
            _ => None,
        })
    }

    fn plain_statement(&mut self, pair: Pair) -> Parsed<Stmt> {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        let mut parts = Parts::of(pair);
        let first = parts.part();
        let parts = &mut parts;
        let kind = match rule {
            Rule::step => {
                let name = self.name(parts.part());
                let kind = ItemKind::Step { anchor: None, body: self.body(parts.part())? };
                StmtKind::Step(Box::new(Item::new(Namespace::Step, name, kind)))
            }
            Rule::let_value if parts.has(Rule::k_secret) => {
                self.binding(parts.part()).map(|(name, value)| StmtKind::SecretLet(name, value))?
            }
            Rule::let_value => self.binding(parts.part()).map(|(name, value)| StmtKind::Let(name, value))?,
            Rule::if_else => self.if_else(self.span(&first), parts)?,
            Rule::while_loop => StmtKind::While(self.next_formula(parts)?, self.body(parts.part())?),
            Rule::for_loop => StmtKind::For {
                binder: self.next_formula(parts)?,
                start: if parts.has(Rule::k_starting) { Some(self.next_formula(parts)?) } else { None },
                body: self.body(parts.part())?,
            },
            Rule::repeat_loop => {
                StmtKind::Repeat(self.optional_formula(parts.optional(Rule::formula))?, self.body(parts.part())?)
            }
            Rule::stop => StmtKind::Stop,
            Rule::put => self.put(parts)?,
            Rule::deal => StmtKind::Deal {
                count: self.next_formula(parts)?,
                only: self.optional_formula(parts.after(Rule::k_of))?,
                from: self.next_formula(parts)?,
                to: self.next_formula(parts)?,
                face_up: parts.next().map(is_up),
            },
            Rule::turn_over => StmtKind::Turn { cards: self.next_formula(parts)?, face_up: is_up(parts.part()) },
            Rule::shuffle => StmtKind::Shuffle(self.next_formula(parts)?),
            Rule::show => {
                StmtKind::Show { cards: self.next_formula(parts)?, to: self.optional_formula(parts.after(Rule::k_to))? }
            }
            Rule::reveal => StmtKind::Reveal(self.next_formula(parts)?),
            Rule::silence => StmtKind::Silence(self.next_formula(parts)?, self.until(parts)),
            Rule::ask => self.ask(parts)?,
            Rule::choose => self.choose(None, parts)?,
            Rule::announce => {
                let event = self.name(parts.part());
                StmtKind::Announce(event, parts.next().map_or(Ok(Vec::new()), |values| self.formulas(values))?)
            }
            Rule::cancel => StmtKind::Cancel,
            Rule::ending => match first.as_rule() {
                Rule::k_win => StmtKind::Win(self.next_formula(parts)?, self.name(parts.part())),
                Rule::k_lose if parts.has(Rule::k_to) => StmtKind::LoseToTheGame(self.name(parts.required(Rule::text))),
                Rule::k_lose => StmtKind::Lose(self.next_formula(parts)?, self.name(parts.part())),
                _ => StmtKind::Draw(self.name(parts.part())),
            },
            Rule::take_turn => StmtKind::TakeTurn,
            Rule::lay_out => StmtKind::LayOut(self.drawing(parts.part())),
            Rule::say => self.say(parts.part(), None)?,
            Rule::tell => {
                let to = self.next_formula(parts)?;
                match parts.after(Rule::k_which) {
                    Some(cards) => StmtKind::TellWhich { to, cards: self.formula(cards)? },
                    None => self.say(parts.part(), Some(to))?,
                }
            }
            Rule::knock_out => StmtKind::KnockOut(self.next_formula(parts)?, self.name(parts.part())),
            _ if parts.len() == 0 => StmtKind::Call(self.formula(first)?),
            _ => StmtKind::Assign(self.assignment(first, parts)?, self.until(parts)),
        };
        Ok(Stmt { kind, span })
    }

    pub fn assignment(&mut self, target: Pair, parts: &mut Parts) -> Parsed<Assignment> {
        let operator = match parts.part().as_rule() {
            Rule::plus_equals => Some(Operator::Add),
            Rule::minus_equals => Some(Operator::Subtract),
            _ => None,
        };
        Ok(Assignment { target: self.formula(target)?, operator, value: self.next_formula(parts)? })
    }

    fn until(&self, parts: &mut Parts) -> Option<Until> {
        let until = parts.optional(Rule::until)?;
        let (span, moment) = (self.span(&until), Parts::of(until).nth(1)?);
        Some(match moment.as_rule() {
            Rule::k_end => Until::EndOfTurn,
            Rule::k_my => Until::MyNextTurn(span),
            _ => Until::Event(self.name(moment)),
        })
    }

    fn put(&mut self, parts: &mut Parts) -> Parsed<StmtKind> {
        let what = parts.part();
        if parts.has(Rule::k_away) {
            return self.formula(what).map(StmtKind::PutAway);
        }
        let (under, place) = (parts.has(Rule::k_under), self.next_formula(parts)?);
        let face_up = parts.optional(Rule::face).map(is_up);
        if what.as_rule() == Rule::formula {
            return Ok(StmtKind::Put { cards: self.formula(what)?, place, under, face_up });
        }
        let mut new = Parts::of(what);
        let (count, card) = (self.optional_formula(new.optional(Rule::operand))?, self.name(new.required(Rule::name)));
        let owner = self.optional_formula(parts.after(Rule::k_for))?;
        Ok(StmtKind::PutNew(NewCards { count, card, place, under, face_up, owner }))
    }

    fn ask(&mut self, parts: &mut Parts) -> Parsed<StmtKind> {
        let who = self.next_formula(parts)?;
        parts.part();
        if let Some(choose) = parts.optional(Rule::choose) {
            let mut parts = Parts::of(choose);
            parts.part();
            return self.choose(Some(who), &mut parts);
        }
        let mut actions = Vec::new();
        while let Some(name) = parts.optional(Rule::name) {
            let values = parts.optional(Rule::arguments).map_or(Ok(Vec::new()), |values| self.formulas(values))?;
            actions.push((self.name(name), values));
        }
        Ok(StmtKind::Ask {
            who,
            actions,
            may_pass: parts.after(Rule::k_or).is_some(),
            at_once: parts.after(Rule::k_at).is_some(),
            otherwise: parts.after(Rule::k_otherwise).map(|body| self.body(body)).transpose()?,
        })
    }

    fn choose(&mut self, who: Option<Expr>, parts: &mut Parts) -> Parsed<StmtKind> {
        let choices: Vec<Pair> = std::iter::from_fn(|| parts.optional(Rule::formula)).collect();
        Ok(StmtKind::Choose(Choose {
            who,
            choices: choices.into_iter().map(|choice| self.formula(choice)).collect::<Parsed<_>>()?,
            prompt: self.name(parts.part()),
            may_pass: parts.after(Rule::k_or).is_some(),
            body: self.body(parts.part())?,
            otherwise: parts.after(Rule::k_otherwise).map_or(Ok(Block::new()), |body| self.body(body))?,
        }))
    }

    /// Splits `"{me} takes {card}"` into texts and formulas.
    fn say(&mut self, quoted: Pair, to: Option<Expr>) -> Parsed<StmtKind> {
        let whole = quoted.as_str();
        let start = quoted.as_span().start();
        let mut at = whole.chars().next().map_or(0, char::len_utf8);
        let end = whole.char_indices().next_back().map_or(0, |(index, _)| index);
        let (mut texts, mut values) = (Vec::new(), Vec::new());
        while let Some(open) = whole[at..end].find('{').map(|index| at + index) {
            let close = whole[open..end].find('}').map(|index| open + index);
            let parsed =
                close.and_then(|close| Grammar::parse(Rule::lone_formula, &whole[open + 1..close]).ok()?.next());
            let (Some(close), Some(parsed)) = (close, parsed) else {
                let span = Span::new(self.file, start + open, start + close.map_or(end, |close| close + 1));
                return Err(Diagnostic::error(span, "expected a formula between `{` and `}`")
                    .hint("for example: say \"{me} takes {card}\"")
                    .hint("for more on what is wrong with a formula, give it a `let` of its own"));
            };
            texts.push(crate::source::printable(&whole[at..open]));
            self.offset = start + open + 1;
            let value = self.formula(Parts::of(parsed).part());
            self.offset = 0;
            values.push(value?);
            at = close + 1;
        }
        texts.push(crate::source::printable(&whole[at..end]));
        Ok(StmtKind::Say { texts, values, to })
    }
}

/// Whether a formula is one pair of round brackets with its contents.
fn is_bracketed(formula: &Pair) -> bool {
    let mut parts = formula.clone().into_inner();
    formula.as_rule() == Rule::group || (parts.len() == 1 && parts.any(|only| is_bracketed(&only)))
}

fn width(text: &str) -> usize {
    text.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

fn is_up(face: Pair) -> bool {
    face.into_inner().any(|word| word.as_rule() == Rule::k_up)
}

fn undescribable(description: Span) -> Diagnostic {
    Diagnostic::error(description, "a text on a line of its own is a description, and only a step can have one here")
        .hint("to describe what follows, make it a step: `step NAME { ... }`")
        .hint("to tell it to the players as the game goes, put `say` before it")
}
