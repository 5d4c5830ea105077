//! Lowers the tests that a decision makes on one candidate move at a time.

use super::Codegen;
use super::offering::Offering;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::op::Op;
use crate::bytecode::program::Site;
use crate::bytecode::program::Test;
use crate::lower::scope::Operand;
use crate::model::{Expr, PlayerId, Type};
use std::ops::Range;

/// An action whose moves are offered before they are tested.
pub struct Tested<'o> {
    pub offering: &'o Offering<'o>,
    pub test: Expr,
    pub offers: Range<usize>,
    pub site: Site,
}

impl Codegen<'_> {
    /// Asks, with the tests that the asking jumps to. To those, the candidates are the rounds of a loop.
    pub fn sift(&mut self, ask: Op<Label>, player: PlayerId, tested: &[Tested]) {
        let (site, declined, hoisting) = (self.out.site.clone(), self.out.label(), self.begin_loop());
        let (verdict, again) = (self.out.temporary(Type::TRUTH), self.out.here());
        self.out.emit(ask);
        self.out.jump(declined);
        self.in_rounds(&hoisting, |this| {
            tested.iter().for_each(|one| this.briefly(|this| this.test(one, player, verdict, again)))
        });
        self.out.site = site;
        self.out.place(declined);
    }

    fn test(&mut self, Tested { offering, test, offers, site }: &Tested, player: PlayerId, verdict: Reg, again: Label) {
        self.out.site = site.clone();
        let (entry, choices) = (self.out.here(), self.out.address(self.out.frames.next_temporary));
        for (choice, target) in offering.choices.iter().zip(&offering.targets) {
            self.scope[choice.local] = Some(Operand::Reg(self.out.temporary(target.ty)));
        }
        // Where every choice is fixed, the one member of the offer's set goes here.
        self.out.temporary(Type::NUMBER);
        self.with(offering.me, Some(Operand::Const(player.into())), |this| this.value_into(verdict, test));
        self.out.jump(again);
        offering.choices.iter().for_each(|choice| self.scope[choice.local] = None);
        self.out.pools.offers[offers.clone()]
            .iter_mut()
            .for_each(|offer| offer.test = Some(Test { entry, choices, verdict }));
    }
}
