//! Sets whose width is known only as the game runs. Each is given by its width and a way to get its words.
//!
//! Where the width is a constant 1, all of these come down to one operation on one word.

use crate::limits::SET_WORDS;

/// The loop has a fixed bound so that it is written out, which for so few words beats vector code.
#[inline(always)]
pub fn each_word(width: usize, mut visit: impl FnMut(usize)) {
    for index in 0..SET_WORDS {
        visit(index);
        if index + 1 >= width {
            break;
        }
    }
}

#[inline(always)]
pub fn is_empty(width: usize, word: impl Fn(usize) -> u64) -> bool {
    let mut all = 0;
    each_word(
        width,
        #[inline(always)]
        |index| all |= word(index),
    );
    all == 0
}

#[inline(always)]
pub fn count(width: usize, word: impl Fn(usize) -> u64) -> usize {
    let mut members = 0;
    each_word(
        width,
        #[inline(always)]
        |index| members += word(index).count_ones() as usize,
    );
    members
}

#[inline(always)]
pub fn first(width: usize, word: impl Fn(usize) -> u64) -> Option<usize> {
    for index in 0..width.min(SET_WORDS) {
        if let bits @ 1.. = word(index) {
            return Some(index * 64 + bits.trailing_zeros() as usize);
        }
    }
    None
}

/// The member with `skip` smaller ones before it. The set must be that large.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn nth(width: usize, word: impl Fn(usize) -> u64, mut skip: usize, has_bit_deposit: bool) -> usize {
    let mut index = 0;
    while index + 1 < width.min(SET_WORDS)
        && let Some(later) = skip.checked_sub(word(index).count_ones() as usize)
    {
        (index, skip) = (index + 1, later);
    }
    let mut bits = word(index);
    #[cfg(target_arch = "x86_64")]
    if has_bit_deposit {
        // SAFETY: `has_bit_deposit` is set only after BMI2 has been detected.
        return index * 64 + unsafe { std::arch::x86_64::_pdep_u64(1 << (skip % 64), bits) }.trailing_zeros() as usize;
    }
    for _ in 0..skip {
        bits &= bits.wrapping_sub(1);
    }
    index * 64 + bits.trailing_zeros() as usize
}

/// How many members are smaller than this one.
#[inline(always)]
pub fn rank(set: &[u64], member: usize) -> usize {
    let lower = set[member / 64] & !(u64::MAX << (member % 64));
    set[..member / 64].iter().chain([&lower]).map(|word| word.count_ones() as usize).sum()
}

/// The members in one word of a set.
#[inline(always)]
pub fn members(index: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (bits != 0).then(|| index * 64 + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        member
    })
}
