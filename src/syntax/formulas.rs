//! Builds formulas, applying precedence.

use std::iter::Peekable;

use super::ast::{Expr, ExprKind, Operator};
use super::reader::{Parts, Reader};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;

const NOT_BINDS: u8 = 6;
const COMPARISON_BINDS: u8 = 7;
const MINUS_BINDS: u8 = 11;

/// An operator and how tightly it binds.
fn operator(spelling: &str) -> (Operator, u8) {
    match spelling {
        "otherwise" => (Operator::Otherwise, 1),
        "by" => (Operator::By, 2),
        "where" => (Operator::Where, 3),
        "or" => (Operator::Or, 4),
        "and" => (Operator::And, 5),
        "==" => (Operator::Equal, COMPARISON_BINDS),
        "!=" => (Operator::NotEqual, COMPARISON_BINDS),
        "<" => (Operator::Less, COMPARISON_BINDS),
        "<=" => (Operator::LessOrEqual, COMPARISON_BINDS),
        ">" => (Operator::Greater, COMPARISON_BINDS),
        ">=" => (Operator::GreaterOrEqual, COMPARISON_BINDS),
        "in" => (Operator::In, COMPARISON_BINDS),
        ".." => (Operator::Range, 8),
        "+" => (Operator::Add, 9),
        "-" => (Operator::Subtract, 9),
        "*" => (Operator::Multiply, 10),
        "/" => (Operator::Divide, 10),
        "mod" => (Operator::Modulo, 10),
        _ => (Operator::NotIn, COMPARISON_BINDS),
    }
}

impl Reader<'_> {
    pub fn formula(&mut self, pair: Pair) -> Parsed<Expr> {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        let mut parts = Parts::of(pair);
        // Each operator or field may add a level to the tree.
        self.nested(parts.len().div_ceil(2), span, |reader| match rule {
            Rule::operand => reader.operand(parts),
            Rule::argument => {
                let value = reader.formula(parts.part())?;
                let Some(binder) = parts.after(Rule::k_for) else { return Ok(value) };
                Ok(Expr { kind: ExprKind::For(Box::new(value), Box::new(reader.formula(binder)?)), span })
            }
            _ => reader.climb(&mut parts.peekable(), 0),
        })
    }

    pub fn formulas(&mut self, pair: Pair) -> Parsed<Vec<Expr>> {
        Parts::of(pair).map(|part| self.formula(part)).collect()
    }

    pub fn optional_formula(&mut self, pair: Option<Pair>) -> Parsed<Option<Expr>> {
        pair.map(|pair| self.formula(pair)).transpose()
    }

    fn climb(&mut self, parts: &mut Peekable<Parts>, weakest: u8) -> Parsed<Expr> {
        let first = parts.next().expect("an operator has an operand");
        let mut left = if first.as_rule() == Rule::prefix {
            let inner = self.climb(parts, if first.as_str() == "-" { MINUS_BINDS } else { NOT_BINDS })?;
            let span = self.span(&first).to(inner.span);
            let kind = match first.as_str() {
                "not" => ExprKind::Not(Box::new(inner)),
                "-" => ExprKind::Negate(Box::new(inner)),
                _ => ExprKind::Call(self.name(first), vec![inner]),
            };
            Expr { kind, span }
        } else {
            self.formula(first)?
        };
        let mut compared = false;
        while let Some(pair) = parts.next_if(|next| operator(next.as_str()).1 >= weakest) {
            let (operator, binds) = operator(pair.as_str());
            if binds == COMPARISON_BINDS && std::mem::replace(&mut compared, true) {
                return Err(Diagnostic::error(self.span(&pair), "comparisons cannot be chained")
                    .hint("join two comparisons with `and`, or test a range with `x in 3..6`"));
            }
            let right = self.climb(parts, binds + 1)?;
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)), span };
        }
        Ok(left)
    }

    fn operand(&mut self, mut parts: Parts) -> Parsed<Expr> {
        let mut value = self.primary(parts.part())?;
        while let Some(part) = parts.next() {
            let mut span = value.span.to(self.span(&part));
            let kind = match (part.as_rule(), &value.kind) {
                (Rule::field, _) => {
                    let name = self.name(Parts::of(part).part());
                    if matches!(value.kind, ExprKind::Number(_)) && name.text.starts_with(|c: char| c.is_ascii_digit())
                    {
                        return Err(Diagnostic::error(span, "numbers are whole here")
                            .hint("count in halves or tenths instead, so that every value is a whole number"));
                    }
                    let mut arguments = vec![value];
                    if let Some(more) = parts.optional(Rule::arguments) {
                        span = span.to(self.span(&more));
                        arguments.extend(self.formulas(more)?);
                    }
                    ExprKind::Call(name, arguments)
                }
                (Rule::index, _) => ExprKind::Index(Box::new(value), Box::new(self.formula(Parts::of(part).part())?)),
                (_, ExprKind::Name(name)) => ExprKind::Call(name.clone(), self.formulas(part)?),
                _ => {
                    return Err(Diagnostic::error(self.span(&part), "only a name can be followed by brackets").hint(
                        "is an operator missing before them? To lay a pattern on a cell, write `around(cell, pattern)`",
                    ));
                }
            };
            value = Expr { kind, span };
        }
        Ok(value)
    }

    fn primary(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::group => self.formula(Parts::of(pair).part())?.kind,
            Rule::list => ExprKind::List(self.formulas(pair)?),
            Rule::conditional => {
                let mut parts = Parts::of(pair);
                let mut next = || self.formula(parts.required(Rule::formula)).map(Box::new);
                ExprKind::If(next()?, next()?, next()?)
            }
            _ if pair.as_str().bytes().all(|byte| byte.is_ascii_digit()) => match pair.as_str().parse::<i32>() {
                Ok(number) => ExprKind::Number(number.into()),
                Err(_) => {
                    return Err(Diagnostic::error(span, "this number is too large")
                        .hint(format!("the largest is {}", i32::MAX)));
                }
            },
            _ => ExprKind::Name(self.name(pair)),
        };
        Ok(Expr { kind, span })
    }
}
