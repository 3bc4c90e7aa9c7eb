//! The words that a domain such as `[A-Z][a-z]{0,9}` holds.

use super::expression::Expression;

pub struct Piece {
    pub letters: Letters,
    pub shortest: Expression,
    pub longest: Expression,
}

pub struct Letters {
    /// In the order in which they were written, and there is at least one.
    pub listed: Vec<u8>,
    is_member: [bool; 256],
}

impl Letters {
    pub fn new(mut listed: Vec<u8>) -> Self {
        let mut is_member = [false; 256];
        listed.retain(|&letter| !std::mem::replace(&mut is_member[usize::from(letter)], true));
        Self { listed, is_member }
    }

    #[inline]
    pub fn contains(&self, letter: u8) -> bool {
        self.is_member[usize::from(letter)]
    }
}

/// `lengths` are the least and the greatest length of each piece.
pub fn matches(pieces: &[Piece], lengths: &[(usize, usize)], word: &[u8]) -> bool {
    if let ([piece], [(shortest, longest)]) = (pieces, lengths) {
        return (*shortest..=*longest).contains(&word.len())
            && word.iter().all(|&letter| piece.letters.contains(letter));
    }
    // This tells at which places the pieces so far can end, so that no word takes backtracking.
    let mut can_end = vec![false; word.len() + 1];
    can_end[0] = true;
    for (piece, &(shortest, longest)) in pieces.iter().zip(lengths) {
        let can_start = can_end.clone();
        let (mut run_start, mut latest_start) = (0, None);
        for end in 0..=word.len() {
            if end > 0 && !piece.letters.contains(word[end - 1]) {
                run_start = end;
            }
            if end >= shortest && can_start[end - shortest] {
                latest_start = Some(end - shortest);
            }
            can_end[end] =
                latest_start.is_some_and(|start| start >= run_start && end - start <= longest);
        }
    }
    can_end[word.len()]
}
