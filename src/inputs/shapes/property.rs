//! `prime` and `balanced`, which hold of each single value.

use crate::inputs::expression::Expression;
use crate::inputs::model::Domain;
use crate::inputs::pattern::Letters;
use crate::inputs::value::Value;

const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Prime,
    Balanced,
}

impl Property {
    pub const ALL: [Self; 2] = [Self::Prime, Self::Balanced];

    pub fn adjective(self) -> &'static str {
        match self {
            Self::Prime => "prime",
            Self::Balanced => "balanced",
        }
    }

    /// Returns why it cannot be asked of a domain, if it cannot.
    pub fn misfit(self, domain: &Domain) -> Option<&'static str> {
        let is_big = |bound: &_| matches!(bound, Expression::Constant(Value::Big(_)));
        match self {
            Self::Prime => (domain.integers().is_none() || domain.has_bound(is_big))
                .then_some("`prime` needs a range of integers below 2^63, as in `p 2..1e9 prime`"),
            Self::Balanced => letters(domain)
                .is_none_or(|letters| pairs(letters).is_empty())
                .then_some("`balanced` needs one class with a pair of brackets, as in `s [()]{2,100} balanced`"),
        }
    }

    pub fn holds(self, value: &Value, domain: &Domain) -> bool {
        match (self, value) {
            (Self::Prime, &Value::Int(number)) => {
                u64::try_from(number).is_ok_and(primal_check::miller_rabin)
            }
            _ => self.nearest(value, domain).as_ref() == Some(value),
        }
    }

    /// Returns a value that has the property, and is like this one and no larger.
    pub fn nearest(self, value: &Value, domain: &Domain) -> Option<Value> {
        match self {
            Self::Prime => prime_at_most(value),
            Self::Balanced => Some(Value::text(balanced(
                value.as_text()?,
                &pairs(letters(domain)?),
            ))),
        }
    }

    /// Whether every value that has it is a word of even length.
    pub fn needs_even_length(self, domain: &Domain) -> bool {
        self == Self::Balanced
            && letters(domain)
                .is_some_and(|letters| letters.listed.len() == 2 * pairs(letters).len())
    }
}

pub fn prime_at_most(number: &Value) -> Option<Value> {
    let &Value::Int(number) = number else {
        return None;
    };
    (2..=number)
        .rev()
        .find(|&below| primal_check::miller_rabin(below as u64))
        .map(Value::Int)
}

fn letters(domain: &Domain) -> Option<&Letters> {
    match domain {
        Domain::Pattern(pieces) if let [only] = &pieces[..] => Some(&only.letters),
        _ => None,
    }
}

fn pairs(letters: &Letters) -> Vec<[u8; 2]> {
    BRACKETS
        .into_iter()
        .filter(|pair| pair.iter().all(|&bracket| letters.contains(bracket)))
        .collect()
}

/// Follows `word` wherever the brackets can still be closed in time. A last letter that is left over is dropped.
fn balanced(word: &[u8], pairs: &[[u8; 2]]) -> Vec<u8> {
    let (mut result, mut closers) = (Vec::with_capacity(word.len()), Vec::new());
    for (place, &letter) in word.iter().enumerate() {
        let spare = word.len() - place - closers.len();
        match pairs.iter().find(|pair| pair.contains(&letter)) {
            None if spare > 0 => result.push(letter),
            Some(&[opener, closer]) if spare > 1 && (letter == opener || closers.is_empty()) => {
                result.push(opener);
                closers.push(closer);
            }
            _ => result.extend(closers.pop()),
        }
    }
    result
}
