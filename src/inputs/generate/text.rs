//! Draws single words that meet the constraints on their variables.

use rand::RngExt;
use rand::seq::index;

use super::constraints::{Constraints, QuotaRelation};
use super::sampler::Sampler;
use super::shares::Loop;
use super::words;
use crate::inputs::expression::{Expression, Variable};
use crate::inputs::pattern::{self, Piece};
use crate::inputs::value::Value;

impl Sampler<'_> {
    pub(super) fn piece_lengths(&self, pieces: &[Piece]) -> Option<Vec<(usize, usize)>> {
        let mut lengths = Vec::new();
        self.scope.piece_lengths(pieces, &mut lengths)?;
        Some(lengths)
    }

    /// The word is to hold the letter of each quota as often as its share says.
    pub(super) fn word(
        &mut self,
        pieces: &[Piece],
        variable: Variable,
        shares: &[usize],
    ) -> Option<Value> {
        let limits = self.piece_lengths(pieces)?;
        let owed: usize = shares
            .iter()
            .fold(0, |sum, &share| sum.saturating_add(share));
        let mut lengths = Vec::new();
        for &(shortest, longest) in &limits {
            let mut range = [shortest.max(owed.min(longest)).into(), longest.into()];
            if pieces.len() == 1 {
                self.apply_budgets(variable, &mut range)?;
            }
            let range = (range[0].as_count()?, range[1].as_count()?);
            let room = self.room
                / self
                    .frames
                    .last()
                    .filter(|frame| frame.block == Loop::LIST)
                    .map_or(1, |list| list.rounds);
            lengths.push(self.length(self.strategies[variable].count, range, room)?);
        }
        let mut word = self
            .borrowed(pieces, &limits, lengths.iter().sum(), variable)
            .unwrap_or_default();
        let quotas = &self.constraints[variable].quotas;
        if word.is_empty() {
            for (piece, &length) in pieces.iter().zip(&lengths) {
                let is_barred = |letter: &u8| {
                    quotas.iter().any(|quota| {
                        quota.relation != QuotaRelation::AtLeast
                            && quota.wanted.as_text() == Some(&[*letter])
                    })
                };
                let free: Vec<_> = piece
                    .letters
                    .listed
                    .iter()
                    .copied()
                    .filter(|letter| !is_barred(letter))
                    .collect();
                let allowed = if free.is_empty() {
                    &piece.letters.listed
                } else {
                    &free
                };
                self.strategies[variable].words.add_letters(
                    &mut word,
                    allowed,
                    length,
                    self.random,
                );
            }
            words::tidy_spaces(&mut word, &pieces[0].letters.listed);
        }
        let mut places = index::sample(self.random, word.len(), owed.min(word.len())).into_iter();
        for (quota, &share) in quotas.iter().zip(shares) {
            if let Some(&[letter]) = quota.wanted.as_text() {
                places
                    .by_ref()
                    .take(share)
                    .for_each(|place| word[place] = letter);
            }
        }
        self.mirror_letters(&mut word);
        let word = self.respelled(word, pieces, variable)?;
        let word = self.with_property(Value::text(word));
        pattern::matches(pieces, &limits, word.as_text()?).then_some(word)
    }

    /// Changes the letters that break a condition such as `s[i] != s[i-1]`, from the first on.
    fn respelled(
        &mut self,
        word: Vec<u8>,
        pieces: &[Piece],
        variable: Variable,
    ) -> Option<Vec<u8>> {
        let is_letter = &mut |part: &Expression| matches!(part, Expression::Letter(sides) if sides[0] == Expression::Current(variable));
        let is_by_letters = |condition: &Expression| {
            !condition
                .any(&mut |part| matches!(part, Expression::Length(_) | Expression::Aggregate(_)))
        };
        let tests: Vec<_> = self
            .tests(variable)
            .filter(|test| test.condition.any(is_letter) && is_by_letters(&test.condition))
            .collect();
        if tests.is_empty() {
            return Some(word);
        }
        self.scope.suppose(variable, Some(Value::text([])));
        for (place, drawn) in word.into_iter().enumerate() {
            let letters = &pieces
                .iter()
                .find(|piece| piece.letters.contains(drawn))?
                .letters
                .listed;
            let others = letters
                .iter()
                .cycle()
                .skip(self.random.random_range(0..letters.len()))
                .take(letters.len());
            for &letter in [drawn].iter().chain(others) {
                let so_far = self.scope.word_mut(variable)?;
                so_far.truncate(place);
                so_far.push(letter);
                if tests.iter().all(|test| {
                    self.scope.may_hold(
                        &test.condition,
                        place.saturating_sub(test.lookahead)..place + 1,
                    )
                }) {
                    break;
                }
            }
        }
        self.scope.word_mut(variable).map(std::mem::take)
    }

    fn borrowed(
        &mut self,
        pieces: &[Piece],
        limits: &[(usize, usize)],
        length: usize,
        variable: Variable,
    ) -> Option<Vec<u8>> {
        let Constraints {
            quotas, budgets, ..
        } = &self.constraints[variable];
        let own = &self.strategies[variable];
        if !quotas.is_empty() || !self.random.random_bool(own.words.borrowed_share) {
            return None;
        }
        // The lender stays the same while it has words, whichever others come to have some.
        let around = self
            .strategies
            .iter()
            .cycle()
            .skip(own.lender)
            .take(self.strategies.len());
        let earlier = around
            .map(|strategy| &strategy.earlier)
            .find(|earlier| !earlier.is_empty())?;
        (0..3).find_map(|_| {
            let word = own
                .words
                .borrow(earlier, &pieces[0].letters, length, self.random);
            let is_affordable =
                word.len() <= length || (budgets.is_empty() && word.len() <= self.room);
            (is_affordable && pattern::matches(pieces, limits, &word)).then_some(word)
        })
    }
}
