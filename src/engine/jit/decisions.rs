//! Machine code for turns, for chance, and for a random choice among the moves on offer.

use super::calls;
use super::offers::Parts;
use super::writer::{RAX, with_word};
use super::writer::{Writer, at, emit, field};
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{FIRST_PLAYER, MOVES_MADE, MOVES_OFFERED, built_in};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Offer, Rule};
use crate::engine::rng::Rng;
use crate::limits::STEPS_PER_MOVE;
use crate::model::world::{ACTIVE, NEXT_PLAYER, TURN_NUMBER};
use dynasmrt::DynamicLabel;

impl Writer<'_> {
    /// Writes the instruction, if it is one of these.
    pub fn decision(&mut self, op: &Op) -> bool {
        match *op {
            Op::BeginTurn { player, next } => self.begin_turn(player.index() as i32, next.index() as i32),
            Op::Shuffle { zone, .. } => {
                let exit = self.exit();
                with_word!(self, zone; mov rax,);
                emit!(self; cmp QWORD [context + field!(chance)], 0; je =>exit; mov rdi, context; mov rsi, rax);
                self.call(if self.is_wide() {
                    calls::shuffle::<true> as *const ()
                } else {
                    calls::shuffle::<false> as *const ()
                });
            }
            Op::Roll { to, least, most, .. } => {
                with_word!(self, most; mov rax,);
                with_word!(self, least; sub rax,);
                emit!(self; inc rax);
                self.draw_by_chance();
                emit!(self; add rax, [words + at(least)]; mov [words + at(to)], rax);
            }
            Op::Pick { to, set, width, .. } => {
                self.count(RAX, set, set, width.into());
                self.draw_by_chance();
                emit!(self; mov rsi, words);
                self.member(at(set), width.into(), to);
            }
            Op::Ask { player, offers: [first, end], sifts: false, .. } => {
                let offers = &self.program.offers[first as usize..end as usize];
                self.draw_move(player.index() as i32);
                self.find_group(first, offers);
            }
            _ => return false,
        }
        true
    }

    /// Replaces `rax` with a number below it.
    fn draw_by_chance(&mut self) {
        let exit = self.exit();
        emit!(self; mov rcx, [context + field!(chance)]; test rcx, rcx; jz =>exit; mov rdi, rcx; mov rsi, rax);
        self.call(calls::below as *const ());
    }

    fn begin_turn(&mut self, player: i32, next: i32) {
        let [turns, active, next_player] = [TURN_NUMBER, ACTIVE, NEXT_PLAYER].map(|index| at(built_in(index)));
        let (exit, later) = (self.exit(), self.code.new_dynamic_label());
        emit!(self
            ; mov rax, [words + turns]; cmp rax, [context + field!(most_turns)]; jae =>exit
            ; test rax, rax; jnz =>later
            ; mov QWORD [words + at(FIRST_PLAYER)], player + 1
            ; =>later
            ; inc QWORD [words + turns]
            ; mov QWORD [words + active], player
            ; mov QWORD [words + next_player], next
        );
        self.forget_registers();
    }

    /// Goes on if nothing is offered. Otherwise puts a move's number in `rax`. Either way the offers are spent.
    fn draw_move(&mut self, player: i32) {
        let (exit, onward) = (self.exit(), self.onward());
        emit!(self
            ; test total, total; cmovz next_group, [context + field!(first_group)]; jz =>onward
            ; cmp QWORD [context + field!(bot_count)], player; jbe =>exit
            ; mov rax, [words + at(MOVES_MADE)]; cmp rax, [context + field!(most_moves)]; jae =>exit
        );
        // In a turn, the first player is already known.
        if self.rule() != Rule::Turn {
            let known = self.code.new_dynamic_label();
            emit!(self
                ; cmp QWORD [words + at(FIRST_PLAYER)], 0; jne =>known
                ; mov QWORD [words + at(FIRST_PLAYER)], player + 1
                ; =>known
            );
        }
        emit!(self
            ; inc QWORD [words + at(MOVES_MADE)]
            ; add [words + at(MOVES_OFFERED)], total
            ; mov rdi, [context + field!(bots)]; add rdi, player * size_of::<Rng>() as i32
            ; mov rsi, total
        );
        self.call(calls::below as *const ());
        emit!(self; mov next_group, [context + field!(first_group)]; xor total, total; mov fuel, STEPS_PER_MOVE as i32);
    }

    /// Takes move number `rax`, which is below the total of the groups, to the action that it belongs to.
    fn find_group(&mut self, first: u32, offers: &[Offer]) {
        let (again, counted) = (self.label(), self.label());
        emit!(self; mov rsi, next_group);
        if offers.len() != 1 || !offers[0].fixed.is_empty() {
            emit!(self; jmp =>counted; =>again);
            match offers
                .first()
                .map(|offer| Parts::of(offer).end)
                .filter(|&end| offers.iter().all(|offer| Parts::of(offer).end == end))
            {
                Some(length) => emit!(self; add rsi, length),
                None => emit!(self; movzx ecx, BYTE [rsi + 3]; lea rsi, [rsi + rcx * 8]),
            }
            emit!(self; =>counted; mov ecx, [rsi]; and ecx, 0xff_ffff; sub eax, ecx; jae =>again; add eax, ecx);
        }
        for (index, offer) in offers.iter().enumerate() {
            let (other, landing, parts) = (self.label(), self.labelled(offer.landing), Parts::of(offer));
            if index + 1 < offers.len() {
                emit!(self; cmp DWORD [rsi + 4], first as i32 + index as i32; jne =>other);
            }
            match offer.move_table {
                Some(table) => self.choose_from_table(offer, &parts, table),
                None => self.choose_from_pairs(offer, &parts),
            }
            for (word, &(_, to)) in offer.fixed.iter().enumerate() {
                emit!(self; mov rcx, [rsi + parts.rest + 8 * word as i32]; mov [words + at(to)], rcx);
            }
            emit!(self; jmp =>landing; =>other);
        }
    }

    fn choose_from_pairs(&mut self, offer: &Offer, parts: &Parts) {
        let [outer_width, width] = offer.widths.map(i32::from);
        if offer.free == 2 {
            emit!(self; popcnt rcx, QWORD [rsi + parts.inner]);
            (1..width).for_each(|word| emit!(self; popcnt rdx, QWORD [rsi + parts.inner + 8 * word]; add ecx, edx));
            emit!(self; xor edx, edx; div ecx);
            self.member(parts.outer, outer_width, offer.outer);
            emit!(self; mov eax, edx);
        }
        if offer.free > 0 {
            self.member(parts.inner, width, offer.inner);
        }
    }

    /// Puts member number `rax` of the set that is so many bytes from `rsi` in `to`.
    fn member(&mut self, set: i32, width: i32, to: Reg) {
        let found = self.label();
        for word in 0..width {
            emit!(self; mov rdi, [rsi + set + 8 * word]);
            if width > 1 {
                self.pass_over(word, found);
            }
        }
        self.pick_from_word(width, found, to);
    }

    /// Counts the members of `rdi`, which is that word of a set, off `rax`. Jumps if they are too many.
    fn pass_over(&mut self, word: i32, found: DynamicLabel) {
        emit!(self; popcnt rcx, rdi; mov r8d, 64 * word; sub eax, ecx; jb =>found);
    }

    fn pick_from_word(&mut self, width: i32, found: DynamicLabel, to: Reg) {
        if width > 1 {
            emit!(self; =>found; add eax, ecx);
        }
        emit!(self; xor ecx, ecx; bts rcx, rax; pdep rcx, rcx, rdi; tzcnt rcx, rcx);
        if width > 1 {
            emit!(self; add ecx, r8d);
        }
        emit!(self; mov [words + at(to)], rcx);
    }

    /// Goes through the first choices, each in `r10`, until it has passed `rax` second choices.
    fn choose_from_table(&mut self, offer: &Offer, parts: &Parts, table: u32) {
        let ([outer_width, width], found) = (offer.widths.map(i32::from), self.label());
        emit!(self; mov r11, QWORD self.program.tables[table as usize..].as_ptr() as i64);
        for outer_word in 0..outer_width {
            let (again, spent) = (self.label(), self.label());
            emit!(self; mov r9, [rsi + parts.outer + 8 * outer_word]; =>again; tzcnt r10, r9; jc =>spent; blsr r9, r9);
            if outer_word > 0 {
                emit!(self; add r10d, 64 * outer_word);
            }
            emit!(self; imul edx, r10d, 16 * width);
            for word in 0..width {
                emit!(self
                  ; mov rdi, [r11 + rdx + 8 * word]; and rdi, [rsi + parts.inner + 8 * word]
                  ; mov rcx, [r11 + rdx + 8 * (width + word)]; and rcx, [rsi + parts.rest + 8 * word]
                  ; or rdi, rcx
                );
                self.pass_over(word, found);
            }
            emit!(self; jmp =>again; =>spent);
        }
        self.pick_from_word(width.max(2), found, offer.inner);
        emit!(self; mov [words + at(offer.outer)], r10);
    }
}
